package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// Styles is why an element's properties have their values.
type Styles struct {
	Properties []Style `json:"properties"`
	// Omitted counts those that did not fit the budget.
	Omitted int `json:"omitted,omitempty"`
}

// Style is one property. A shorthand has one for each declaration that wins a part of it.
type Style struct {
	Property string `json:"property"`
	Value    string `json:"value"`
	// Winner is nil if no rule sets the property.
	Winner *Rule `json:"winner,omitempty"`
	// InheritedFrom is the ancestor that the winner matches.
	InheritedFrom string `json:"inherited_from,omitempty"`
	Overridden    []Rule `json:"overridden,omitempty"`
	// Animated is true if an animation or a transition is setting it now, over any normal rule.
	Animated bool `json:"animated,omitempty"`
}

func (s Style) String() string {
	text := word(s.Property) + ": " + display.Quote(s.Value)
	if s.Animated {
		text += "\n  an animation is setting it now"
	}
	switch {
	case s.Winner == nil:
		text += "\n  no rule sets it"
	case s.InheritedFrom != "":
		text += "\n  inherited from " + display.Quote(s.InheritedFrom) + ", set by " + s.Winner.String()
	default:
		text += "\n  set by " + s.Winner.String()
	}
	for _, each := range s.Overridden {
		text += "\n  overrides " + each.String()
	}
	return text
}

// Text has a few lines for each property.
func (s Styles) Text() string {
	var lines []string
	for _, each := range s.Properties {
		lines = append(lines, each.String())
	}
	if s.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("(%d more not shown; raise --budget)", s.Omitted))
	}
	return strings.Join(lines, "\n")
}

// WhyStyled explains properties of an element, and the variables that their values use.
func WhyStyled(
	ctx context.Context, p *page.Page, target locator.Target, properties []string,
) (result Styles, err error) {
	// This refuses a property that does not exist.
	if _, err := page.Read[[][2]string](ctx, p, target, "styles", properties...); err != nil {
		return result, err
	}
	f := newFinder(p)
	defer f.sources.Close()
	err = p.WithElement(ctx, target, page.EvenHidden, func(ctx context.Context, found page.Element) error {
		reader, err := f.readStyles(ctx, found.Document)
		if err != nil {
			return err
		}
		defer reader.Close()
		c, err := readCascade(ctx, reader, nodeOf(found), properties...)
		if err == nil {
			result.Properties, err = f.explainStyles(ctx, found, c, slices.Clone(properties))
		}
		return err
	})
	most := fitting(result.Properties, p.Options().Budget/2)
	return Styles{result.Properties[:most], len(result.Properties) - most}, err
}

func (f *finder) explainStyles(
	ctx context.Context, found page.Element, c cascade, names []string,
) (list []Style, _ error) {
	const mostNames, mostOverridden = 40, 6
	// The list grows by the variables that are met.
	for i := 0; i < len(names) && i < mostNames; i++ {
		for _, part := range c.parts(names[i]) {
			level, ranked, passed := c.deciding(part.longhand)
			style, err := page.Ask(ctx, found, page.ScriptCall[Style]{
				Method: "styleFacts", With: page.Args{"property": part.name, "level": level},
			})
			if err != nil {
				return nil, err
			}
			if len(ranked) > 0 {
				style.Winner = new(f.rule(ctx, c, level, ranked[0]))
				for _, each := range ranked[1:min(len(ranked), mostOverridden+1)] {
					style.Overridden = append(style.Overridden, f.rule(ctx, c, level, each))
				}
				for _, use := range strings.Split(ranked[0].Value, "var(")[1:] {
					name := strings.TrimSpace(use[:strings.IndexAny(use+")", ",)")])
					if level == 0 && !slices.Contains(names, name) {
						names = append(names, name)
					}
				}
			}
			for _, each := range passed[:min(len(passed), mostOverridden)] {
				if each.Value != "inherit" && each.Value != "unset" {
					style.Overridden = append(style.Overridden, f.rule(ctx, c, -1, each))
				}
			}
			list = append(list, style)
		}
	}
	return list, nil
}

// part is a property as a reply names it, and the longhand that stands for it.
type part struct{ name, longhand string }

// parts keeps a shorthand whole if one declaration wins all of it that any rule sets.
func (c cascade) parts(name string) (parts []part) {
	var winners []engine.Declaration
	for _, longhand := range c.longhands[name] {
		_, ranked, _ := c.deciding(longhand)
		if len(ranked) > 0 &&
			!slices.ContainsFunc(winners, func(each engine.Declaration) bool { return same(each, ranked[0]) }) {
			winners, parts = append(winners, ranked[0]), append(parts, part{longhand, longhand})
		}
	}
	if len(parts) == 1 {
		parts[0].name = name
	} else if len(parts) == 0 {
		return []part{{name, name}}
	}
	return parts
}

func same(a, b engine.Declaration) bool {
	return a.Name == b.Name && a.Selector == b.Selector && a.Sheet == b.Sheet && a.Line == b.Line && a.Column == b.Column
}
