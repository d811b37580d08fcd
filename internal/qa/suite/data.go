package suite

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reins/reins/internal/base/fault"
)

const mostDataRows = 1000

// dataRows reads a list of mappings, or the CSV file that a text names.
func (r *reader) dataRows(node *yaml.Node, used []string) (rows []map[string]string) {
	if given := r.follow(node, 0); given != nil && given.Kind == yaml.ScalarNode {
		name, text := r.beside(given, "data", ".csv", ".tsv")
		if r.read = append(r.read, name); r.err == nil {
			r.err = refuseTitle(name, text, used)
		}
		if r.err == nil {
			rows, r.err = parseCSV(name, text)
		}
	} else {
		for _, item := range r.list(node, 0) {
			rows = append(rows, r.dataRow(item))
		}
	}
	if len(rows) == 0 {
		r.fail(node, Invalid("the data has no rows").WithHint("give a list of mappings, or a CSV file with a header"))
	} else if len(rows) > mostDataRows {
		r.fail(node, fault.New(fault.TooLarge, "a case may have at most %d data rows", mostDataRows).WithHint("keep fewer"))
		return nil
	}
	return rows
}

func (r *reader) dataRow(node *yaml.Node) map[string]string {
	row := map[string]string{}
	if node.Kind != yaml.MappingNode {
		r.fail(node, Invalid("a data row gives each name a value").WithHint("write it as {user: ada, total: 3}"))
		return row
	}
	for pair := range slices.Chunk(node.Content, 2) {
		row[columnName(pair[0].Value)] = r.text(pair[1], pair[0].Value).Value
	}
	return row
}

// columnName makes the same variable of "First name" and first_name.
func columnName(header string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(header, "-", " ")), "_"))
}

// separatorOf takes the one that the header has most of, unless a first line of the form sep=; names one.
func separatorOf(text string) (separator rune, rest string) {
	if line := regexp.MustCompile(`^(?i)"?sep=(.)"?[^\n]*\n`).FindStringSubmatch(text); line != nil {
		return []rune(line[1])[0], "\n" + text[len(line[0]):]
	}
	header, _, _ := strings.Cut(strings.TrimLeft(text, " \n"), "\n")
	return slices.MaxFunc([]rune(",;\t|"), func(a, b rune) int {
		return strings.Count(header, string(a)) - strings.Count(header, string(b))
	}), text
}

// refuseTitle tells when the names that a case uses stand on a later line than the first.
func refuseTitle(file, text string, used []string) error {
	const mostAbove = 10
	_, text = separatorOf(text)
	first := 0
	for at, line := range strings.SplitN(text, "\n", mostAbove+1) {
		cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",;\t|\"\r", r) })
		isHeader := at < mostAbove && slices.ContainsFunc(cells, func(cell string) bool {
			return slices.ContainsFunc(used, func(name string) bool { return columnName(name) == columnName(cell) })
		})
		switch {
		case isHeader && first > 0:
			return Place{file, first, 1}.Blame(Invalid("this line stands above the header, which is on line %d", at+1).
				WithHint("delete the title, so that the file begins with the names of the columns"))
		case isHeader:
			return nil
		case first == 0 && strings.TrimSpace(strings.Join(cells, "")) != "":
			first = at + 1
		}
	}
	return nil
}

func parseCSV(file, text string) (rows []map[string]string, err error) {
	separator, text := separatorOf(text)
	records := csv.NewReader(strings.NewReader(text))
	records.Comma, records.FieldsPerRecord, records.TrimLeadingSpace = separator, -1, separator != '\t'
	var header []string
	for len(rows) <= mostDataRows {
		record, err := records.Read()
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, Place{file, syntax.Line, syntax.Column}.Blame(
				Invalid("%s", syntax.Err).WithHint("put a value with a quote in quotes, and double the quote"))
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, Place{file, 1, 1}.Blame(Invalid("%s", err).WithHint("separate the values with commas"))
		}
		for i := range record {
			record[i] = strings.TrimSpace(record[i])
		}
		line, _ := records.FieldPos(0)
		switch {
		case strings.Join(record, "") == "":
		case header == nil:
			for _, name := range record {
				if name = columnName(name); name != "" && slices.Contains(header, name) {
					return nil, Place{file, line, 1}.Blame(Invalid("two columns are called %.80q", name).WithHint("rename one"))
				}
				header = append(header, name)
			}
		default:
			row := map[string]string{}
			for i, name := range header {
				row[name] = append(record, make([]string, len(header))...)[i]
			}
			if row[""] != "" || strings.Join(record[min(len(header), len(record)):], "") != "" {
				return nil, Place{file, line, 1}.Blame(Invalid("this row has a value under no header").
					WithHint("put a value with a %q in quotes", separator))
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// forEachRow makes a case of its own for each data row. A column goes by its name in any letter case.
func (r *reader) forEachRow(c *Case, node *yaml.Node) (cases []*Case) {
	if node == nil {
		return []*Case{c}
	}
	used := slices.Concat(TextsOf(slices.Concat(c.Before, c.Steps, c.Assertions, c.After)),
		[]string{c.Name, c.URL.Value, c.Expected.Value})
	names := VariablesIn(strings.Join(used, " "))
	rows := r.dataRows(node, names)
	for i, row := range rows {
		each := *c
		each.row = map[string]string{}
		for _, name := range names {
			if value, has := row[columnName(name)]; has {
				each.row[name] = value
			} else if _, inFirst := rows[0][columnName(name)]; inFirst {
				r.fail(node, Invalid("data row %d has no %s", i+1, name).WithHint("give every row the same names"))
			}
		}
		for _, steps := range []*[]Step{&each.Before, &each.Steps, &each.Assertions, &each.After} {
			*steps = slices.Clone(*steps)
			for at, step := range *steps {
				(*steps)[at] = step.filled(each.row)
			}
		}
		replacer := filling(each.row)
		if each.Name = strings.Join(strings.Fields(replacer.Replace(c.Name)), " "); !strings.Contains(c.Name, "${") {
			each.Name = fmt.Sprintf("%s [%d]", c.Name, i+1)
		}
		each.URL.Value, each.Title = replacer.Replace(c.URL.Value), each.Name
		cases = append(cases, &each)
	}
	return cases
}
