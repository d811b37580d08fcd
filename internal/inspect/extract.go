package inspect

import (
	"context"
	"slices"
	"strconv"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// Table is rows of text. Each has a cell for each column, and no two columns share a name.
type Table struct {
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
	// Range is what a virtual list has drawn, as in "rows 1-22 of 5000".
	Range string `json:"range"`
	// Partial and TooWide tell that rows or columns were beyond the limits.
	Partial bool `json:"partial"`
	TooWide bool `json:"tooWide"`
}

// Extract reads the table or the cards in an element. A selector with several matches names the cards themselves.
func (p *Inspector) Extract(ctx context.Context, target locator.Target, urls bool) (Table, error) {
	var table *Table
	err := p.Retry(ctx, func(ctx context.Context) (err error) {
		table, err = p.extractMatches(ctx, target, urls)
		return err
	})
	if err == nil && table == nil {
		err = p.Examine(ctx, target, func(ctx context.Context, where page.Region) (err error) {
			table, err = extractFrom(ctx, where, urls)
			return err
		})
	}
	if err != nil {
		return Table{}, err
	}
	p.tidy(table)
	return *table, nil
}

// extractFrom goes on into a frame, if that is all that the element holds.
func extractFrom(ctx context.Context, where page.Region, urls bool) (*Table, error) {
	type answer struct {
		Table `json:",inline"`
		Frame string `json:"frame"`
	}
	for document, records := where.Document, []int{where.Node.Record}; document != nil; records = []int{} {
		found, err := page.Call(ctx, document, jsExtractRows[answer](records, urls))
		if err != nil || found.Frame == "" {
			return &found.Table, err
		}
		document = where.Frame(document, found.Frame)
	}
	return nil, engine.ErrDocumentGone
}

// extractMatches gives nil unless the target matches several cards or rows of one document.
func (p *Inspector) extractMatches(ctx context.Context, target locator.Target, urls bool) (*Table, error) {
	const mostMatches = 5000
	found, err := p.Search(ctx, target, page.Lookup{Seen: true, Most: mostMatches})
	if err == nil && found.Count == 0 {
		_, err = p.Resolve(ctx, target, page.Lookup{Seen: true})
	}
	if err != nil || found.Count < 2 || found.Hidden || p.Options().Nth > 0 {
		return nil, err
	}
	document := found.Elements[0].Document
	if slices.ContainsFunc(found.Elements, func(each page.Element) bool { return each.Document != document }) {
		return nil, nil
	}
	records := make([]int, len(found.Elements))
	for i, each := range found.Elements {
		records[i] = each.Node.Record
	}
	table, err := page.Call(ctx, document, jsExtractTable(records, urls))
	if table != nil {
		table.Partial = table.Partial || found.Count > len(records)
	}
	if r, ok := page.Refused(err); ok {
		r.Subject, r.Final = target.String(), r.Final && r.Code != fault.Stale
	}
	return table, err
}

// tidy makes the names of the columns short and distinct, and hides secrets before any cell is cut.
func (p *Inspector) tidy(table *Table) {
	const longestName = 100
	taken := map[string]bool{}
	for i, given := range table.Columns {
		given = display.Shorten(p.Secrets().Hide(given), longestName)
		name := given
		for n := 2; taken[name]; n++ {
			name = given + " " + strconv.Itoa(n)
		}
		table.Columns[i], taken[name] = name, true
	}
	for _, row := range table.Rows {
		for i, cell := range row {
			row[i] = p.Secrets().Hide(cell)
		}
	}
}
