package prose

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestPagesFitAndLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringMatching(`([a-zé漢]{1,12} ?){1,60}`)
		var blocks []string
		for _, kind := range rapid.SliceOfN(rapid.IntRange(0, 2), 1, 12).Draw(t, "kinds") {
			lines := strings.Join(rapid.SliceOfN(words, 1, 8).Draw(t, "lines"), "\n")
			blocks = append(blocks, []string{lines, "## " + lines, "```\n" + lines + "\n\n```"}[kind])
		}
		markdown, size := strings.Join(blocks, "\n\n"), rapid.IntRange(250, 1000).Draw(t, "size")
		pages := Pages(markdown, size)
		for _, page := range pages {
			if len(page) >= size || !utf8.ValidString(page) || strings.Count(page, "```")%2 != 0 {
				t.Fatalf("a page of %d bytes:\n%s", len(page), page)
			}
		}
		bare := strings.NewReplacer("\n", "", "```", "").Replace
		if bare(strings.Join(pages, "")) != bare(markdown) {
			t.Fatalf("the pages are %q", pages)
		}
	})
}

func TestATableRepeatsItsHeader(t *testing.T) {
	const header = "| a | b |\n| --- | --- |\n"
	for _, page := range Pages(header+strings.Repeat("| one | two |\n", 100), 250) {
		if !strings.HasPrefix(page, header) {
			t.Errorf("a page is %q", page)
		}
	}
}

func TestSections(t *testing.T) {
	const markdown = "# Guide\n\n## Install\n\n### Linux\n\n```\n# no heading\n```\n\n## Use\n\nRun it.\n\n## " +
		"Remove\n\nUninstall it."
	if got := Sections(
		markdown, "INSTALL",
	); got != "## Install\n\n### Linux\n\n```\n# no heading\n```\n\n## Remove\n\nUninstall it." {
		t.Errorf("the sections are %q", got)
	}
}
