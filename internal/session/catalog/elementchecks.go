package catalog

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
	"github.com/reins/reins/internal/page/mask"
)

// comparison says how a check compares a text.
type comparison struct {
	Contains bool `json:"contains" help:"whole words of it will do, in any letter case"`
	Not      bool `json:"not" help:"expect the opposite"`
}

// expected words what is wanted. Without a value, that is anything at all.
func (c comparison) expected(value *string) string {
	switch {
	case value == nil && c.Not:
		return "none"
	case value == nil:
		return "one"
	}
	return map[comparison]string{{true, false}: "to contain ", {false, true}: "not ", {true, true}: "not to contain "}[c] +
		display.QuoteBriefly(*value)
}

// judge takes the ways to write one text, of which the first is shown. There are none if it is absent.
func (c comparison) judge(value *string, texts []string) page.Finding {
	found := page.Finding{Actual: "none", Holds: c.Not != slices.ContainsFunc(texts, func(text string) bool {
		return value == nil || text == *value || c.Contains && hasWords(text, *value)
	})}
	if len(texts) > 0 {
		found.Actual = display.QuoteBriefly(texts[0])
	}
	return found
}

func hasWords(text, words string) bool {
	plain := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	return plain(words) != "" && mask.HasWords(plain(text), plain(words))
}

func (c comparison) ofElement(
	ctx context.Context, p *page.Page, target locator.Target, what, name string, value *string,
) (page.Waited, error) {
	js := page.ScriptCall[[]string]{Method: "textsOf", With: page.Args{"what": what, "name": name}}
	expected := strings.TrimSpace(what+" "+name) + " " + c.expected(value)
	if value == nil {
		expected = c.expected(nil) + " " + strings.TrimSpace(what+" "+name)
		expected = strings.NewReplacer("none ", "no ", "one ", "an ").Replace(expected)
	}
	return p.ExpectOf(ctx, target, expected, func(ctx context.Context, element page.Element) (page.Finding, error) {
		texts, err := page.Ask(ctx, element, js)
		return c.judge(value, texts), err
	})
}

type equalsArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"the element"`
	Value  *string        `json:"value" arg:"required" help:"the whole text, in its letter case"`
	comparison
}

func expectEquals(what, summary, example string) *command.Command {
	return command.Define(checkSpec(what+"_equals", summary, "", example),
		func(ctx context.Context, env command.Env, args equalsArgs) (page.Waited, error) {
			return args.ofElement(ctx, env.Page, args.Target, what, "", args.Value)
		})
}

var _ = []*command.Command{
	expectEquals("text", "Fail unless an element's whole text comes to be a value", `cell=Price 8.50 --in row=Oolong`),
	expectEquals("value", "Fail unless a field comes to hold a value, or a list to have it chosen", `field=Quantity 3`),
}

type attributeArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"the element"`
	Name   string         `json:"name" arg:"required" help:"the attribute"`
	Value  *string        `json:"value" arg:"optional" help:"its value; by default any"`
	comparison
}

var _ = command.Define(
	checkSpec("attribute", "Fail unless an element comes to have an attribute", "", `link=Docs href /docs`),
	func(ctx context.Context, env command.Env, args attributeArgs) (page.Waited, error) {
		return args.ofElement(ctx, env.Page, args.Target, "attribute", args.Name, args.Value)
	},
)

type fieldErrorArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"the field"`
	Value  *string        `json:"value" arg:"optional" help:"whole words of the message; by default any"`
	Not    bool           `json:"not" help:"expect the opposite"`
}

var _ = command.Define(
	checkSpec("field_error", "Fail unless a field comes to have an error message of its own",
		"That is one which the field points to or which lies in its group, or else the browser's.",
		`field=Email 'Enter a valid email'`),
	func(ctx context.Context, env command.Env, args fieldErrorArgs) (page.Waited, error) {
		return comparison{true, args.Not}.ofElement(ctx, env.Page, args.Target, "error", "", args.Value)
	},
)

type titleArgs struct {
	Value string `json:"value" arg:"required" help:"the whole title"`
	Page  bool   `json:"page" help:"VALUE is the page's name: its main heading, the start of its title or the end of its path"`
	comparison
}

// findName compares letters and digits alone, so that "Log in" is the login page.
func (a titleArgs) findName(ctx context.Context, p *page.Page) (page.Finding, error) {
	names, err := page.OnTop(ctx, p, page.ScriptCall[[]string]{Method: "namesOfPage", With: page.Args{}})
	bare := func(text string) string {
		return strings.TrimSuffix(strings.Join(strings.FieldsFunc(strings.ToLower(text),
			func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), ""), "s")
	}
	is := slices.ContainsFunc(names, func(name string) bool { return bare(name) == bare(a.Value) && bare(name) != "" })
	return page.Finding{Holds: is != a.Not, Actual: display.Shorten(display.QuoteAll(names, ", "), 300)}, err
}

var _ = command.Define(
	checkSpec("title", "Fail unless the page's title comes to be a value", "", `Cart --contains`),
	func(ctx context.Context, env command.Env, args titleArgs) (page.Waited, error) {
		if args.Page {
			return env.Page.Expect(ctx, "the page", args.expected(&args.Value),
				func(ctx context.Context) (page.Finding, error) { return args.findName(ctx, env.Page) })
		}
		return env.Page.Expect(ctx, "the title", args.expected(&args.Value), func(ctx context.Context) (page.Finding, error) {
			title, err := env.Page.Title(ctx)
			return args.judge(&args.Value, []string{title}), err
		})
	},
)

type elementStateArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"the element"`
	Value  string         `json:"value" arg:"required" value:"STATE" choices:"empty,checked,unchecked,enabled,disabled,selected,focused,invalid,valid,expanded,collapsed,required,readonly,editable" help:"the state"`
	Not    bool           `json:"not" help:"expect the opposite"`
}

