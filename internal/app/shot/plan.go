// Package shot takes screenshots of pages in one go: open, act, capture, check.
package shot

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/device"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/steps"
	"github.com/reins/reins/internal/page/locator"
)

const (
	defaultFolder = "tmp/browse"
	mostPages     = 200
	mostActions   = 200
)

// Order is the screenshots that the caller asks for.
type Order struct {
	// Words are addresses and actions. Every action runs on every page.
	Words     []string
	Viewports []device.Viewport
	// Out is a file or a folder. It and the addresses are relative to Folder.
	Out, Folder       string
	Target            locator.Target
	Full, Dark, Check bool
}

// Job is the commands for one screenshot.
type Job struct {
	screenshot Screenshot
	steps      []steps.Step
	requests   []command.Request
}

// Plan checks an order, and needs no browser.
func Plan(order Order, caller command.Caller) ([]Job, error) {
	addresses, actions, err := order.read()
	if err != nil {
		return nil, err
	}
	caller.Options.Quiet, caller.Options.Nth = true, 1
	var jobs []Job
	for _, address := range addresses {
		for _, viewport := range order.Viewports {
			path, err := order.pathOf(address, viewport, len(addresses))
			if err != nil {
				return nil, err
			}
			job := order.job(Screenshot{Path: path, URL: string(address), Viewport: viewport}, actions)
			if job.requests, err = steps.Bind(job.steps, caller.BindAndCheck); err != nil {
				return nil, fault.From(err).Reworded(hints)
			}
			job.screenshot.URL = withoutLogin(job.screenshot.URL)
			jobs = append(jobs, job)
		}
	}
	return jobs, nil
}

func (o Order) read() (addresses []command.URL, actions []steps.Step, err error) {
	for _, word := range o.Words {
		if isAction(word) {
			action, err := parseAction(word)
			if err != nil {
				return nil, nil, err
			}
			actions = append(actions, action)
		} else if address, err := command.ResolveURL(word, o.Folder); err != nil {
			return nil, nil, err
		} else if !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
		if len(addresses) > mostPages || len(actions) > mostActions {
			return nil, nil, fault.New(fault.TooLarge, "shot takes at most %d addresses and %d actions", mostPages, mostActions).
				WithHint("run it several times")
		}
	}
	if len(addresses) == 0 {
		return nil, nil, fault.New(fault.Usage, "URL is missing: the page to take a picture of").
			WithHint("for example: reins shot localhost:3000/help")
	}
	return addresses, actions, nil
}

func (o Order) job(screenshot Screenshot, actions []steps.Step) Job {
	open := command.Invoke("open", "url", screenshot.URL, "viewport", string(screenshot.Viewport), "dark",
		strconv.FormatBool(o.Dark))
	capture := steps.Step{
		Invocation: command.Invoke("screenshot", "path", screenshot.Path, "full", strconv.FormatBool(o.Full), "stable",
			"true"),
	}
	if o.Target != "" {
		capture = steps.Step{Invocation: capture.With("target", string(o.Target)), Label: "--target"}
	}
	job := Job{
		screenshot: screenshot, steps: slices.Concat([]steps.Step{{Invocation: open}}, actions, []steps.Step{capture}),
	}
	if o.Check {
		job.steps = append(job.steps, steps.Step{Invocation: command.Invoke("layout"), Label: "--check"})
	}
	return job
}

// pathOf keeps a relative path relative, which is what a link in a report needs.
func (o Order) pathOf(address command.URL, viewport device.Viewport, pages int) (string, error) {
	out, suffix := cmp.Or(o.Out, defaultFolder), ""
	if strings.HasPrefix(out, "~/") {
		out = config.ResolvePath(out, o.Folder)
	}
	if viewport == device.PhoneViewport || viewport == device.DesktopViewport {
		suffix = "-" + string(viewport)
	}
	extension := filepath.Ext(out)
	info, err := os.Stat(config.ResolvePath(out, o.Folder))
	switch {
	case extension == "" || err == nil && info.IsDir():
		return filepath.Join(out, slug(address)+suffix+".png"), nil
	case !slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp"}, strings.ToLower(extension)):
		return "", fault.New(fault.Usage, "--out %s does not end in .png, .jpg or .webp", out).WithHint("end a folder with /")
	case pages > 1:
		return "", fault.New(fault.Usage, "--out names one file, and there are %d pages", pages).WithHint("name a folder")
	case len(o.Viewports) > 1:
		return strings.TrimSuffix(out, extension) + suffix + extension, nil
	default:
		return out, nil
	}
}

// hints replace those that only make sense in a session.
var hints = map[fault.Advice]string{
	fault.AnswerDialog: "shot cannot answer a dialog; use `reins open`, `dialog accept` and `screenshot`",
	fault.SeeUsage:     "see `reins shot --help`",
	fault.LookAtPage:   "`reins open URL` prints what is on the page; --timeout waits longer",
	fault.WaitLonger:   "`reins open URL` prints what is on the page; --timeout waits longer",
}
