package snapshot

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/reins/reins/internal/base/display"
)

// Printed is a snapshot as it was printed, which is all that a saved file holds.
type Printed struct {
	// Partial is true if it ended with a note on what was left out.
	Partial bool
	lines   []string
	// gists are the lines without what differs between two sessions: refs, the focus and the origin.
	gists []string
}

// ParsePrinted reads what Render wrote. With anyAddress, only the title of the page counts.
func ParsePrinted(text string, anyAddress bool) Printed {
	var printed Printed
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\r\n")
		content := strings.TrimLeft(line, " ")
		indent := line[:len(line)-len(content)]
		if strings.HasPrefix(line, "(not shown: ") {
			printed.Partial = true
			continue
		} else if content == "" || strings.HasPrefix(line, "! ") {
			continue
		}
		if strings.HasPrefix(content, "@e") {
			_, content, _ = strings.Cut(content, " ")
		}
		if end := strings.LastIndexByte(content, ' '); strings.HasPrefix(line, `page "`) && !strings.HasSuffix(content, `"`) {
			content = strings.TrimSpace(content[:end] + " " + comparableAddress(content[end+1:], anyAddress))
		}
		printed.lines, printed.gists =
			append(printed.lines, line), append(printed.gists, indent+strings.TrimSuffix(content, " focused"))
	}
	return printed
}

func comparableAddress(address string, anyAddress bool) string {
	if anyAddress {
		return ""
	} else if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		parsed.Scheme, parsed.Host, parsed.User = "", "", nil
		return parsed.String()
	}
	return address
}

// HasHeading reports whether it begins as the snapshot of a whole page does.
func (p Printed) HasHeading() bool {
	return len(p.lines) > 0 && strings.HasPrefix(p.lines[0], `page "`)
}

// Edit is a line that was removed (-) or added (+), or that stands unchanged (a space) before such lines.
type Edit struct {
	Mark byte
	Line string
}

func (e Edit) String() string { return string(e.Mark) + " " + display.Printable(e.Line) }

// ComparePrinted lists the lines that differ. Added lines keep their refs. Where a snapshot is
// partial, what the other has beyond its end is no difference.
func ComparePrinted(before, after Printed) []Edit {
	text := func(p Printed) []byte { return []byte(strings.Join(append(slices.Clone(p.gists), ""), "\n")) }
	var edits []Edit
	var from, fromCount, to, toCount int
	lines := strings.Split(string(diff.Diff("", text(before), "", text(after))), "\n")
	for _, line := range lines[min(3, len(lines)-1) : len(lines)-1] {
		switch line[0] {
		case '@':
			_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d,%d @@", &from, &fromCount, &to, &toCount) // The library wrote it.
		case '-':
			edits = append(edits, Edit{'-', line[1:]})
		default:
			edits = append(edits, Edit{line[0], after.lines[to-1]})
			to++
		}
	}
	for _, side := range []struct {
		partial bool
		mark    byte
	}{{before.Partial, '+'}, {after.Partial, '-'}} {
		tail := len(edits)
		for tail > 0 && edits[tail-1].Mark != ' ' {
			tail--
		}
		if side.partial && !slices.ContainsFunc(edits[tail:], func(edit Edit) bool { return edit.Mark != side.mark }) {
			edits = edits[:tail]
		}
	}
	kept := edits[:0]
	for i, edit := range edits {
		if edit.Mark != ' ' || i+1 < len(edits) && edits[i+1].Mark != ' ' {
			kept = append(kept, edit)
		}
	}
	return kept
}

var lineStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+~]?\s*(?:@e\d+ )?([a-z]*) ?("(?:[^"\\]|\\.)*")?`)
})

// ReadLine returns the role and the name on a line of a snapshot, or on an added or changed one. Either may be empty.
func ReadLine(line string) (role, name string) {
	match := lineStart().FindStringSubmatch(line)
	_ = json.Unmarshal([]byte(match[2]), &name) // A line may have no name.
	return match[1], name
}
