package baseline

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"

	"github.com/reins/reins/internal/artifact/pixels"
)

// Comparison is how a screenshot differs from an earlier one.
type Comparison struct {
	// Differs is true if more has changed than the rules allow.
	Differs bool
	Pixels  int
	// Was and Is are the sizes of the two screenshots.
	Was, Is image.Point
	// Idle lists the masks that found nothing in either screenshot.
	Idle []string

	before, after tree
	from, to      *image.RGBA
	scale         float64
	// knowsEffects is false if an element map is too old to tell whether they have changed.
	knowsEffects bool
	difference   pixels.Difference
	// painted holds the masked areas, and regions the changed ones.
	painted, regions []image.Rectangle
}

// Compare compares two screenshots. An area that is masked in either is ignored in both.
func Compare(before, after *Screenshot, rules Rules) (c *Comparison, err error) {
	c = &Comparison{before: treeOf(before.Map), after: treeOf(after.Map), scale: cmp.Or(after.Map.Scale, 1)}
	c.knowsEffects = before.Map.Version != 1 && after.Map.Version != 1
	old, usedBefore := c.before.cover(rules.Masks, c.scale)
	now, usedAfter := c.after.cover(rules.Masks, c.scale)
	c.Idle = slices.DeleteFunc(slices.Clone(rules.Masks),
		func(mask string) bool { return slices.Contains(usedBefore, mask) || slices.Contains(usedAfter, mask) })
	if size, err := png.DecodeConfig(bytes.NewReader(after.PNG)); err == nil && bytes.Equal(before.PNG, after.PNG) {
		c.Was, c.Is = image.Pt(size.Width, size.Height), image.Pt(size.Width, size.Height)
		return c, nil
	}
	if c.from, err = pixels.Decode(before.PNG, "the baseline"); err != nil {
		return nil, err
	}
	if c.to, err = pixels.Decode(after.PNG, "the picture"); err != nil {
		return nil, err
	}
	c.Was, c.Is, c.painted = c.from.Rect.Size(), c.to.Rect.Size(), slices.Concat(old, now)
	for _, area := range c.painted {
		for _, screenshot := range []*image.RGBA{c.from, c.to} {
			draw.Draw(screenshot, area, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
		}
	}
	threshold := pixels.DefaultThreshold
	if rules.Threshold != nil {
		threshold = *rules.Threshold
	}
	c.difference = pixels.CompareWithin(c.from, c.to, threshold)
	c.Pixels = c.difference.Changed
	c.Differs = c.Pixels > rules.Pixels && float64(c.Pixels) > rules.Percent/100*float64(c.to.Rect.Dx()*c.to.Rect.Dy())
	return c, nil
}

// Highlight is a PNG with the changes in red. There must be some.
func (c *Comparison) Highlight() ([]byte, error) { return c.difference.Highlight() }

// Regions groups the changed pixels, the largest group first.
func (c *Comparison) Regions() []pixels.Region {
	if c.Pixels == 0 {
		return nil
	}
	return c.difference.Regions()
}

// analyse does the work that is needed only when there is a difference.
func (c *Comparison) analyse() {
	const mostRegions = 2000
	if c.after[0].twin != nil {
		return
	}
	match(c.before, c.after)
	if c.Pixels == 0 {
		return
	}
	for i, region := range c.difference.Regions() {
		if i < mostRegions {
			c.regions = append(c.regions, region.Bounds)
		} else {
			c.regions[mostRegions-1] = c.regions[mostRegions-1].Union(region.Bounds)
		}
	}
}

// shows reports whether any pixel has changed where an element is or was.
func (c *Comparison) shows(n *node) bool {
	if n.masked || n.twin != nil && n.twin.masked {
		return false
	}
	return slices.ContainsFunc(c.regions, func(region image.Rectangle) bool {
		return region.Overlaps(n.extent()) || n.twin != nil && region.Overlaps(n.twin.extent())
	})
}

// extent is the area in which an element may affect pixels.
func (n *node) extent() image.Rectangle {
	const shadow, outline = 40, 6
	switch {
	case n.area.Empty():
		return n.area
	case n.Looks["shadow"] != "":
		return n.area.Inset(-shadow)
	}
	return n.area.Inset(-outline)
}

// pushesNeighbours reports whether a change in the width of its text would move the rest of its line.
func (n *node) pushesNeighbours() bool {
	const gap = 24
	if n.parent == nil || n.parent.parent == nil || n.content == "" {
		return false
	}
	return n.parent.Text != "" || n.Inline && len(n.parent.children) == 1 && n.parent.Inline ||
		slices.ContainsFunc(n.parent.children, func(other *node) bool {
			a, b := n.Box, other.Box
			return other != n && a[1] < b[1]+b[3]-1 && b[1] < a[1]+a[3]-1 && a[0] < b[0]+b[2]+gap && b[0] < a[0]+a[2]+gap
		})
}

// Volatile is something that changes by itself.
type Volatile struct {
	Mask string `json:"mask"`
	Why  string `json:"why"`
}

// Volatile proposes masks. If both screenshots show the same state, it proposes everything that differs and every
// text that looks like a time. Otherwise it proposes only the times that have changed.
func (c *Comparison) Volatile(sameState bool) (found []Volatile) {
	const most, mostLines = 10, 4
	c.analyse()
	markup, timed := c.after.markup(), looksTimed()
	var covered []*node
	propose := func(n *node, why string) {
		for line := n.area.Dy(); n.pushesNeighbours() && n.parent.Tag != "body" && n.parent.area.Dy() <= mostLines*line; {
			n = n.parent
		}
		if n.parent != nil && n.Tag != "body" && n.Tag != "html" && len(found) < most &&
			n.closest(func(outer *node) bool { return slices.Contains(covered, outer) }) == nil {
			covered, found = append(covered, n), append(found, Volatile{c.after.maskFor(n, markup), why})
		}
	}
	for _, each := range c.after[1:] {
		switch changed := each.twin != nil && each.twin.Text != each.Text && c.shows(each); {
		case each.masked || each.area.Empty():
		case changed && (sameState || timed.MatchString(each.Text)):
			propose(each, fmt.Sprintf("%s became %s", quote(each.twin.Text), quote(each.Text)))
		case sameState && (timed.MatchString(each.Text) || each.Tag == "relative-time"):
			propose(each, quote(each.content)+" reads like a time")
		}
	}
	for _, region := range c.regions {
		if sameState && len(found) < most &&
			!slices.ContainsFunc(covered, func(n *node) bool { return region.Overlaps(n.extent()) }) {
			around := c.after.smallestAround(region)
			propose(around, around.label()+" looked different the second time")
		}
	}
	return found
}
