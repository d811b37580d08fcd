package command

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
)

// Answer is a person's word on a command that the policy holds. It is no command of the
// catalog, so no batch, tool or route can give it.
type Answer struct {
	ID   string `json:"id"`
	Step Step   `json:"step"`
	// Shown is what the person approved. The command runs only if that still describes it.
	Shown string `json:"shown,omitempty"`
}

// Step is what an Answer asks for.
type Step string

// The steps.
const (
	Show    Step = "show"
	Approve Step = "approve"
	Refuse  Step = "refuse"
)

// Shown is the reply to Show and Refuse.
type Shown struct {
	Shown string `json:"shown"`
}

// Text is the description.
func (s Shown) Text() string { return s.Shown }

// NotHeld is the error for an unknown id.
func NotHeld(id string) error {
	return fault.New(fault.NotFound, "no command waits as %s", display.Quote(display.Shorten(id, 40))).WithHint("it may have run already, or its session has ended")
}

// Spell writes a request whole, as a command line for a person to read.
func (c *Command) Spell(request Request) string {
	var args map[string]json.RawMessage
	_ = json.Unmarshal(request.Args, &args) // It has been decoded before.
	words := []string{c.Name}
	add := func(flag string, value any) {
		text := fmt.Sprint(value)
		if quoted := display.Quote(text); text == "" || quoted != `"`+text+`"` || strings.ContainsAny(text, " '") || text[0] == '-' {
			text = quoted
		}
		words = append(words, flag+text)
	}
	for _, param := range c.Params() {
		value := reflect.New(param.Type)
		if json.Unmarshal(args[param.Name], value.Interface()) != nil {
			continue
		}
		for _, each := range valuesOf(value.Elem()) {
			switch {
			case len(param.Variables) > 0:
				words = append(words, "(with $"+param.Variables[0]+")")
			case param.Positional:
				add("", plain(each))
			case each.Kind() == reflect.Bool && each.Bool():
				words = append(words, param.Label())
			default:
				add(param.Label()+"=", plain(each))
			}
		}
	}
	if request.Options.In != "" {
		add("--in=", string(request.Options.In))
	}
	if request.Options.Nth > 0 {
		add("--nth=", request.Options.Nth)
	}
	return strings.Join(words, " ")
}

// plain drops a string's own type, whose String method may shorten it.
func plain(value reflect.Value) any {
	if value.Kind() == reflect.String {
		return value.String()
	}
	return value.Interface()
}
