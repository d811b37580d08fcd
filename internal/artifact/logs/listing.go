// Package logs keeps what a session's pages have logged and requested, within bounds, and
// puts it into words within a budget. It needs no browser.
package logs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/guard/secret"
)

// View is how one command looks at a log.
type View struct {
	// Budget bounds the reply, in bytes. 0 is no limit.
	Budget int
	// Tab is the current one, which lines need not name.
	Tab string
	// Address spells a URL as one short word.
	Address func(url string) string
	// Credentials are hidden, whatever else is revealed.
	Credentials *secret.Set
	// Locate, if set, finds the origins of calls. Folder is where paths are shown from.
	Locate Locator
	Folder string
}

// envelope is the room that a reply needs for its line end, or for the object around its JSON.
const envelope = 32

// Listing is the part of a log that a command asked for. Text and JSON each show the latest entries that fit.
type Listing[E any] struct {
	entries []E
	// noun is the plural.
	noun    string
	dropped int
	cleared bool
	budget  int
	// spell gives an entry's lines. Previous is nil for the first that is shown.
	spell func(entry, previous *E) string
}

// firstThatFits counts back from the latest entry.
func (l Listing[E]) firstThatFits(reserved int, size func(at int) int) int {
	room := l.budget - reserved - envelope
	for at := len(l.entries) - 1; at >= 0 && l.budget > 0; at-- {
		if room -= size(at); room < 0 {
			return at + 1
		}
	}
	return 0
}

func (l Listing[E]) spellFrom(first, at int) string {
	if at == first {
		return l.spell(&l.entries[at], nil)
	}
	return l.spell(&l.entries[at], &l.entries[at-1])
}

func (l Listing[E]) textFrom(first int) string {
	var lines []string
	if l.dropped > 0 {
		lines = append(lines, fmt.Sprintf("… the log was full, and dropped %d older %s", l.dropped, l.noun))
	}
	if first > 0 {
		lines = append(lines, fmt.Sprintf("… %d earlier %s left out; filter, or use --all", first, l.noun))
	}
	for at := first; at < len(l.entries); at++ {
		lines = append(lines, l.spellFrom(first, at))
	}
	if len(l.entries) == 0 {
		lines = append(lines, "no "+l.noun)
	} else if l.cleared {
		lines = append(lines, fmt.Sprint("cleared ", len(l.entries)))
	}
	return strings.Join(lines, "\n")
}

// Text begins with what is missing.
func (l Listing[E]) Text() string {
	for first := l.firstThatFits(0, func(at int) int { return len(l.spellFrom(0, at)) + 1 }); ; first++ {
		if text := l.textFrom(first); l.budget == 0 || len(text) < l.budget || first == len(l.entries) {
			return text
		}
	}
}

// MarshalJSON gives the entries under their noun.
func (l Listing[E]) MarshalJSON() ([]byte, error) {
	const counts = 80
	first := l.firstThatFits(counts, func(at int) int { return len(encode(l.entries[at])) + 1 })
	return encode(map[string]any{l.noun: append([]E{}, l.entries[first:]...), "omitted": first, "dropped": l.dropped}), nil
}

// encode is for plain data of our own, which cannot fail.
func encode(value any) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(encoded.Bytes())
}

// sourceOf names the source of an entry: a worker, or a tab other than the current one.
func (v View) sourceOf(tab, worker string) string {
	if tab == v.Tab {
		tab = ""
	}
	if words := slices.DeleteFunc([]string{worker, tab}, func(word string) bool { return word == "" }); len(words) > 0 {
		return " in " + strings.Join(words, " of ")
	}
	return ""
}

// Size spells a number of bytes as one word.
func Size(bytes int) string {
	switch {
	case bytes < 1000:
		return fmt.Sprint(bytes, "B")
	case bytes < 1e6:
		return fmt.Sprintf("%.1fkB", float64(bytes)/1e3)
	default:
		return fmt.Sprintf("%.1fMB", float64(bytes)/1e6)
	}
}
