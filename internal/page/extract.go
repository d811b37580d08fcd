package page

import (
	"context"
	"slices"
	"strconv"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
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
func (p *Page) Extract(ctx context.Context, target locator.Target, urls bool) (Table, error) {
	var table *Table
	err := p.retry(ctx, func(ctx context.Context) (err error) {
		table, err = p.extractMatches(ctx, target, urls)
		return err
	})
	if err == nil && table == nil {
		err = p.examine(ctx, target, func(ctx context.Context, where region) (err error) {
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
func extractFrom(ctx context.Context, where region, urls bool) (*Table, error) {
	type answer struct {
		Table `json:",inline"`
		Frame string `json:"frame"`
	}
	for document, records := where.document, []int{where.node.Record}; document != nil; records = []int{} {
		found, err := call(ctx, document, jsExtractRows[answer](records, urls))
		if err != nil || found.Frame == "" {
			return &found.Table, err
		}
		document = where.frame(document, found.Frame)
	}
	return nil, engine.ErrDocumentGone
}

// extractMatches gives nil unless the target matches several cards or rows of one document.
func (p *Page) extractMatches(ctx context.Context, target locator.Target, urls bool) (*Table, error) {
	const mostMatches = 5000
	found, err := p.search(ctx, target, looking{seen: true, most: mostMatches})
	if err == nil && found.count == 0 {
		_, err = p.resolve(ctx, target, looking{seen: true})
	}
	if err != nil || found.count < 2 || found.hidden || p.Options().Nth > 0 {
		return nil, err
	}
	document := found.elements[0].document
	if slices.ContainsFunc(found.elements, func(each element) bool { return each.document != document }) {
		return nil, nil
	}
	records := make([]int, len(found.elements))
	for i, each := range found.elements {
		records[i] = each.node.Record
	}
	table, err := call(ctx, document, jsExtractTable(records, urls))
	if table != nil {
		table.Partial = table.Partial || found.count > len(records)
	}
	if r, ok := refused(err); ok {
		r.subject, r.Final = target.String(), r.Final && r.Code != fault.Stale
	}
	return table, err
}

// tidy makes the names of the columns short and distinct, and hides secrets before any cell is cut.
func (p *Page) tidy(table *Table) {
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
