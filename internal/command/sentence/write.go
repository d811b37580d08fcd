package sentence

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page/locator"
)

// templates are the ways to write each command. {a} is an argument in quotes, [a] one without, and <a> an element.
func templates(name string) []string {
	return map[string][]string{
		"open": {"Go to [url]", "Go to {url}"}, "back": {"Go back"}, "forward": {"Go forward"}, "reload": {"Reload the page"},
		"click": {"Click <target>", "Right-click <target>"}, "dblclick": {"Double-click <target>"},
		"hover":         {"Hover over <target>"},
		"fill":          {"Clear <target>", "Fill <target> with {value}", "Fill <target> with {value} and submit"},
		"type":          {"Type {text} into <target> key by key"},
		"keyboard type": {"Type {text}"},
		"select":        {"Select {options} from <target>"},
		"check":         {"Check <target>"}, "uncheck": {"Uncheck <target>"},
		"press":  {"Press [key]", "Press [key] in <target>"},
		"upload": {"Upload {files} to <target>"},
		"drag":   {"Drag <source> to <destination>", "Drag <source> by [by]"},
		"scroll": {"Scroll [how]", "Scroll to the [how]"}, "scrollintoview": {"Scroll to <target>"},
		"wait": {"Wait [target]", "Wait for <target>", "Wait for <target> to disappear", "Wait for the URL to " +
			"contain {url}", "Wait for the page to load"},
		"dialog accept": {"Accept the dialog", "Accept the dialog with {text}"}, "dialog dismiss": {"Dismiss the dialog"},
		"tab": {"Switch to tab [id]"}, "tab close": {"Close the tab"},
		"expect element_visible":     {"Should see <target>", "<target> is visible"},
		"expect element_not_visible": {"Should not see <target>", "<target> is not visible"},
		"expect text_contains":       {"Should see {target}", "<target> should contain {value}"},
		"expect url_matches":         {"Should be on [pattern]", "The URL should match {pattern}"},
		"expect text_equals":         {"<target> should be {value}", "<target> should not be {value}"},
		"expect value_equals":        {"<target> should have the value {value}"},
		"expect state":               {"<target> should be [value]", "<target> should not be [value]"},
		"expect field_error":         {"<target> should show the error {value}"},
		"expect title":               {"The title should be {value}", "The title should contain {value}"},
		"expect rows": {
			"<target> should have [value] rows", "Every row in <target> should contain {value}",
			"<target> should contain exactly {value}", "<target> should list {value}",
		},
		"expect download": {"A file named {target} should be downloaded", "The download {target} should contain {value}"},
		"clock set":       {"Set the clock to {time}"}, "clock fix": {"Fix the clock at {time}"},
		"clock advance": {"Advance the clock by [by]"}, "clock reset": {"Reset the clock"},
		"expect no_console_errors": {"No console errors"}, "expect no_network_failures": {"No network failures"},
	}[name]
}

// Write says a step as a sentence, if there is one that Parse reads as exactly that step.
func Write(step command.Invocation) (string, bool) {
	for _, template := range templates(step.Command) {
		for _, style := range []writing{{`""`, false}, {`""`, true}, {`''`, false}, {`''`, true}, {"``", false}, {"``", true}} {
			text := style.sentence(template, step)
			if read, err := Parse(text); err == nil && len(read) == 1 && read[0].Equal(step) {
				return text, true
			}
		}
	}
	return "", false
}

// Step says an invocation as a step of a suite: a sentence if it has one, or else `run:` and a command line.
func Step(invocation command.Invocation) string {
	if text, ok := Write(invocation); ok {
		return text
	}
	return "run: " + invocation.CommandLine()
}

type writing struct {
	quotes    string
	withNouns bool
}

func (w writing) sentence(template string, step command.Invocation) string {
	words := strings.Fields(template)
	for i, word := range words {
		if !strings.ContainsAny(word[:1], "{[<") {
			continue
		}
		values, separator := slices.Clone(step.Args[word[1:len(word)-1]]), " "
		for j, value := range values {
			switch word[0] {
			case '{':
				values[j], separator = w.quote(value), " and "
			case '<':
				values[j] = w.element(locator.Target(value), w.withNouns)
			}
		}
		words[i] = strings.Join(values, separator)
	}
	if scope := w.element(locator.Target(step.Text("in")), true); strings.HasPrefix(scope, "the ") {
		words = append(words, "in", scope)
	} else if scope != "" {
		words = append(words, "within", scope)
	}
	return strings.Join(words, " ")
}

func (w writing) quote(text string) string { return w.quotes[:1] + text + w.quotes[1:] }

func (w writing) element(target locator.Target, withNoun bool) string {
	kind, name, _ := strings.Cut(string(target), "=")
	name = strings.TrimPrefix(name, "\u200b")
	switch query, _ := target.Parse(); {
	case query.Outer != nil && query.Outer.Kind == "beside":
		_, inner, _ := strings.Cut(string(target), " >> ")
		return w.element(locator.Target(inner), withNoun) + " next to " + w.quote(query.Outer.Text)
	case query.Outer != nil:
	case query.Position > 0:
		_, inner, _ := strings.Cut(string(target), ":")
		return "the " + ordinal(query.Position) + " " + strings.TrimPrefix(w.element(locator.Target(inner), true), "the ")
	case kind == "any":
		return "the " + name
	case target == locator.AnyDialog:
		return "the dialog"
	case !withNoun && (locator.IsNamedKind(kind) || kind == "text"):
		return w.quote(name)
	case locator.IsNamedKind(kind) || kind == "text":
		return "the " + w.quote(name) + " " + kind
	}
	return string(target)
}

func ordinal(number int) string {
	suffix := map[int]string{1: "st", 2: "nd", 3: "rd"}[number%10]
	if suffix == "" || number%100/10 == 1 {
		suffix = "th"
	}
	return strconv.Itoa(number) + suffix
}
