package source

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/browser/engine"
)

// markup is an element as the page has it.
type markup struct {
	Tag, Text, URL string
	Attributes     map[string]string
	// Index is its place among the document's Twins, which are the elements with its tag.
	Index, Twins int
}

// written is a start tag in a file, with the text right after it.
type written struct {
	line       int
	attributes []html.Attribute
	text       string
}

// tagsIn lists the start tags of a name, which a template may spell with hyphens.
func tagsIn(text, name string) (tags []written) {
	plain := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "")) }
	tokens, line, open := html.NewTokenizer(strings.NewReader(text)), 1, false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		breaks := strings.Count(string(tokens.Raw()), "\n")
		token := tokens.Token()
		if open && kind == html.TextToken {
			tags[len(tags)-1].text = strings.TrimSpace(token.Data)
		}
		if open = (kind == html.StartTagToken || kind == html.SelfClosingTagToken) && plain(token.Data) == plain(name); open {
			tags = append(tags, written{line: line, attributes: token.Attr})
		}
		line += breaks
	}
	return tags
}

// fits reports whether the element has the attributes that were written. A component's tag fits any.
func (m markup) fits(tag written) bool {
	return m.Attributes == nil || !slices.ContainsFunc(tag.attributes, func(each html.Attribute) bool {
		value, has := m.Attributes[each.Key]
		if each.Key == "class" {
			return slices.ContainsFunc(strings.Fields(each.Val), func(name string) bool {
				return !slices.Contains(strings.Fields(value), name)
			})
		}
		isBinding := strings.ContainsAny(each.Key, ":@#") || strings.HasPrefix(each.Key, "v-")
		return !isBinding && !slices.Contains([]string{"style", "ref", "key", "hidden", "disabled"}, each.Key) &&
			(!has || !strings.HasPrefix(each.Val, value))
	})
}

func (m markup) startsLike(tag written) bool {
	fixed, _, _ := strings.Cut(tag.text, "{{")
	return strings.HasPrefix(words(strings.Fields(m.Text)...), words(strings.Fields(fixed[:min(len(fixed), 100)])...))
}

// inTemplate gives line 0 unless one tag fits best.
func (m markup) inTemplate(text string) (line int, probable bool) {
	tags := slices.DeleteFunc(tagsIn(text, m.Tag), func(tag written) bool {
		return !m.fits(tag) || m.Attributes != nil && !m.startsLike(tag)
	})
	if probable = len(tags) > 1; probable {
		tags = slices.DeleteFunc(tags, func(tag written) bool { return tag.text == "" || tag.text != m.Text })
	}
	if len(tags) != 1 {
		return 0, false
	}
	return tags[0].line, probable
}

// inHTML finds the element in the document as it was served.
func (f *finder) inHTML(ctx context.Context, m markup) *Place {
	// A script may have changed the address since.
	if len(f.page.SelectRequests(func(each logs.Record) bool {
		return each.URL == m.URL &&
			each.Type == "document"
	})) == 0 {
		return nil
	}
	tags := tagsIn(f.sources.File(ctx, m.URL, time.Now()).Text, m.Tag)
	fitting := slices.DeleteFunc(slices.Clone(tags), func(tag written) bool { return !m.fits(tag) })
	named := slices.DeleteFunc(slices.Clone(fitting), func(tag written) bool {
		return !slices.ContainsFunc(tag.attributes, func(each html.Attribute) bool { return each.Key == "id" })
	})
	alike := slices.DeleteFunc(fitting, func(tag written) bool { return tag.text != m.Text || m.Text == "" })
	place := f.placeOf(engine.CallSite{URL: m.URL})
	switch {
	case len(named) == 1:
		place.Line = named[0].line
	case len(tags) == m.Twins && m.Index >= 0 && m.Index < len(tags) &&
		m.fits(tags[m.Index]) && m.startsLike(tags[m.Index]):
		place.Line = tags[m.Index].line
	case len(alike) == 1:
		place.Line, place.Probable = alike[0].line, true
	default:
		return nil
	}
	return place
}
