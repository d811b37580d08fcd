package baseline

import (
	"cmp"
	"fmt"
	"image"
	"image/draw"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/pixels"
	"github.com/reins/reins/internal/base/display"
)

// Words is a difference as a person would say it.
type Words struct {
	// Lines has one for each element, or for several that changed alike.
	Lines []string
	// Causes is the same for screenshots that changed in the same way, on whatever page.
	Causes []string
}

type describer struct {
	*Comparison
	layout
	subjects []*node
	phrases  map[*node][]string
	causes   map[string]bool
	// explained is where the changes that are known can show.
	explained []image.Rectangle
}

// Words compares the element maps, and describes the changes that the pixels confirm.
func (c *Comparison) Words() Words {
	c.analyse()
	t := &describer{
		Comparison: c, layout: layoutOf(c.before, c.after), phrases: map[*node][]string{}, causes: map[string]bool{},
	}
	if len(c.before) > 1 {
		for _, each := range c.after[1:] {
			t.describeElement(each)
		}
		for _, each := range c.before[1:] {
			t.describeUnmatched(each, "is gone")
		}
	}
	t.describeRest()
	return Words{t.lines(), slices.Sorted(maps.Keys(t.causes))}
}

// say adds a line about an element, which it names as it was before if it existed then.
func (t *describer) say(n *node, phrase, cause string) {
	subject := cmp.Or(n.subject().twin, n.subject())
	if t.phrases[subject] == nil {
		t.subjects = append(t.subjects, subject)
	}
	if !slices.Contains(t.phrases[subject], phrase) {
		t.phrases[subject] = append(t.phrases[subject], phrase)
	}
	t.causes[cause] = true
}

func (t *describer) describeElement(n *node) {
	if n.twin == nil {
		t.describeUnmatched(n, "is new")
		return
	}
	was, name := n.twin, n.subject().label()
	isShifted := n.area.Min != was.area.Min
	if n.area == was.area && n.Text == was.Text && maps.Equal(n.Looks, was.Looks) || !t.shows(n) {
		return
	}
	if isShifted || n.Text != was.Text || n.Text != "" || !maps.Equal(n.Looks, was.Looks) {
		t.explained = append(t.explained, n.extent(), was.extent())
	} else {
		// It grew in place, so only its far edges have moved.
		outer, inner := n.extent().Union(was.extent()), n.area.Intersect(was.area).Inset(2)
		t.explained = append(t.explained, image.Rect(outer.Min.X, inner.Max.Y, outer.Max.X, outer.Max.Y),
			image.Rect(inner.Max.X, outer.Min.Y, outer.Max.X, outer.Max.Y))
	}
	if n.isPlaced() && (t.movedByItself(n, across) || t.movedByItself(n, down)) {
		// The distance that it was also pushed differs from page to page, so that is no part of the cause.
		ways, own := [2][2]string{
			{"left", "right"}, {"up", "down"},
		}, func(axis int) float64 { return n.shift(axis) - n.parent.shift(axis) }
		t.say(n, "moved "+spell(n.shift, ways), name+" moved "+spell(own, ways))
	}
	if t.grewByItself(n, across) || t.grewByItself(n, down) {
		phrase := "is " + spell(n.growth, [2][2]string{{"narrower", "wider"}, {"shorter", "taller"}})
		t.say(n, phrase, n.kind()+" "+phrase)
	}
	if n.Text != was.Text {
		from, to := wherePartsDiffer(was.Text, n.Text)
		phrase := "text " + quote(from) + " → " + quote(to)
		if old := was.subject(); cmp.Or(old.Name, old.Text) == from {
			phrase = "now reads " + quote(to)
		}
		t.say(n, phrase, was.Text+" → "+n.Text)
	}
	t.describeStyle(n)
	if isShifted && t.isOtherImage(n) {
		t.say(n, "looks different", name+" looks different")
	}
}

