package source

import (
	"context"
	"slices"
	"strings"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
)

// shaping are the properties that may break a layout, the likeliest first.
var shaping = strings.Fields(`min-width width text-wrap-mode flex-shrink flex-basis grid-template-columns height
	max-height max-width min-height margin-left margin-right margin-top margin-bottom left right top bottom transform
	translate position flex-wrap box-sizing column-gap padding-left padding-right float line-height font-size letter-spacing`)

// Causes finds the declarations behind the findings of the last layout check.
type Causes struct {
	*finder
	in     engine.Document
	reader engine.StyleReader
}

// NewCauses asks nothing of the page yet. Close it after use.
func NewCauses(p *page.Page) *Causes { return &Causes{finder: newFinder(p)} }

// Close lets go of the page.
func (c *Causes) Close() {
	if c.sources.Close(); c.reader != nil {
		c.reader.Close()
	}
}

// trial is an element's properties as they would be without one declaration.
type trial struct {
	Suspect int `json:"suspect"`
	// Values holds, in turn, a property and the value that the cascade falls back on.
	Values    [][2]string `json:"values"`
	Important bool        `json:"important"`

	cascade     cascade
	level       int
	declaration engine.Declaration
}

// Of returns up to two declarations, without either of which a document's finding goes away.
func (c *Causes) Of(ctx context.Context, in engine.Document, finding int, vertical bool) (rules []Rule, err error) {
	if c.in != in {
		if c.reader != nil {
			c.reader.Close()
		}
		if c.reader, err = c.readStyles(ctx, in); err != nil {
			return nil, err
		}
		c.in = in
	}
	suspects, err := page.Call(ctx, in, page.ScriptCall[int]{Method: "countSuspects", With: page.Args{"finding": finding}})
	var trials []trial
	for suspect := 0; suspect < suspects && err == nil; suspect++ {
		var styled cascade
		node := engine.Node{Document: in, Method: "suspectOf", Args: page.Args{"finding": finding, "suspect": suspect}}
		if styled, err = readCascade(ctx, c.reader, node); err == nil {
			trials = append(trials, styled.trials(suspect, vertical)...)
		}
	}
	if err != nil || len(trials) == 0 {
		return nil, err
	}
	confirmed, err := page.Call(ctx, in, page.ScriptCall[[]int]{
		Method: "tryWithout", With: page.Args{"finding": finding, "trials": trials},
	})
	for _, each := range confirmed {
		rule := c.rule(ctx, trials[each].cascade, trials[each].level, trials[each].declaration)
		if !slices.ContainsFunc(rules, func(known Rule) bool { return known.String() == rule.String() }) {
			rules = append(rules, rule)
		}
	}
	return rules, err
}

func (c cascade) trials(suspect int, vertical bool) (trials []trial) {
	order := shaping
	if vertical {
		order = append([]string{"height", "max-height"}, shaping...)
	}
	for _, longhand := range order {
		level, ranked, _ := c.deciding(longhand)
		// Of the browser's own rules, only a least width holds a box open against the author's will.
		if len(ranked) == 0 || ranked[0].Origin == "browser" && longhand != "min-width" ||
			slices.ContainsFunc(trials, func(each trial) bool { return same(each.declaration, ranked[0]) }) {
			continue
		}
		next := trial{suspect, nil, ranked[0].Important, c, level, ranked[0]}
		for _, each := range c.longhands[ranked[0].Name] {
			// A declaration of an ancestor or of the browser is off for an element that has the initial value.
			fallback := [2]string{each, "revert"}
			if level > 0 || ranked[0].Origin == "browser" {
				fallback[1] = "initial"
			}
			if rest := c.ranked(level, each); len(rest) == 0 || !same(rest[0], ranked[0]) {
				continue
			} else if len(rest) > 1 {
				fallback = [2]string{each, rest[1].Name + ":" + rest[1].Value}
			}
			next.Values = append(next.Values, fallback)
		}
		trials = append(trials, next)
	}
	return trials
}
