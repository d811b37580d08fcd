package baseline

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/reins/reins/internal/base/fault"
)

// Rules say which changes do not count as a difference.
type Rules struct {
	Masks []string `json:"masks,omitempty"`
	// Pixels and Percent are how much may change, and Threshold how far a colour channel may be off, from 0 to 1.
	Pixels    int      `json:"pixels,omitempty"`
	Percent   float64  `json:"percent,omitempty"`
	Threshold *float64 `json:"threshold,omitempty"`
}

// mask is looked up in an element map and not in the page, so that one can be added without a new screenshot.
type mask struct {
	area     Box
	matches  func(*node) bool
	selector cascadia.Matcher
}

// ValidateMask refuses what cannot be looked up.
func ValidateMask(text string) error {
	_, err := parseMask(text)
	return err
}

func parseMask(text string) (parsed mask, err error) {
	const longest = 1000
	kind, value, _ := strings.Cut(text, "=")
	role, quoted, _ := strings.Cut(text, " ")
	name, notQuoted := strconv.Unquote(quoted)
	var width, height, x, y uint16
	switch _, notArea := fmt.Sscanf(text, "%dx%d at %d,%d", &width, &height, &x, &y); {
	case len(text) > longest:
		return parsed, fault.New(fault.TooLarge, "a mask may have at most %d bytes", longest).WithHint("shorten it")
	case notArea == nil:
		parsed.area = Box{float64(x), float64(y), float64(width), float64(height)}
	case kind == "text" && value != "":
		words := strings.ToLower(strings.Trim(value, `"`))
		parsed.matches = func(n *node) bool { return strings.Contains(strings.ToLower(n.Text), words) }
	case kind == "testid" && value != "":
		parsed.matches = func(n *node) bool { return n.Attrs["data-testid"] == value }
	case notQuoted == nil:
		parsed.matches = func(n *node) bool { return n.Role == role && strings.EqualFold(cmp.Or(n.Name, n.Text), name) }
	default:
		if parsed.selector, err = cascadia.ParseGroup(strings.TrimPrefix(text, "css=")); err != nil {
			err = fault.New(fault.Invalid, "%.100q is not a mask", text).
				WithHint(`give a CSS selector, text=…, testid=…, a role and a "name", or an area such as 300x20 at 0,100`)
		}
	}
	return parsed, err
}

// markup is the tree as selectors see it.
func (t tree) markup() map[*node]*html.Node {
	const mostSiblings = 1000
	made, counts := map[*node]*html.Node{t[0]: {Type: html.DocumentNode}}, map[*node]int{}
	for _, each := range t[1:] {
		// Hidden siblings are not recorded, but :nth-child counts them.
		for counts[each.parent]++; counts[each.parent] < min(each.Nth, mostSiblings); counts[each.parent]++ {
			made[each.parent].AppendChild(&html.Node{Type: html.ElementNode})
		}
		made[each] = &html.Node{Type: html.ElementNode, Data: each.Tag}
		for name, value := range each.Attrs {
			made[each].Attr = append(made[each].Attr, html.Attribute{Key: name, Val: value})
		}
		made[each.parent].AppendChild(made[each])
	}
	return made
}

func (m mask) among(t tree, markup map[*node]*html.Node) []*node {
	return slices.DeleteFunc(slices.Clone(t[1:]), func(n *node) bool {
		return (m.matches == nil || !m.matches(n)) && (m.selector == nil || !m.selector.Match(markup[n]))
	})
}

// cover marks the masked elements, and gives their areas and the masks that found any.
func (t tree) cover(masks []string, scale float64) (areas []image.Rectangle, used []string) {
	// Letters reach a little out of their box.
	const overhang = 2
	if len(masks) == 0 {
		return nil, nil
	}
	markup := t.markup()
	for _, text := range masks {
		parsed, _ := parseMask(text) // A suite's have been checked, and any other finds nothing.
		found := parsed.among(t, markup)
		if !parsed.area.isEmpty() {
			areas = append(areas, parsed.area.pixels(scale))
			found = slices.DeleteFunc(slices.Clone(t[1:]),
				func(n *node) bool { return n.area.Empty() || !n.area.In(areas[len(areas)-1]) })
		}
		if len(found) > 0 || !parsed.area.isEmpty() {
			used = append(used, text)
		}
		for _, each := range found {
			each.masked = true
		}
	}
	for _, each := range t[1:] {
		if each.masked = each.masked ||
			each.parent.masked; each.masked && !each.area.Empty() && (!each.parent.masked || !each.area.In(each.parent.area)) {
			areas = append(areas, each.area.Inset(-int(overhang*scale)))
		}
	}
	return areas, used
}

// maskFor is a selector that finds one element alone, if there is any.
func (t tree) maskFor(target *node, markup map[*node]*html.Node) string {
	finds := func(selector string) []*node {
		parsed, _ := parseMask(selector) // One that is not valid finds nothing.
		return parsed.among(t, markup)
	}
	selector := ""
	for step := target; step.parent != nil; step = step.parent {
		own := step.kind()
		if slices.ContainsFunc(step.parent.children,
			func(other *node) bool { return other != step && other.kind() == own }) &&
			step.Nth > 0 {
			own += fmt.Sprintf(":nth-child(%d)", step.Nth)
		}
		// A bare tag would soon find something else, and on other pages at once.
		selector = strings.TrimSuffix(own+" > "+selector, " > ")
		if isAnchored := step.kind() != step.Tag ||
			step.Role != ""; isAnchored && slices.Equal(finds(selector), []*node{target}) {
			return selector
		}
	}
	if slices.Equal(finds(selector), []*node{target}) {
		return selector
	}
	return fmt.Sprintf("%.0fx%.0f at %.0f,%.0f", target.Box[2]+1, target.Box[3]+1, target.Box[0], target.Box[1])
}

// looksTimed matches text that looks like a time. Such text will change, even if two screenshots agree on it.
func looksTimed() *regexp.Regexp {
	return regexp.MustCompile(
		`(?i)\b\d[\d.]* ?ms\b|\b(seconds?|minutes?|hours?|days?) ago\b|^(just )?now$|\b\d?\d:\d\d:\d\d\b`)
}
