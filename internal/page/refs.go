package page

import (
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/page/snapshot"
)

const (
	// The page script keeps as many records, so older refs could not be used anyway.
	mostRefs = 300_000
	// Refs of pages that were left are remembered this long, to say what they stood for.
	mostDeadRefs = 5000
)

type refKey struct {
	document string
	record   int
}

type refEntry struct {
	refKey
	tab string
	// page is the top document that the element was shown in.
	page       string
	role, name string
}

// refTable numbers what the caller is shown. A number is never given twice.
type refTable struct {
	last    int
	entries map[int]refEntry
	numbers map[refKey]int
}

// forgetPage drops the refs of a page that was left, but for the latest.
func (r *refTable) forgetPage(tab, current string) {
	for number, entry := range r.entries {
		if entry.tab == tab && entry.page != current {
			delete(r.numbers, entry.refKey)
		}
		if _, alive := r.numbers[entry.refKey]; !alive && number <= r.last-mostDeadRefs {
			delete(r.entries, number)
		}
	}
}

// forget drops the refs to some records of a document, which are then simply stale.
func (r *refTable) forget(document string, records []int) {
	for _, record := range records {
		delete(r.entries, r.numbers[refKey{document, record}])
		delete(r.numbers, refKey{document, record})
	}
}

// TabRefs is the table as one tab's snapshots use it.
type TabRefs struct {
	table *refTable
	tab   *tab
}

// Refs gives out the refs of the current tab.
func (p *Page) Refs() TabRefs { return TabRefs{&p.browser.refs, p.tab} }

// Next is the number that the next new ref gets.
func (r TabRefs) Next() int { return r.table.last + 1 }

// Known is the number that a node has already, or 0.
func (r TabRefs) Known(node *snapshot.Node) int {
	return r.table.numbers[refKey{node.Document, node.Record}]
}

// Meaning is the role and name that a ref was shown with, or nothing for one that is not known.
func (r TabRefs) Meaning(number int) Named {
	return Named{r.table.entries[number].role, r.table.entries[number].name}
}

// Assign returns the number of a node, and gives it one if it has none.
func (r TabRefs) Assign(node *snapshot.Node) int {
	table, number := r.table, r.Known(node)
	if table.entries == nil {
		table.entries, table.numbers = map[int]refEntry{}, map[refKey]int{}
	}
	key := refKey{node.Document, node.Record}
	if number == 0 {
		table.last++
		number, table.numbers[key] = table.last, table.last
		delete(table.numbers, table.entries[number-mostRefs].refKey)
		delete(table.entries, number-mostRefs)
	}
	table.entries[number] = refEntry{refKey: key, tab: r.tab.id, page: r.tab.document, role: node.Role, name: node.Name}
	return number
}

// Describe is how a message speaks of a node: its ref, role and name.
func (p *Page) Describe(node snapshot.Node) string {
	const longestName = 120
	node.Name = display.Shorten(node.Name, longestName)
	label := node.Label()
	if label == "combobox" && node.Value != "" {
		label += " value=" + display.Quote(display.Shorten(node.Value, longestName))
	}
	if node.Record == 0 {
		return label
	}
	return snapshot.Ref(p.Refs().Assign(&node)) + " " + label
}
