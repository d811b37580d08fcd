package suite

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

const (
	// ScreenshotCommand is the command of a step that compares a screenshot.
	ScreenshotCommand = "expect screenshot_diff"
	mostViewports     = 20
	mostMasks         = 100
)

var (
	ruleFields     = []string{"mask", "tolerance", "threshold"}
	snapshotFields = append([]string{"snapshot", "target"}, ruleFields...)
)

// Snapshot is what a step compares with a baseline.
type Snapshot struct {
	name  string
	rules baseline.Rules
	// HasFile is true if the step names a PNG of its own, as screenshot_diff does.
	HasFile bool
	// slug is unique in its case.
	slug string
}

// ScreenshotCheck is one screenshot of a case at one viewport.
type ScreenshotCheck struct {
	Case  *Case
	Name  string
	Rules baseline.Rules
	slug  string
}

// Viewport is the case's, as it was written.
func (c ScreenshotCheck) Viewport() string { return cmp.Or(c.Case.Viewport.Value, "1280x900") }

// Baseline is the path of its approved screenshot for a platform.
func (c ScreenshotCheck) Baseline(platform string) string {
	return filepath.Join(c.Case.Suite.Path+baseline.Suffix, platform, c.Case.slug,
		c.slug+"@"+baseline.Slug(c.Viewport())+".png")
}

// CheckOf adds the masks of the suite and the case to those of a step that takes a screenshot.
func (c *Case) CheckOf(step Step) ScreenshotCheck {
	rules := step.Snapshot.rules
	rules.Masks = slices.Concat(c.Suite.masks, c.masks, rules.Masks)
	return ScreenshotCheck{
		c, step.Snapshot.name, rules, cmp.Or(step.Snapshot.slug, baseline.Slug(step.Snapshot.name)),
	}
}

// Screenshots lists those of all its cases, in order.
func (s *Suite) Screenshots() (checks []ScreenshotCheck) {
	for _, each := range s.Cases {
		for _, step := range slices.Concat(each.Steps, each.Assertions) {
			if step.Snapshot != nil {
				checks = append(checks, each.CheckOf(step))
			}
		}
	}
	return checks
}

// freeSlug numbers the names that would share a file.
func freeSlug(name string, taken map[string]bool) string {
	slug := baseline.Slug(name)
	for n := 2; taken[slug]; n++ {
		slug = fmt.Sprint(baseline.Slug(name), "-", n)
	}
	taken[slug] = true
	return slug
}

// noteScreenshot finds out whether a step takes one.
func (r *reader) noteScreenshot(node *yaml.Node, step *Step) {
	var file string
	if step.Command == ScreenshotCommand {
		if file = step.Invocation.Text("baseline"); step.Has("update-baselines") {
			r.fail(node, Invalid("a step cannot update its own baseline").WithHint("give --update-baselines to the run"))
		}
	}
	if name := step.Invocation.Text("snapshot"); step.Has("snapshot") {
		if step.Snapshot = (&Snapshot{name: name}); name == "" || len(name) > longestName {
			r.fail(
				node,
				Invalid("a snapshot needs a name of at most %d bytes", longestName).WithHint(`write it as: Take a snapshot "cart"`),
			)
		}
	} else if file != "" {
		step.Snapshot = &Snapshot{
			name: strings.TrimSuffix(path.Base(filepath.ToSlash(file)), path.Ext(file)), HasFile: true,
		}
	}
}

func isSnapshotMapping(node *yaml.Node) bool {
	for pair := range slices.Chunk(node.Content, 2) {
		if node.Kind == yaml.MappingNode && spelling(pair[0].Value) == "snapshot" {
			return true
		}
	}
	return false
}

// snapshotStep reads the long form of `Take a snapshot`, which can have rules.
func (r *reader) snapshotStep(node *yaml.Node) Step {
	fields := r.fields(node, "a snapshot", snapshotFields, 0)
	name := r.text(fields["snapshot"], "snapshot").Value
	step := Step{Text: Text{r.place(node), fmt.Sprintf(`Take a snapshot "%s"`, name)}}
	step.Invocation = command.Invoke(ScreenshotCommand, "snapshot", name)
	if target := r.text(fields["target"], "target").Value; target != "" {
		step.Args["target"], step.Value = []string{target}, step.Value+" of "+target
	} else if fields["target"] != nil {
		r.fail(fields["target"], Invalid("the target is empty").WithHint("put it in quotes if it begins with #"))
	}
	r.noteScreenshot(node, &step)
	step.Snapshot.rules = r.rules(fields)
	return step
}

func (r *reader) masks(node *yaml.Node) (masks []string) {
	items := r.list(node, 0)
	if node != nil && len(items) == 0 && node.Kind != yaml.SequenceNode {
		r.fail(node, Invalid("the mask is empty").WithHint("put it in quotes if it begins with #"))
	} else if len(items) > mostMasks {
		r.fail(node,
			fault.New(fault.TooLarge, "a list may have at most %d masks", mostMasks).WithHint("join selectors with commas"))
	}
	for _, item := range items {
		masks = append(masks, r.text(item, "a mask").Value)
		r.fail(item, baseline.ValidateMask(masks[len(masks)-1]))
	}
	return masks
}

func (r *reader) rules(fields map[string]*yaml.Node) baseline.Rules {
	rules := baseline.Rules{Masks: r.masks(fields["mask"])}
	var err error
	if text := r.text(fields["tolerance"], "tolerance").Value; strings.HasSuffix(text, "%") {
		rules.Percent, err = strconv.ParseFloat(strings.TrimRight(text, "% "), 64)
	} else if text != "" {
		rules.Pixels, err = strconv.Atoi(strings.TrimRight(text, "px "))
	}
	if isShare := rules.Percent >= 0 && rules.Percent < 100; err != nil || rules.Pixels < 0 || !isShare {
		r.fail(
			fields["tolerance"],
			Invalid("the tolerance is neither a number of pixels nor a share below 100%%").
				WithHint("write it as 50, or as 0.5%%"),
		)
	}
	if text := r.text(fields["threshold"], "threshold").Value; text != "" {
		threshold, err := strconv.ParseFloat(text, 64)
		if rules.Threshold = &threshold; err != nil || !(threshold >= 0 && threshold < 1) {
			r.fail(
				fields["threshold"],
				Invalid("the threshold is not a number from 0 to below 1").
					WithHint("it is how far a colour may be off; the default is 0.024"),
			)
		}
	}
	return rules
}

// atViewports makes a case of its own for each viewport of a list.
func (r *reader) atViewports(c *Case, node *yaml.Node) (cases []*Case) {
	items := r.list(node, 0)
	if len(items) > mostViewports {
		r.fail(node, fault.New(fault.TooLarge, "a case may have at most %d viewports", mostViewports).WithHint("keep fewer"))
	}
	for _, item := range items {
		each := *c
		if each.Viewport = r.text(item, "viewport"); len(items) > 1 {
			each.Name += " @" + strings.ToLower(each.Viewport.Value)
		}
		cases = append(cases, &each)
	}
	if len(cases) == 0 {
		return []*Case{c}
	}
	return cases
}
