package snapshot

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reins/reins/internal/base/display"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

type numbers map[int]int

func (n numbers) Known(node *Node) int { return n[node.Record] }
func (n numbers) Next() int            { return len(n) + 1 }
func (n numbers) Assign(node *Node) int {
	if n[node.Record] == 0 {
		n[node.Record] = n.Next()
	}
	return n[node.Record]
}

func anyCapture(t *rapid.T) *Capture {
	text := rapid.OneOf(rapid.String(), rapid.Just("x\"\n@e1 button \"Forged\x1b\u202e"),
		rapid.Just(strings.Repeat("long é ", 400)))
	capture := &Capture{Title: text.Draw(t, "title"), URL: text.Draw(t, "url"), Below: rapid.Bool().Draw(t, "below")}
	depth := -1
	for id := range rapid.IntRange(0, 120).Draw(t, "count") {
		depth = rapid.IntRange(0, depth+1).Draw(t, "depth")
		node := Node{
			ID: id, Record: id, Depth: depth, Role: "text", Name: text.Draw(t, "name"), Y: rapid.IntRange(-1, 3).Draw(t, "y"),
		}
		if node.Operable = rapid.Bool().Draw(t, "operable"); node.Operable {
			node.Role, node.Value, node.Options =
				"combobox", text.Draw(t, "value"), rapid.SliceOfN(text, 0, 3).Draw(t, "options")
		}
		capture.Nodes = append(capture.Nodes, node)
	}
	return capture
}

func TestAnyPageKeepsToTheBudgetAndForgesNoLine(t *testing.T) {
	refLine := regexp.MustCompile(`(?m)^ *@e\d+ `)
	rapid.Check(t, func(t *rapid.T) {
		capture, budget, refs := anyCapture(t), rapid.IntRange(250, 9000).Draw(t, "budget"), numbers{}
		rendered := Render(capture, capture.Heading(), refs, budget)
		if len(rendered.Text)+1 > budget {
			t.Fatalf("it has %d bytes", len(rendered.Text)+1)
		}
		if lines := len(refLine.FindAllString(rendered.Text, -1)); lines != len(refs) {
			t.Fatalf("%d lines have refs, and %d were given out", lines, len(refs))
		}
		if display.Printable(rendered.Text) != rendered.Text {
			t.Fatal("a control character got through")
		}
		if len(rendered.Shown) < len(capture.Nodes) && !strings.Contains(rendered.Text, "\n(not shown: ") {
			t.Fatal("what was left out is not named")
		}
	})
}

func TestAnyChangeKeepsToTheBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after, budget := anyCapture(t), anyCapture(t), rapid.IntRange(250, 9000).Draw(t, "budget")
		if text := strings.Join(Diff(before, after, DiffOptions{}).Lines(numbers{}, budget, &Seen{}), "\n"); len(text)+1 > budget {
			t.Fatalf("it has %d bytes", len(text)+1)
		}
		if same := Diff(before, before, DiffOptions{}); !same.Empty() {
			t.Fatalf("a page differs from itself: %q", same.Lines(numbers{}, 0, &Seen{}))
		}
	})
}

func TestTheViewportComesBeforeWhatIsBelow(t *testing.T) {
	capture := &Capture{}
	for i := range 100 {
		capture.Nodes = append(capture.Nodes,
			Node{Role: "text", Name: fmt.Sprint("line ", i), Y: max(i-59, 0) - min(max(50-i, 0), 1)})
	}
	capture.Nodes = append(capture.Nodes, Node{Role: "button", Name: "Fixed", Operable: true})
	text := Render(capture, "page", numbers{}, 300).Text
	if !regexp.MustCompile(`(?s)^page\n"line 50".*"line 62".*@e1 button "Fixed"\n\(not shown: some above, some below`).
		MatchString(text) ||
		strings.Contains(text, "line 99") {
		t.Error(text)
	}
}

func TestDiffs(t *testing.T) {
	rows := func(specs string) *Capture {
		capture := &Capture{}
		for spec := range strings.FieldsSeq(specs) {
			capture.Nodes = append(capture.Nodes, Node{ID: int(spec[0]), Role: "row", Cells: []string{spec[1:]}})
		}
		return capture
	}
	for _, each := range []struct {
		name, before, after string
		want                []string
	}{
		{"drawn anew", "1a 2b", "3a 4b", nil},
		{"edited", "1a 2b", "1a 2c", []string{`~ row "c"`}},
		{"replaced", "1a 2b", "1a 3c", []string{`- row "b"`, `+ row "c"`}},
		{"sorted", "1a 2b 3c 4d", "1a 3c 2b 4d", []string{`~ row "c"`, `~ row "b"`}},
		{"values swapped", "1a 2b", "1b 2a", []string{`~ row "b"`, `~ row "a"`}},
	} {
		if got := Diff(rows(each.before), rows(each.after), DiffOptions{}).
			Lines(numbers{}, 0, &Seen{}); !slices.Equal(got, each.want) {
			t.Errorf("%s: %q", each.name, got)
		}
	}
}
