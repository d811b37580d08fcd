package catalog

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect"
	"github.com/reins/reins/internal/page/locator"
)

// Extracted is a page of rows.
type Extracted struct {
	Columns []string `json:"columns"`
	// Rows are objects, with their fields in the order of the columns.
	Rows  []json.RawMessage `json:"rows"`
	Total int               `json:"total"`
	Paging

	text string
}

// Text is a whole JSON array or CSV file.
func (e Extracted) Text() string { return e.text }

// rowFormat is how rows are printed.
type rowFormat struct {
	opening, between, closing string
	row                       func(cells []string) string
}

func jsonRows(columns []string) rowFormat {
	return rowFormat{"[\n", ",\n", "\n]", func(cells []string) string {
		fields := make([]string, len(cells))
		for i, cell := range cells {
			fields[i] = display.Quote(columns[i]) + ":" + display.Quote(cell)
		}
		return "{" + strings.Join(fields, ",") + "}"
	}}
}

func csvRows(columns []string) rowFormat {
	row := func(cells []string) string {
		inert := make([]string, len(cells))
		for i, cell := range cells {
			inert[i] = withoutFormula(display.Printable(cell))
		}
		var line strings.Builder
		_ = csv.NewWriter(&line).WriteAll([][]string{inert}) // A builder never fails.
		if line.Len() == 1 {
			return `""` // An empty line would be no row.
		}
		return strings.TrimSuffix(line.String(), "\n")
	}
	return rowFormat{row(columns) + "\n", "\n", "", row}
}

// withoutFormula puts an apostrophe before what a spreadsheet would compute. A signed number stays a number.
// Some spreadsheets split at a semicolon, so what follows one is taken for a cell too.
func withoutFormula(cell string) string {
	parts := strings.Split(cell, ";")
	for i, part := range parts {
		start := strings.TrimLeftFunc(part, func(r rune) bool { return unicode.IsSpace(r) || r == '"' })
		if strings.IndexAny(start, "=+-@＝＋－＠") == 0 &&
			(!strings.ContainsAny(start[:1], "+-") || strings.Trim(start[1:], "0123456789.,% $€£¥") != "") {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

// pages splits rows into pages that each fit the budget when printed. A row that fits no page has its cells cut.
func (f rowFormat) pages(rows [][]string, budget int) (pages [][][]string, cut bool, err error) {
	whole := budget - len(f.opening) - len(f.closing)
	pages, room := [][][]string{nil}, whole
	for _, row := range rows {
		cost := func() int { return len(f.row(row)) + len(f.between) }
		for limit := whole; budget > 0 && cost() > whole; limit = limit * 9 / 10 {
			if limit < 4 {
				return nil, false, fault.New(fault.TooLarge, "not one row of %d columns fits the budget of %d bytes", len(row),
					budget).
					WithHint("raise --budget, or use --all")
			}
			row, cut = slices.Clone(row), true
			for i, cell := range row {
				row[i] = display.Shorten(cell, limit)
			}
		}
		if budget > 0 && cost() > room {
			pages, room = append(pages, nil), whole
		}
		pages[len(pages)-1], room = append(pages[len(pages)-1], row), room-cost()
	}
	return pages, cut, nil
}

type extractArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"a table, an element that holds cards, or a selector that matches each card"`
	CSV    bool           `json:"csv" help:"print CSV in place of JSON"`
	URLs   bool           `json:"urls" short:"u" help:"add a column for the links of each column of a table"`
	Page   pageNumber     `json:"page" help:"which page of many rows, counting from 1"`
	All    bool           `json:"all" help:"print every row"`
}

func caveatsOf(table inspect.Table, cut bool) (caveats []string) {
	note := func(when bool, text string) {
		if when {
			caveats = append(caveats, text)
		}
	}
	note(table.Range != "", "the list has drawn only "+table.Range+"; scroll it and extract again")
	note(table.Partial, "the last rows are over the limits, and missing")
	note(table.TooWide, "the last columns are over the limit, and missing")
	note(cut, "long cells were cut to the budget")
	return caveats
}

var _ = command.Define(command.Spec{
	Name:    "extract",
	Family:  command.Looking,
	Summary: "Print a table or repeated cards as JSON or CSV",
	Details: "Hidden text is left out, and no CSV cell can become a spreadsheet formula. Rows over the budget come in " +
		"pages, each a whole array or file.",
	Effect:   command.Read,
	Examples: []string{`extract table`, `extract '#orders' --csv --all`, `extract .product`, `extract main --page 2`},
}, func(ctx context.Context, env command.Env, args extractArgs) (Extracted, error) {
	table, err := inspect.On(env.Page).Extract(ctx, args.Target, args.URLs)
	if err != nil {
		return Extracted{}, err
	}
	objects := jsonRows(table.Columns)
	format := objects
	if args.CSV {
		format = csvRows(table.Columns)
	}
	pages, cut, err := format.pages(table.Rows, budgetOf(env, args.All))
	if err != nil {
		return Extracted{}, err
	}
	result := Extracted{Columns: table.Columns, Rows: []json.RawMessage{}, Total: len(table.Rows)}
	if result.Paging, err = pagingOf(args.Page, len(pages)); err != nil {
		return result, err
	}
	var lines []string
	for _, row := range pages[result.Page-1] {
		lines, result.Rows = append(lines, format.row(row)), append(result.Rows, json.RawMessage(objects.row(row)))
	}
	if len(lines) == 0 {
		format.opening, format.closing = strings.TrimSpace(format.opening), strings.TrimSpace(format.closing)
	}
	result.text, result.Caveats = format.opening+strings.Join(lines, format.between)+format.closing, caveatsOf(table, cut)
	return result, nil
})
