package coverage

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/reins/reins/internal/browser/engine"
)

func TestRules(t *testing.T) {
	const sheet = `@import "a;b"; /* .gone { a: b } */
.card, a[href="{"] { color: red; &:hover { top: 0 } @media print { content: "}" } }
@keyframes spin { to { rotate: 1turn } }
@font-face { font-family: X }
@layer base { @supports (top: 0) { .a\{ { background: url(//x/y;z) } } }`
	var got []string
	for _, rule := range Rules(sheet) {
		got = append(got, fmt.Sprint(rule.Own[0].Line, rule.Within, rule.Selector, rule.Declarations))
	}
	want := `2 [].card, a[href="{"][color: red]
2 [].card, a[href="{"] &:hover[top: 0]
2 [@media print].card, a[href="{"][content: "}"]
5 [@layer base @supports (top: 0)].a\{[background: url(//x/y;z)]`
	if strings.Join(got, "\n") != want {
		t.Errorf("the rules are\n%s", strings.Join(got, "\n"))
	}
}

func FuzzRules(f *testing.F) {
	f.Add(`a{b:c;@media x{d:"e}}/*`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, rule := range Rules(text) {
			if len(rule.Own) != len(rule.Declarations)+1 {
				t.Errorf("%+v lacks a place", rule)
			}
		}
	})
}

// ranOf lists the words of a script that have run after some takes.
func ranOf(text string, takes ...[]engine.Counted) (words []string) {
	collector := NewCollector(nil, nil)
	code := collector.Load(context.Background(), engine.Script{
		URL: "http://localhost/a.js", Text: func(context.Context) ([]byte, error) { return []byte(text), nil },
	}, false, nil)
	for _, take := range takes {
		code.Count(take)
	}
	for _, point := range collector.Evidence().Sources[0].Points {
		if letter := text[point.Column-1 : point.Column]; point.State == Ran && letter >= "A" && letter <= "Z" {
			words = append(words, letter)
		}
	}
	return words
}

func counted(text, part string, count int) engine.CountedRange {
	return engine.CountedRange{Start: strings.Index(text, part), End: strings.Index(text, part) + len(part), Count: count}
}

func TestAResumedFunctionDoesNotRunThoseInsideIt(t *testing.T) {
	const text = `await A; B(() => C)`
	first := []engine.Counted{
		{HasBlocks: true, Ranges: []engine.CountedRange{counted(text, text, 1), counted(text, "B(() => C)", 0)}},
		{Ranges: []engine.CountedRange{counted(text, "() => C", 0)}},
	}
	second := []engine.Counted{
		{HasBlocks: true, Ranges: []engine.CountedRange{counted(text, text, 0), counted(text, "B(() => C)", 1)}},
	}
	if got := fmt.Sprint(ranOf(text, first, second)); got != "[A B]" {
		t.Errorf("%s ran", got)
	}
}

func TestACallWithoutBlocksProvesOnlyWhatComesBeforeABranch(t *testing.T) {
	const text = `A(() => B ? C : D); E(); if (F) G()`
	take := []engine.Counted{
		{Ranges: []engine.CountedRange{counted(text, text, 1)}},
		{Ranges: []engine.CountedRange{counted(text, "() => B ? C : D", 0)}},
	}
	if got := fmt.Sprint(ranOf(text, take)); got != "[A E]" {
		t.Errorf("%s ran", got)
	}
}

func TestAScriptHasRunIfOneOfItsFunctionsHas(t *testing.T) {
	const text = `A(() => B); if (C) D()`
	take := []engine.Counted{{HasBlocks: true, Ranges: []engine.CountedRange{counted(text, "() => B", 1)}}}
	if got := fmt.Sprint(ranOf(text, take)); got != "[A B]" {
		t.Errorf("%s ran", got)
	}
}
