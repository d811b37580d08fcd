package journal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/page/locator"
)

// Entry is one step that a session took. In its texts, ${NAME} is a variable and $${ is the two characters.
type Entry struct {
	Command string `json:"command"`
	// Args holds texts, lists of texts and switches.
	Args map[string]any `json:"args"`
	In   locator.Target `json:"in,omitempty"`
	// Positional lists the arguments that are no flags, in order, and Paths those that name files.
	Positional []string `json:"positional,omitempty"`
	Paths      []string `json:"paths,omitempty"`
	// PasswordOn is the path of the page, if the step gave a password.
	PasswordOn string `json:"password_on,omitempty"`
	// PasswordID is the same for the steps that gave the same password.
	PasswordID int `json:"password_id,omitempty"`
	// Stopped tells that it tried to send a form, and the browser's validation said no.
	Stopped bool `json:"stopped,omitempty"`
	// Unsaved says why the step cannot be replayed, if it cannot.
	Unsaved string `json:"unsaved,omitempty"`

	// password is what was typed, until the journal has numbered it.
	password string
}

// Values returns an argument as a list.
func (e Entry) Values(name string) []string {
	switch value := e.Args[name].(type) {
	case nil:
		return nil
	case []string:
		return slices.Clone(value)
	case []any:
		values := make([]string, len(value))
		for i, each := range value {
			values[i] = fmt.Sprint(each)
		}
		return values
	default:
		return []string{fmt.Sprint(value)}
	}
}

// Text returns an argument that has one value.
func (e Entry) Text(name string) string { return strings.Join(e.Values(name), " ") }

// Rewrite changes each text of an argument.
func (e Entry) Rewrite(name string, change func(string) string) {
	values := e.Values(name)
	for i := range values {
		values[i] = change(values[i])
	}
	switch e.Args[name].(type) {
	case nil, bool:
	case []string, []any:
		e.Args[name] = values
	default:
		e.Args[name] = values[0]
	}
}

// Step is the entry as a sentence, or else as `run: ` and a command line.
func (e Entry) Step() string {
	e.Args = maps.Clone(e.Args)
	for name := range e.Args {
		e.Rewrite(name, func(text string) string { return text })
	}
	if text, ok := sentence.Write(sentence.Step{Command: e.Command, Args: e.Args, In: e.In}); ok {
		return text
	}
	var positional, flags []string
	for _, name := range e.Positional {
		positional = append(positional, e.Values(name)...)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Args)) {
		for _, value := range e.Values(name) {
			if e.Args[name] == true {
				flags = append(flags, "--"+name)
			} else if !slices.Contains(e.Positional, name) {
				flags = append(flags, "--"+name, value)
			}
		}
	}
	if e.In != "" {
		flags = append(flags, "--in", string(e.In))
	}
	words := slices.Concat(positional, flags)
	if slices.ContainsFunc(positional, func(word string) bool { return strings.HasPrefix(word, "-") }) {
		words = slices.Concat(flags, []string{"--"}, positional)
	}
	return strings.TrimSpace("run: " + e.Command + " " + shellquote.Join(words...))
}

// Escape keeps a text from being read as a variable.
func Escape(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// variableFor names a password's variable after its field.
func variableFor(field string) string {
	words := strings.FieldsFunc(strings.ToUpper(field), func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
	if len(words) == 0 || words[0][0] <= '9' {
		words = slices.Insert(words, 0, "PASSWORD")
	}
	return "${" + strings.Join(words[:min(len(words), 5)], "_") + "}"
}