var _ = command.Define(
	checkSpec("state", "Fail unless an element comes to be in a state",
		"A state that the element cannot have fails with --not too.", `button=Pay disabled`, `field=Notes empty --not`),
	func(ctx context.Context, env command.Env, args elementStateArgs) (page.Waited, error) {
		state, wanted := args.Value, !args.Not
		opposites := map[string]string{
			"unchecked": "checked", "disabled": "enabled", "valid": "invalid", "collapsed": "expanded", "editable": "readonly",
		}
		if base := opposites[state]; base != "" {
			state, wanted = base, !wanted
		}
		words := map[bool]string{true: state, false: "not " + state}
		for opposite, base := range opposites {
			if base == state {
				words[false] = opposite
			}
		}
		js := page.ScriptCall[bool]{Method: "hasState", With: page.Args{"state": state}}
		return env.Page.ExpectOf(ctx, args.Target, words[wanted],
			func(ctx context.Context, element page.Element) (page.Finding, error) {
				is, err := page.Ask(ctx, element, js)
				return page.Finding{Holds: is == wanted, Actual: words[is]}, err
			})
	},
)

// quantity is a number of things, as 3, >=3 or <3.
type quantity string

func (q quantity) split() (sign string, number int, err error) {
	digits := strings.TrimLeft(string(q), "<>=")
	sign = strings.TrimSuffix(string(q), digits)
	if number, err = strconv.Atoi(digits); err != nil || number < 0 || q == ">=0" ||
		!slices.Contains([]string{"", "<", "<=", ">", ">="}, sign) {
		return "", 0, fault.New(fault.Usage, "%.40q is no count to check", string(q)).WithHint("write it as 3, '>=3' or '<3'")
	}
	return sign, number, nil
}

func (q quantity) Validate() error {
	_, _, err := q.split()
	return err
}

func (q quantity) holds(count int) bool {
	sign, number, _ := q.split() // Validate has checked it.
	return count == number && sign != "<" && sign != ">" || count < number && strings.HasPrefix(sign, "<") ||
		count > number && strings.HasPrefix(sign, ">")
}

type numberArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"the element, which shows an amount and nothing else"`
	Value  []string       `json:"value" arg:"required" value:"BOUND" help:"as '>0' or '<=9.50'; all must hold"`
}

func (a numberArgs) holds(number float64) (bool, error) {
	holds := true
	for _, bound := range a.Value {
		digits := strings.TrimLeft(bound, "<>=")
		limit, isNumber := mask.Number(digits)
		is, isSign := map[string]bool{
			"": number == limit, "<": number < limit, "<=": number <= limit, ">": number > limit, ">=": number >= limit,
		}[strings.TrimSuffix(bound, digits)]
		if holds = holds && is; !isNumber || !isSign {
			return false, fault.New(fault.Usage, "%.40q is no bound", bound).WithHint("write it as '>0' or '<=9.50'")
		}
	}
	return holds, nil
}

func (a numberArgs) Validate() error {
	_, err := a.holds(0)
	return err
}

var _ = command.Define(
	checkSpec("number", "Fail unless an element's amount comes to be within bounds", "", `field=Total '>0' '<=100'`),
	func(ctx context.Context, env command.Env, args numberArgs) (page.Waited, error) {
		js := page.ScriptCall[[]string]{Method: "textsOf", With: page.Args{"what": "text"}}
		return env.Page.ExpectOf(ctx, args.Target, "a number "+display.Printable(strings.Join(args.Value, " and ")),
			func(ctx context.Context, element page.Element) (page.Finding, error) {
				texts, err := page.Ask(ctx, element, js)
				shown := append(texts, "")[0]
				number, isNumber := mask.Number(shown)
				holds, _ := args.holds(number) // Validate has checked it.
				return page.Finding{Holds: isNumber && holds, Actual: display.QuoteBriefly(shown)}, err
			})
	},
)

type countArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"the elements; text=WORDS counts how often they are shown"`
	Value  string         `json:"value" arg:"required" value:"COUNT" help:"how many are visible, as 3, '>=3' or '<3'"`
}

