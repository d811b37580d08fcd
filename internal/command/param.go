package command

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/device"
	"github.com/reins/reins/internal/page/locator"
)

// Param is one field of a command's arguments, read from its tags:
//
//	json:"name"          its name on the wire, and as a flag
//	arg:"required"       positional, in the order of the fields; also arg:"optional"
//	help:"…"             what it is
//	value:"FILE"         what the help calls its value
//	default:"2m"         its value if it is not given
//	bare:"HEAD"          its value if the flag is given without one
//	short:"i"            a one-letter flag
//	dash:"true"          its whole name may follow a single dash too
//	hidden:"true"        the help leaves it out
//	choices:"left,right" the values that it may have
//	stdin:"true"         --stdin may give it instead
//	public:"true"        it is free text that is no secret, so the audit log may hold it
//	shell:"true"         only a command line may give it, and no tool, route or script
//	rare:"true"          a core tool takes it, but lists it only for a caller who chose the command's family
//	group:"debug"        only a caller who has that group of tools may give it
//	pairs:"a,b"          its words come in twos, which a tool call may write as objects with these keys
//	env:"A,B"            it is no flag, but the first of these variables that the caller has set
//	nearest:"a/b"        without the flag, this file in the caller's folder or the nearest one above that has it
//	unless:"switch"      no nearest file is looked for if this switch is on
//
// A positional slice takes the rest of the line. The fields of an embedded struct count as the command's own.
type Param struct {
	Name, Help, Value, Default, Short string
	Group                             string
	Choices, Variables, Pairs         []string
	Positional, Required              bool
	Stdin, ShellOnly, Hidden, Rare    bool
	Type                              reflect.Type

	Bare            string
	nearest, unless string
	public, dash    bool
	field           []int
}

type validator interface{ Validate() error }

func paramsOf(arguments reflect.Type) (params []Param) {
	for _, field := range reflect.VisibleFields(arguments) {
		tag := field.Tag.Get
		if !field.Anonymous {
			params = append(params, Param{
				Name: tag("json"), Help: tag("help"), Value: cmp.Or(tag("value"), strings.ToUpper(tag("json"))),
				Default: tag("default"), Short: tag("short"), Bare: tag("bare"),
				Choices: SplitCommas(tag("choices")), Variables: SplitCommas(tag("env")),
				Positional: tag("arg") != "", Required: tag("arg") == "required",
				Stdin: tag("stdin") != "", ShellOnly: tag("shell") != "", Hidden: tag("hidden") != "", Type: field.Type,
				nearest: tag("nearest"), unless: tag("unless"), public: tag("public") != "", dash: tag("dash") != "",
				Group: tag("group"), Pairs: SplitCommas(tag("pairs")), Rare: tag("rare") != "", field: field.Index,
			})
		}
	}
	return params
}

// Params lists the command's own arguments.
func (c *Command) Params() []Param {
	c.readTags.Do(func() { c.params = paramsOf(c.arguments) })
	return c.params
}

// Param returns one of them, or nil.
func (c *Command) Param(name string) *Param {
	if at := slices.IndexFunc(c.Params(), func(param Param) bool { return param.Name == name }); at >= 0 {
		return &c.params[at]
	}
	return nil
}

// Repeats reports whether the parameter takes several values.
func (p Param) Repeats() bool { return p.Type.Kind() == reflect.Slice }

// Element is the type of one value.
func (p Param) Element() reflect.Type {
	if p.Repeats() || p.Type.Kind() == reflect.Pointer {
		return p.Type.Elem()
	}
	return p.Type
}

func holds[T any](p Param) bool { return p.Element() == reflect.TypeFor[T]() }

// IsSwitch reports whether the parameter is true or false.
func (p Param) IsSwitch() bool { return holds[bool](p) }

// IsTarget reports whether the parameter names an element.
func (p Param) IsTarget() bool { return holds[locator.Target](p) }

// IsURL reports whether the parameter is an address.
func (p Param) IsURL() bool { return holds[URL](p) }

// IsPath reports whether the parameter names a file or a folder.
func (p Param) IsPath() bool { return holds[ReadPath](p) || holds[ReadTree](p) || holds[WritePath](p) }

// IsPublic reports whether a text given for the parameter may be logged.
func (p Param) IsPublic() bool {
	return p.public || len(p.Choices) > 0 || p.IsPath() || p.IsTarget() || holds[device.Viewport](p) || holds[Duration](p)
}

// Label is how messages and help spell the parameter.
func (p Param) Label() string {
	if p.Positional {
		return p.Value
	}
	return "--" + p.Name
}

// TakesTargets reports whether --in and --nth apply to the command.
func (c *Command) TakesTargets() bool {
	return c.Runs == InSession && slices.ContainsFunc(c.Params(), func(param Param) bool {
		return param.IsTarget() || c.Is(Check) && param.Name == "target"
	})
}

// Usage is the command's name and positional arguments.
func (c *Command) Usage() string {
	if c.Synopsis != "" {
		return c.Name + " " + c.Synopsis
	}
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

func (p Param) missing() error { return fault.New(fault.Usage, "%s is missing: %s", p.Label(), p.Help) }

func (p Param) check(value reflect.Value, given bool) error {
	if p.Required && (!given || p.Repeats() && value.Len() == 0) {
		return p.missing()
	}
	if !given {
		return nil
	}
	if word := value.String(); len(p.Choices) > 0 && !slices.Contains(p.Choices, word) {
		return fault.New(fault.Usage, "%s cannot be %q", p.Label(), word).Suggesting(word, p.Choices)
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
