package command

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/page/locator"
)

// Reach is what one call would do and touch, which is all that a policy needs to know of it.
type Reach struct {
	Effects []Effect
	// Destinations are the addresses that it goes to.
	Destinations  []URL
	Reads, Writes []string
	Targets       []locator.Target
	// Baseline is the one among the writes that --update-baselines asks for.
	Baseline string
	// Login names a login whose saved page is a destination, which only the session's vault knows.
	Login string
	// Secret names the login in the vault that it uses.
	Secret string
}

// Reacher is a command's arguments that reach further, or less far, than their types tell.
type Reacher interface{ Reach(reach *Reach) }

// Reach reads a call's arguments without checking them, since a check would tell which files exist.
func (c *Command) Reach(encoded json.RawMessage) Reach {
	args := reflect.New(c.arguments)
	_ = json.Unmarshal(encoded, args.Interface()) // Decode reports what is wrong.
	reach := Reach{Effects: []Effect{c.Effect}}
	for _, param := range c.Params() {
		for _, value := range valuesOf(args.Elem().FieldByIndex(param.field)) {
			if value.IsZero() {
				continue
			}
			switch typed := value.Interface().(type) {
			case URL:
				if param.Positional {
					reach.GoTo(typed)
				}
			case ReadPath:
				reach.Reads = append(reach.Reads, string(typed))
			case ReadTree:
				// A link in the folder may lead elsewhere, so each file is judged too.
				within, _ := files.Within(string(typed)) // Decode reports what is wrong.
				reach.Reads = append(append(reach.Reads, string(typed)), within...)
			case WritePath:
				reach.Writes = append(reach.Writes, string(typed))
			case locator.Target:
				reach.Targets = append(reach.Targets, typed)
			}
		}
	}
	if reacher, ok := args.Interface().(Reacher); ok {
		reacher.Reach(&reach)
	}
	return reach
}

// Add adds an effect.
func (r *Reach) Add(effect Effect) {
	if !slices.Contains(r.Effects, effect) {
		r.Effects = append(r.Effects, effect)
	}
}

// GoTo adds a destination.
func (r *Reach) GoTo(address URL) {
	r.Destinations = append(r.Destinations, address)
	// Such an address carries its own page, and so the caller's own script.
	if r.Add(Navigate); strings.HasPrefix(strings.ToLower(string(address)), "data:") {
		r.Add(Script)
	}
}

// valuesOf gives the values in a field, be it a list, a pointer or neither.
func valuesOf(field reflect.Value) (values []reflect.Value) {
	switch {
	case field.Kind() == reflect.Slice:
		for i := range field.Len() {
			values = append(values, field.Index(i))
		}
	case field.Kind() != reflect.Pointer:
		values = append(values, field)
	case !field.IsNil():
		values = append(values, field.Elem())
	}
	return values
}

// OnlyReads tells that no call of the command can change a page or a file.
func (c *Command) OnlyReads() bool {
	_, reachesFurther := reflect.New(c.arguments).Interface().(Reacher)
	return c.Effect == Read && !reachesFurther && !slices.ContainsFunc(c.Params(), func(param Param) bool {
		return holds[WritePath](param) || param.IsURL() || param.Name == "clear"
	})
}