func (t *describer) describeStyle(n *node) {
	names := slices.Concat(slices.Collect(maps.Keys(n.Looks)), slices.Collect(maps.Keys(n.twin.Looks)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		from, to := n.twin.Looks[name], n.Looks[name]
		// Text styles appear and vanish with the text, which is reported by itself.
		if from != to && (n.Text == "") == (n.twin.Text == "") && (t.knowsEffects || !slices.Contains(effects, name)) {
			phrase := display.Printable(
				strings.Join(strings.Fields(fmt.Sprintf("%s %s → %s", name, cmp.Or(from, "none"), cmp.Or(to, "none"))), " "))
			t.say(n, phrase, phrase)
		}
	}
}

// wherePartsDiffer drops a long beginning that two texts share.
func wherePartsDiffer(a, b string) (from, to string) {
	const lead = 20
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if cut := strings.LastIndexByte(a[:max(same-lead, 0)], ' '); cut > 0 && max(len(a), len(b)) > 3*lead {
		return "…" + a[cut+1:], "…" + b[cut+1:]
	}
	return a, b
}

// describeUnmatched names the outermost element of what only one screenshot has.
func (t *describer) describeUnmatched(n *node, phrase string) {
	if n.twin != nil || !t.shows(n) {
		return
	}
	t.explained = append(t.explained, n.extent())
	if outer := n.parent; outer.twin == nil && !outer.isWrapper() && !outer.area.Empty() || n.isWrapper() {
		return
	}
	shown := *n.Element
	shown.Text = n.content
	named := &node{Element: &shown, parent: &node{Element: &Element{}}}
	t.say(named, phrase, named.label()+n.content+" "+phrase)
}

// isWrapper reports whether an element draws nothing itself, and only holds elements that both screenshots have.
func (n *node) isWrapper() bool {
	return n.Text == "" && len(n.Looks) == 0 &&
		slices.ContainsFunc(n.children, func(child *node) bool { return child.twin != nil || child.isWrapper() })
}

// isOtherImage reports whether an image that has moved also has other content. The move alone changes all
// the pixels around it.
func (t *describer) isOtherImage(n *node) bool {
	// A shift by part of a pixel changes some edges of an image, and all of a drawing.
	const share = 0.05
	if !slices.Contains([]string{"img", "canvas", "video", "svg"}, n.Tag) || n.area.Size() != n.twin.area.Size() ||
		slices.ContainsFunc(
			t.painted, func(mask image.Rectangle) bool { return mask.Overlaps(n.area) || mask.Overlaps(n.twin.area) },
		) {
		return false
	}
	// What is behind it shows through, and a drawing takes its colour from around it.
	if n.closest(func(outer *node) bool {
		return outer.twin == nil ||
			slices.ContainsFunc([]string{"background", "background image", "color", "opacity", "filter"},
				func(name string) bool { return outer.Looks[name] != outer.twin.Looks[name] })
	}) != nil {
		return false
	}
	if n.Tag == "svg" &&
		slices.ContainsFunc(
			[]int{across, down}, func(axis int) bool { return math.Abs(math.Remainder(n.shift(axis)*t.scale, 1)) > 0.05 },
		) {
		return false
	}
	cut := func(screenshot *image.RGBA, area image.Rectangle) *image.RGBA {
		part := image.NewRGBA(image.Rectangle{Max: area.Intersect(screenshot.Rect).Size()})
		draw.Draw(part, part.Rect, screenshot, area.Min, draw.Src)
		return part
	}
	changed := pixels.Compare(cut(t.from, n.twin.area), cut(t.to, n.area)).Changed
	return float64(changed) > share*float64(n.area.Dx()*n.area.Dy())
}

// describeRest names the changed pixels that the element maps do not account for.
func (t *describer) describeRest() {
	const most = 50
	told, hasCause := 0, len(t.causes) > 0
	for _, region := range t.regions {
		if told == most ||
			hasCause && (slices.ContainsFunc(t.explained, region.Overlaps) || !region.In(t.from.Rect.Intersect(t.to.Rect))) {
			continue
		}
		around, phrase := t.after.smallestAround(region), "looks different"
		if 4*region.Dx()*region.Dy() < around.area.Dx()*around.area.Dy() && around.subject().Name == "" ||
			around.parent == nil {
			phrase += fmt.Sprintf(" in %dx%d at %d,%d", region.Dx(), region.Dy(), region.Min.X, region.Min.Y)
		}
		t.say(around, phrase, around.subject().label()+" "+phrase)
		told++
	}
}

func (t *describer) lines() (lines []string) {
	const most = 40
	var order []string
	alike := map[string][]*node{}
	for _, subject := range t.subjects {
		said := strings.Join(t.phrases[subject], "; ")
		if alike[said] == nil {
			order = append(order, said)
		}
		alike[said] = append(alike[said], subject)
	}
	for _, said := range order {
		if all := alike[said]; len(all) > 3 {
			lines = append(lines, fmt.Sprintf("%s %s, as with %d more", all[0].label(), said, len(all)-1))
			continue
		}
		for _, subject := range alike[said] {
			lines = append(lines, subject.label()+" "+said)
		}
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more changes", len(lines)-most))
	}
	if from, to := t.from.Rect.Size(), t.to.Rect.Size(); from != to {
		lines = append(lines, fmt.Sprintf("the picture was %dx%d and is %dx%d", from.X, from.Y, to.X, to.Y))
	}
	return lines
}
