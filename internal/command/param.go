package command

import (
	"reflect"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// Param is one field of a command's arguments, read from its tags:
//
//	json:"name"          its name on the wire, and as a flag
//	arg:"required"       positional, in the order of the fields; also arg:"optional"
//	help:"…"             what it is
//	short:"i"            a one-letter flag
//	choices:"left,right" the values that it may have
//	stdin:"true"         --stdin may give it instead
//	public:"true"        it is free text that is no secret, so the audit log may hold it
//	shell:"true"         only a command line may give it, and no tool, route or script
//	env:"A,B"            it is no flag, but the first of these variables that the caller has set
//	nearest:"a/b"        without the flag, this file in the caller's folder or the nearest one above that has it
//	unless:"switch"      no nearest file is looked for if this switch is on
//
// A positional slice takes the rest of the line. The fields of an embedded struct count as the command's own.
type Param struct {
	Name       string
	Help       string
	Short      string
	Choices    []string
	Positional bool
	Required   bool
	Stdin      bool
	ShellOnly  bool
	Variables  []string
	Nearest    string
	Unless     string
	Type       reflect.Type

	// field is the way to its value, and position its place among the parameters.
	field    []int
	position int
	public   bool
}

type validator interface{ Validate() error }

// Params lists the command's arguments.
func (c *Command) Params() []Param {
	fields := slices.DeleteFunc(reflect.VisibleFields(c.arguments), func(field reflect.StructField) bool { return field.Anonymous })
	params := make([]Param, len(fields))
	for i, field := range fields {
		params[i] = Param{
			Name: field.Tag.Get("json"), Help: field.Tag.Get("help"), Short: field.Tag.Get("short"), Nearest: field.Tag.Get("nearest"), Unless: field.Tag.Get("unless"),
			Positional: field.Tag.Get("arg") != "", Required: field.Tag.Get("arg") == "required",
			ShellOnly: field.Tag.Get("shell") != "", Stdin: field.Tag.Get("stdin") != "", Type: field.Type, field: field.Index, position: i, public: field.Tag.Get("public") != "", Variables: strings.FieldsFunc(field.Tag.Get("env"), func(r rune) bool { return r == ',' }),
		}
		if choices := field.Tag.Get("choices"); choices != "" {
			params[i].Choices = strings.Split(choices, ",")
		}
	}
	return params
}

// Repeats tells whether the parameter takes several values.
func (p Param) Repeats() bool { return p.Type.Kind() == reflect.Slice }

// Element is the type of one value.
func (p Param) Element() reflect.Type {
	if p.Repeats() || p.Type.Kind() == reflect.Pointer {
		return p.Type.Elem()
	}
	return p.Type
}

// IsPath tells whether the parameter names a file or a folder.
func (p Param) IsPath() bool {
	return slices.Contains([]reflect.Type{
		reflect.TypeFor[ReadPath](), reflect.TypeFor[ReadTree](), reflect.TypeFor[WritePath](),
	}, p.Element())
}

// IsPublic tells whether a text given for the parameter may be logged.
func (p Param) IsPublic() bool {
	return p.public || len(p.Choices) > 0 || p.IsPath() || slices.Contains([]reflect.Type{
		reflect.TypeFor[locator.Target](), reflect.TypeFor[page.Viewport](), reflect.TypeFor[Duration](),
	}, p.Element())
}

// Label is how messages and help spell the parameter.
func (p Param) Label() string {
	if p.Positional {
		return strings.ToUpper(p.Name)
	}
	return "--" + p.Name
}

// TakesTargets tells whether --in and --nth apply to the command.
func (c *Command) TakesTargets() bool {
	return slices.ContainsFunc(c.Params(), func(param Param) bool { return param.Element() == reflect.TypeFor[locator.Target]() })
}

// Skips tells whether an optional positional argument leaves the remaining words to required ones after it.
func (c *Command) Skips(param Param, remaining int) bool {
	for _, later := range c.Params()[param.position+1:] {
		if later.Required {
			remaining--
		}
	}
	return !param.Required && remaining <= 0
}

// Usage is the command's name and positional arguments.
func (c *Command) Usage() string {
	words := []string{c.Name}
	for _, param := range c.Params() {
		word := param.Label()
		if param.Repeats() {
			word += "..."
		}
		if !param.Required {
			word = "[" + word + "]"
		}
		if param.Positional {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

func (p Param) check(value reflect.Value, given bool) error {
	if p.Required && (!given || p.Repeats() && value.Len() == 0) {
		return fault.New(fault.Usage, "%s is missing: %s", p.Label(), p.Help)
	}
	if !given {
		return nil
	}
	if len(p.Choices) > 0 && !slices.Contains(p.Choices, value.String()) {
		return fault.New(fault.Usage, "%s cannot be %q", p.Label(), value.String()).Suggesting(value.String(), p.Choices)
	}
	for _, each := range valuesOf(value) {
		if typed, ok := each.Interface().(validator); ok {
			if err := typed.Validate(); err != nil {
				return err
			}
		}
	}
	return nil
}

// NotAFlag marks a word such as -5 or "- item", which a flag parser would otherwise claim.
// No argument of a process can contain it.
const NotAFlag = "\x00"

// MarkValues puts NotAFlag before each such word.
func MarkValues(words []string) []string {
	marked := slices.Clone(words)
	for i, word := range marked {
		if rest := strings.TrimLeft(word, "-"); rest != word && rest != "" && (rest[0] < 'A' || len(word)-len(rest) > 2) {
			marked[i] = NotAFlag + word
		}
	}
	return marked
}
