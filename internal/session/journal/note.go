package journal

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// SortOfTargets lists the commands that are recorded, with the sort of element that their sentences look for.
// Any other is left out, because its arguments, like a script, might hold a secret.
func SortOfTargets(name string) (sort string, recorded bool) {
	switch name {
	case "click", "dblclick", "hover", "download", "press", "focus":
		return "control", true
	case "fill", "type":
		return "field", true
	case "select":
		return "list", true
	case "check", "uncheck":
		return "checkbox", true
	case "upload":
		return "file", true
	case "drag", "scroll", "scrollintoview":
		return "named", true
	case "open", "back", "forward", "reload", "wait", "set viewport", "auth login":
		return "", true
	}
	family, _, _ := strings.Cut(name, " ")
	return "", slices.Contains([]string{"expect", "tab", "dialog", "mouse", "keyboard"}, family)
}

// note is a command that is running.
type note struct {
	Entry
	env command.Env
	// targets names the arguments that are elements.
	targets  []string
	wordings *page.Wordings
	focus    page.Wording
	// address is where the command began, if it types.
	address string
}

func begin(ctx context.Context, env command.Env, declared *command.Command, request command.Request, sort string) *note {
	n := &note{Entry: Entry{Command: declared.Name, Args: map[string]any{}}, env: env}
	decoder := json.NewDecoder(bytes.NewReader(request.Args))
	decoder.UseNumber()
	_ = decoder.Decode(&n.Args) // The pipeline has checked them, and there may be none.
	n.simplify()
	var asked []locator.Target
	for _, param := range declared.Params() {
		if value := n.Args[param.Name]; value == nil || value == false || value == "" && !param.Required {
			delete(n.Args, param.Name)
			continue
		}
		if param.Positional {
			n.Positional = append(n.Positional, param.Name)
		}
		switch kind := param.Element(); {
		case param.IsPath():
			n.Paths = append(n.Paths, param.Name)
		case kind == reflect.TypeFor[locator.Target](), param.Name == "target" && (n.Command != "expect text_contains" || n.Text("value") != ""):
			n.targets, asked = append(n.targets, param.Name), append(asked, locator.Target(n.Text(param.Name)))
		}
	}
	for pair := range slices.Chunk(n.Values("more"), 2) {
		asked = append(asked, locator.Target(pair[0]))
	}
	if sort != "" {
		n.wordings = env.Page.NoteWordings(sort, asked)
	}
	if n.typed() != "" {
		if n.address = env.Page.LastURL(); len(n.targets) == 0 {
			n.focus = env.Page.WordFocus(ctx)
		}
	}
	return n
}

// simplify spells a command as its sentence does.
func (n *note) simplify() {
	switch n.Command {
	case "wait":
		if text := n.Text("text"); text != "" {
			n.Args["target"], n.Args["text"] = string(locator.TextTarget(text)), nil
		}
	case "scroll":
		var how []string
		for _, word := range n.Values("how") {
			if strings.Trim(word, "0123456789px") == "" || slices.Contains([]string{"up", "down", "left", "right", "top", "bottom"}, strings.ToLower(word)) {
				how = append(how, word)
			} else {
				n.Args["target"] = word
			}
		}
		if n.Args["how"] = how; len(how) == 0 {
			n.Args["how"] = []string{"down"}
		}
	case "expect screenshot_diff":
		n.Args["update-baselines"], n.Args["diff"] = nil, nil
	}
}

// typed names the argument that goes into a field, if there is one.
func (n *note) typed() string {
	key := strings.TrimPrefix(strings.ToLower(n.Text("key")), "shift+")
	switch {
	case n.Command == "fill":
		return "value"
	case n.Command == "type", n.Command == "keyboard type", n.Command == "keyboard inserttext":
		return "text"
	case utf8.RuneCountInString(key) == 1:
		return "key"
	}
	return ""
}

// entries is what to record once the command has ended.
func (n *note) entries(ctx context.Context, result command.Result, failure error) []Entry {
	if n.Command == "fill" {
		return n.fills(ctx, failure)
	} else if failure != nil {
		return nil
	}
	// As a step of its own, the address can follow a suite's base.
	if login, ok := result.(page.LoggedIn); ok && login.Opened != "" {
		n.Args = map[string]any{"name": n.Args["name"], "no-navigate": true}
		return append([]Entry{opening(login.Opened)}, n.worded(ctx)...)
	}
	return n.worded(ctx)
}