func (a countArgs) Validate() error { return quantity(a.Value).Validate() }

// asGiven records a check of several elements, which no locator of one could stand for.
func asGiven(spec command.Spec) command.Spec {
	spec.Record = &command.Recording{KeepsScope: true}
	return spec
}

var _ = command.Define(
	asGiven(checkSpec("count", "Fail unless a number of elements come to be visible", "", `button=Remove 3`)),
	func(ctx context.Context, env command.Env, args countArgs) (page.Waited, error) {
		target := locator.OrName(string(args.Target))
		return env.Page.Expect(ctx, "the count of "+target.String(), args.Value,
			func(ctx context.Context) (page.Finding, error) {
				count, err := countVisible(ctx, env.Page, target)
				return page.Finding{Holds: quantity(args.Value).holds(count), Actual: strconv.Itoa(count)}, err
			})
	},
)

func countVisible(ctx context.Context, p *page.Page, target locator.Target) (int, error) {
	if query, _ := target.Parse(); query.Kind == "text" && !query.Exact && query.Outer == nil && query.Position == 0 {
		options, scope := p.Options(), locator.Target("body")
		if options.In != "" {
			scope, options.In = options.In, ""
		}
		box, err := p.With(options).Resolve(ctx, scope, page.Lookup{})
		if err != nil {
			return 0, err
		}
		return page.Ask(ctx, box, page.ScriptCall[int]{Method: "timesShown", With: page.Args{"words": query.Text}})
	}
	found, err := p.Search(ctx, target, page.Lookup{Seen: true})
	if found.Hidden {
		return 0, err
	}
	return found.Count, err
}

type rowsArgs struct {
	Target  locator.Target `json:"target" arg:"required" help:"a table, a list or a dropdown, such as any=table"`
	How     string         `json:"how" arg:"required" choices:"count,has,none,every,exactly,ascending,descending" help:"what to check"`
	Value   []string       `json:"value" arg:"optional" help:"the count, or the texts"`
	Column  string         `json:"column" help:"look only at the cells under this header"`
	InOrder bool           `json:"in-order" help:"with has and exactly, the rows must come in the given order"`
}

func (a rowsArgs) Validate() error {
	switch isSorting := strings.HasSuffix(a.How, "scending"); {
	case isSorting != (len(a.Value) == 0):
		return fault.New(fault.Usage, "ascending and descending take no value, and the others need one")
	case a.InOrder && a.How != "has" && a.How != "exactly":
		return fault.New(fault.Usage, "--in-order goes with has or exactly")
	case a.How == "count":
		return quantity(strings.Join(a.Value, " ")).Validate()
	case slices.ContainsFunc(a.Value, func(text string) bool { return strings.TrimSpace(text) == "" }):
		return fault.New(fault.Usage, "a text is empty, and every row contains that")
	}
	return nil
}

func (a rowsArgs) expected() string {
	values := display.Shorten(display.QuoteAll(a.Value, ", "), 600)
	text := map[string]string{
		"count": strings.Join(a.Value, "") + " rows", "has": "rows with " + values, "none": "no row with " + values,
		"every": "every row to have " + values, "exactly": "exactly the rows " + values,
		"ascending": "two or more rows in ascending order", "descending": "two or more rows in descending order",
	}[a.How]
	if a.InOrder {
		text += " in that order"
	}
	if a.Column != "" {
		text += " under " + display.QuoteBriefly(a.Column)
	}
	return text
}

var _ = command.Define(
	checkSpec("rows", "Fail unless the rows of a table or a list come to be as described",
		"Headers and footers are not rows. For exactly, each text is a whole cell of a row of its own; elsewhere whole "+
			"words will do. Amounts and dates are sorted by their values.",
		`any=table count 25`, `any=table ascending --column Price`, `list=Cart exactly Sencha Oolong --in-order`),
	func(ctx context.Context, env command.Env, args rowsArgs) (page.Waited, error) {
		type judged struct {
			Holds bool     `json:"holds"`
			Count int      `json:"count"`
			Rows  []string `json:"rows"`
		}
		js := page.ScriptCall[judged]{Method: "judgeRows", With: page.Args{
			"how": args.How, "values": args.Value, "column": args.Column, "inOrder": args.InOrder,
		}}
		return env.Page.ExpectOf(ctx, args.Target, args.expected(),
			func(ctx context.Context, element page.Element) (page.Finding, error) {
				rows, err := page.Ask(ctx, element, js)
				found := page.Finding{Holds: rows.Holds || args.How == "count" && quantity(args.Value[0]).holds(rows.Count)}
				if found.Actual = display.Count(rows.Count, "row"); !found.Holds && rows.Count > 0 {
					found.Actual += fmt.Sprint(": ", display.Shorten(display.QuoteAll(rows.Rows, ", "), 900))
				}
				return found, err
			})
	},
)
