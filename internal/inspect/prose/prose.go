// Package prose cuts the Markdown of a page into pages and sections. It needs no browser.
package prose

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// line is a line of Markdown, without its end.
type line struct {
	text string
	// opener is the line that began the code block that this one is in, or closes.
	opener string
}

func (l line) headingLevel() int {
	marks, _, _ := strings.Cut(l.text, " ")
	if l.opener != "" || strings.Trim(marks, "#") != "" {
		return 0
	}
	return len(marks)
}

// fenceOf is the backticks of a line that opens a code block.
func fenceOf(text string) string {
	content := strings.TrimLeft(text, " >-.0123456789")
	language := strings.TrimLeft(content, "`")
	if len(content)-len(language) < 3 || strings.Contains(language, "`") {
		return ""
	}
	return content[:len(content)-len(language)]
}

func linesOf(markdown string) iter.Seq[line] {
	return func(yield func(line) bool) {
		opener := ""
		for text := range strings.SplitSeq(markdown, "\n") {
			if !yield(line{text, opener}) {
				return
			}
			if opener == "" && fenceOf(text) != "" {
				opener = text
			} else if opener != "" && strings.TrimLeft(text, " >") == fenceOf(opener) {
				opener = ""
			}
		}
	}
}

// Sections keeps the sections whose heading or own text holds some words, in any letter case.
// A heading that holds them brings the sections under it.
func Sections(markdown, words string) string {
	var kept, section strings.Builder
	holds := func(text string) bool {
		return strings.Contains(strings.ToLower(strings.NewReplacer(`\`, "", "`", "").Replace(text)), strings.ToLower(words))
	}
	keptLevel := 0
	endSection := func() {
		if keptLevel > 0 || holds(section.String()) {
			kept.WriteString(section.String())
		}
		section.Reset()
	}
	for each := range linesOf(markdown) {
		if level := each.headingLevel(); level > 0 {
			if endSection(); level <= keptLevel {
				keptLevel = 0
			}
			if keptLevel == 0 && holds(each.text) {
				keptLevel = level
			}
		}
		section.WriteString(each.text + "\n")
	}
	endSection()
	return strings.TrimSpace(kept.String())
}

// Headings lists the heading lines.
func Headings(markdown string) (headings []string) {
	for each := range linesOf(markdown) {
		if each.headingLevel() > 0 {
			headings = append(headings, each.text)
		}
	}
	return headings
}

// Pages cuts Markdown into pages of fewer than size bytes, or for 0 into one. It cuts between blocks
// where it can. A code block that is cut is closed and opened again, and a table repeats its header.
func Pages(markdown string, size int) []string {
	if size == 0 || len(markdown) < size {
		return []string{markdown}
	}
	book := pager{size: size}
	var block []line
	for each := range linesOf(markdown) {
		// A heading stays with what follows it.
		if block = append(block, each); each.text == "" && each.opener == "" &&
			(len(block) < 2 || block[len(block)-2].headingLevel() == 0) {
			book.addBlock(block)
			block = nil
		}
	}
	book.addBlock(block)
	book.turn()
	return book.pages
}

type pager struct {
	size  int
	pages []string
	page  strings.Builder
}

func (p *pager) turn() {
	if text := strings.Trim(p.page.String(), "\n"); text != "" {
		p.pages = append(p.pages, text)
	}
	p.page.Reset()
}

func (p *pager) addBlock(block []line) {
	length := 0
	for _, each := range block {
		length += len(each.text) + 1
	}
	if p.page.Len()+length > p.size && (length <= p.size || p.page.Len() > p.size/2) {
		p.turn()
	}
	header := ""
	for i, each := range block {
		closing, opening := "", header
		if fence := fenceOf(each.opener); fence != "" && len(fence) < p.size/8 {
			closing, opening = fence+"\n", fence+"\n"
		}
		p.addLine(each.text, closing, opening)
		if i > 0 && strings.HasPrefix(each.text, "| --- |") && len(block[i-1].text)+len(each.text) < p.size/4 {
			header = block[i-1].text + "\n" + each.text + "\n"
		}
	}
}

// addLine writes closing and opening around any turn of the page that the line needs.
func (p *pager) addLine(text, closing, opening string) {
	for {
		room := p.size - p.page.Len() - len(closing) - 1
		if len(text) <= room || text == "" && closing == "" || text+"\n" == closing {
			p.page.WriteString(text + "\n")
			return
		}
		// A line that no page could hold is cut, at a space if there is one.
		if len(opening)+len(text)+len(closing) >= p.size && room > p.size/4 {
			cut := strings.LastIndexByte(text[:room], ' ') + 1
			if cut < room/2 {
				for cut = room; !utf8.RuneStart(text[cut]); {
					cut--
				}
			}
			p.page.WriteString(text[:cut] + "\n")
			text = text[cut:]
		}
		p.page.WriteString(closing)
		p.turn()
		p.page.WriteString(opening)
	}
}