func opening(address string) Entry {
	return Entry{Command: "open", Args: map[string]any{"url": withoutPassword(Escape(address))}, Positional: []string{"url"}}
}

// fills gives each field a step. Those before a field that failed were filled, and stay so.
func (n *note) fills(ctx context.Context, failure error) (entries []Entry) {
	pairs := slices.Collect(slices.Chunk(append([]string{n.Text("target"), n.Text("value")}, n.Values("more")...), 2))
	last := len(pairs) - 1
	if failure != nil && !n.onlySubmitFailed(len(pairs), fault.From(failure)) {
		pairs = pairs[:min(max(len(n.wordings.Reached)-1, 0), len(pairs))]
	}
	for i, pair := range pairs {
		one := *n
		pair = append(slices.Clip(pair), "")
		one.Args, one.Positional = map[string]any{"target": pair[0], "value": pair[1]}, []string{"target", "value"}
		if i == last && n.Text("secret") != "" {
			one.Args = map[string]any{"target": pair[0], "secret": n.Text("secret")}
		}
		submits := failure == nil && i == len(pairs)-1 && n.Args["submit"] == true
		if submits {
			one.Args["submit"] = true
		}
		worded := one.worded(ctx)
		name, isNamed := strings.CutPrefix(worded[0].Text("target"), "field=")
		role, verb := n.wordings.Of[locator.Target(pair[0])].Role, map[string]string{"true": "check", "false": "uncheck"}[pair[1]]
		if isNamed && !submits && verb != "" && (role == "checkbox" || role == "radio" || role == "switch") {
			worded[0].Command, worded[0].Args = verb, map[string]any{"target": "checkbox=" + name}
		}
		entries = append(entries, worded...)
	}
	return entries
}

func (n *note) onlySubmitFailed(fields int, failure *fault.Error) bool {
	isAboutValue := failure.Code == fault.NotFound || failure.Code == fault.Rejected && !strings.HasPrefix(failure.Message, notSubmitted)
	return n.Args["submit"] == true && len(n.wordings.Reached) == fields && n.wordings.LastTook && !isAboutValue
}

// worded puts words in the place of targets, and a variable in the place of a password.
func (n *note) worded(ctx context.Context) []Entry {
	entry, field := n.Entry, n.focus
	for i, name := range n.targets {
		if field = n.wordingOf(ctx, locator.Target(entry.Text(name))); field.Target == "" {
			return unsaved(n.Command, "`%s` was used on %s, and no name or selector meant that alone", n.Command,
				strings.TrimSpace(cmp.Or(field.Role, "an element")+" "+display.Quote(display.Shorten(field.Name, 80))))
		}
		if i > 0 && field.In != entry.In {
			return unsaved(n.Command, "the two ends of a `%s` could be named only within different parts of the page", n.Command)
		}
		entry.Args[name], entry.In = string(field.Target), field.In
	}
	for name := range entry.Args {
		entry.Rewrite(name, Escape)
	}
	entry.In = locator.Target(Escape(string(entry.In)))
	entry.Rewrite("url", withoutPassword)
	switch typed := n.typed(); {
	case typed == "" || entry.Text(typed) == "":
	case typed == "key" && !field.Public:
		return unsaved(n.Command, "a password was typed with `%s`, which `fill` could have done", n.Command)
	case typed == "text" && strings.Contains(entry.Text(typed), "\t"):
		return unsaved(n.Command, "a text with a tab was typed, which may have run into a password field")
	case !field.Public:
		entry.password = entry.Text(typed)
		entry.Args[typed], entry.PasswordOn = variableFor(field.Name), cmp.Or(pathOf(n.address), "/")
	}
	return []Entry{entry}
}

func (n *note) wordingOf(ctx context.Context, target locator.Target) page.Wording {
	isTime := target[0] >= '0' && target[0] <= '9'
	switch {
	case n.wordings != nil:
		return n.wordings.Of[target]
	case n.Command == "wait" && (isTime || n.Args["load"] == true):
		return page.Wording{Target: target}
	case n.Command != "wait":
		target = locator.OrName(string(target))
	}
	return n.env.Page.WordSeen(ctx, target, n.Args["gone"] == true || n.Command == "expect element_not_visible")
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

func pathOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		if route, _, _ := strings.Cut(strings.TrimPrefix(parsed.EscapedFragment(), "!"), "?"); strings.HasPrefix(route, "/") {
			return route
		}
		return cmp.Or(parsed.EscapedPath(), "/")
	}
	return ""
}
