package journal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/inspect/naming"
)

// Entry is one step that a session took. In its words, ${NAME} is a variable and $${ is the two characters.
type Entry struct {
	command.Invocation
	// PasswordOn is the path of the page, if the step gave a password.
	PasswordOn string `json:"password_on,omitempty"`
	// PasswordID is the same for the steps that gave the same password.
	PasswordID int `json:"password_id,omitempty"`
	// Stopped is true if it tried to send a form, and the browser's validation said no.
	Stopped bool `json:"stopped,omitempty"`
	// Weak is true if its target has no name of its own, and goes by its row, its neighbour or a selector.
	Weak bool `json:"weak,omitempty"`
	// Unsaved says why the step cannot be replayed, if it cannot.
	Unsaved string `json:"unsaved,omitempty"`

	// password is what was typed, until the journal has numbered it.
	password string
}

// Step is the entry as a step of a suite.
func (e Entry) Step() string { return sentence.Step(e.Invocation) }

// IsCheck reports whether the step judges the page.
func (e Entry) IsCheck() bool { return e.Declared().Is(command.Check) }

// Opens reports whether the step is one that a case can begin with.
func (e Entry) Opens() bool { return e.Command == Opening("").Command }

// Typed names the argument that goes into a field, if there is one.
func (e Entry) Typed() string { return e.recording().Types }

func (e Entry) recording() *command.Recording { return e.Declared().Record }

// Opening is the step that goes to an address.
func Opening(address string) command.Invocation { return command.Invoke("open", "url", address) }

// ByPerson is a step that a person took on an element, if any, of the page at an address.
func ByPerson(step command.Invocation, on naming.Locator, address string) Entry {
	if on.Target == "" {
		return Entry{Invocation: escaped(step)}
	} else if step = step.With("target", string(on.Target)); on.In != "" {
		step = step.With("in", string(on.In))
	}
	entry := Entry{Invocation: escaped(step), Weak: on.Weak}
	if !on.Public && entry.replacesText() {
		entry.Invocation, entry.PasswordOn = entry.With(entry.Typed(), variableFor(on.Name)), cmp.Or(PathOf(address), "/")
	}
	return entry
}

// escaped keeps a step's words from being read as variables, and takes the password out of an address.
func escaped(step command.Invocation) command.Invocation {
	return step.Map(func(name, word string) string {
		if word = command.Escape(word); name == "url" {
			return withoutPassword(word)
		}
		return word
	})
}

// withoutPassword takes it out of an address such as http://user:password@host.
func withoutPassword(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	authority := rest[:strings.IndexAny(rest+"/", "/?#")]
	at := strings.LastIndex(authority, "@")
	if user, _, has := strings.Cut(authority[:max(at, 0)], ":"); has {
		return scheme + "://" + user + ":" + variableFor("URL password") + rest[at:]
	}
	return address
}

// variableFor names a password's variable after its field.
func variableFor(field string) string {
	words := strings.FieldsFunc(strings.ToUpper(field),
		func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
	if len(words) == 0 || words[0][0] <= '9' {
		words = slices.Insert(words, 0, "PASSWORD")
	}
	return "${" + strings.Join(words[:min(len(words), 5)], "_") + "}"
}
