package command

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/page/locator"
)

// Access is what one call would do and touch, which is all that a policy needs to know of it.
type Access struct {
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

// AccessOverrider lets a command state which hosts and files it touches when its argument types cannot.
type AccessOverrider interface{ Access(access *Access) }

// Access reads a call's arguments without checking them, since a check would tell which files exist.
func (c *Command) Access(encoded json.RawMessage) Access {
	args := reflect.New(c.arguments)
	_ = json.Unmarshal(encoded, args.Interface()) // Decode reports what is wrong.
	access := Access{Effects: []Effect{c.Effect}}
	for _, param := range c.Params() {
		for _, value := range valuesOf(args.Elem().FieldByIndex(param.field)) {
			if value.IsZero() {
				continue
			}
			switch typed := value.Interface().(type) {
			case URL:
				if param.Positional {
					access.GoTo(typed)
				}
			case ReadPath:
				access.Reads = append(access.Reads, string(typed))
			case ReadTree:
				// A link in the folder may lead elsewhere, so each file is judged too.
				within, _ := files.Within(string(typed)) // Decode reports what is wrong.
				access.Reads = append(append(access.Reads, string(typed)), within...)
			case WritePath:
				access.Writes = append(access.Writes, string(typed))
			case locator.Target:
				access.Targets = append(access.Targets, typed)
			}
		}
	}
	if overrider, ok := args.Interface().(AccessOverrider); ok {
		overrider.Access(&access)
	}
	return access
}

// Add adds an effect.
func (r *Access) Add(effect Effect) {
	if !slices.Contains(r.Effects, effect) {
		r.Effects = append(r.Effects, effect)
	}
}

// GoTo adds a destination.
func (r *Access) GoTo(address URL) {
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

// OnlyReads is true if no call of the command can change a page or a file.
func (c *Command) OnlyReads() bool {
	_, overridesAccess := reflect.New(c.arguments).Interface().(AccessOverrider)
	return c.Effect == Read && !overridesAccess && !slices.ContainsFunc(c.Params(), func(param Param) bool {
		return holds[WritePath](param) || param.IsURL() || param.Name == "clear"
	})
}
