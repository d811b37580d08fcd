package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/keyboard"
	"github.com/reins/reins/internal/page/locator"
)

type fillArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"the field"`
	Value  *string        `json:"value" arg:"optional" stdin:"true" help:"its new content; an option for a list; true or false for a checkbox"`
	More   []string       `json:"more" pairs:"target,value" arg:"optional" help:"further pairs of target and value"`
	Secret secretName     `json:"secret" public:"true" help:"give the last target, in place of a value, the password of a login in the vault; also NAME:username and NAME:totp"`
	Submit bool           `json:"submit" help:"then send the last field's form"`
}

// words are targets and values in turn.
func (a fillArgs) words() []string {
	if a.Value == nil {
		return append([]string{string(a.Target)}, a.More...)
	}
	return append([]string{string(a.Target), *a.Value}, a.More...)
}

func (a fillArgs) Validate() error {
	switch unpaired := len(a.words())%2 != 0; {
	case a.Value == nil && (a.Secret == "" || len(a.More) > 0):
		return fault.New(fault.Usage, "VALUE is missing: the field's new content")
	case a.Secret != "" && !unpaired:
		return fault.New(fault.Usage, "with --secret the last target takes no value")
	case a.Secret == "" && unpaired:
		return fault.New(fault.Usage, "%q has no value to go with it", a.More[len(a.More)-1]).
			WithHint("give pairs of target and value, and quote a value that has spaces")
	}
	return nil
}

func (a fillArgs) Access(access *command.Access) {
	access.Secret, _ = a.Secret.split()
	for i := 0; i < len(a.More); i += 2 {
		access.Targets = append(access.Targets, locator.Target(a.More[i]))
	}
}

var _ = command.Define(command.Spec{
	Name:      "fill",
	Family:    command.Forms,
	Traits:    command.Core | command.Common | command.TestTool,
	Record:    &command.Recording{Kind: "field", Types: "value", Sets: true, Split: fieldByField, Reword: asTick},
	Summary:   "Replace what one or more fields hold",
	ForModels: "Set one or more fields: text, dates, sliders, lists, checkboxes, rich text and code editors",
	Details: "It handles text, dates, sliders, colours, lists, checkboxes, rich text and code editors, and fails " +
		"unless each field still holds " +
		"its value once the page has settled. A mask's reformatting is accepted and printed.",
	Effect: command.Input,
	Examples: []string{
		`fill @e1 ada@example.com`, `fill label=Email ada@example.com label=Country Portugal label=Newsletter true --submit`,
		`fill @e5 --stdin`, `fill @e2 --secret shop`,
	},
}, func(ctx context.Context, env command.Env, args fillArgs) (page.Acted, error) {
	var entries []page.Entry
	for pair := range slices.Chunk(args.words(), 2) {
		entry := page.Entry{Target: locator.Target(pair[0])}
		if len(pair) == 2 {
			entry.Value = pair[1]
		} else if err := args.Secret.fetchInto(&entry, env); err != nil {
			return page.Acted{}, err
		}
		entries = append(entries, entry)
	}
	return env.Page.Fill(ctx, entries, args.Submit)
})

// fieldByField records a step for each field. The secret and the submit go with the last.
func fieldByField(fill command.Invocation) (steps []command.Invocation) {
	for pair := range slices.Chunk(slices.Concat(fill.Args["target"], fill.Args["value"], fill.Args["more"]), 2) {
		steps = append(steps, command.Invoke(fill.Command, "target", pair[0]).With("value", pair[1:]...))
	}
	last := &steps[len(steps)-1]
	*last = last.With("secret", fill.Args["secret"]...).With("submit", fill.Args["submit"]...)
	return steps
}

// asTick records a fill of a checkbox as a check or an uncheck.
func asTick(step command.Invocation, role string, _ command.Result) []command.Invocation {
	name, isNamed := strings.CutPrefix(step.Text("target"), "field=")
	verb := map[string]string{"true": "check", "false": "uncheck"}[step.Text("value")]
	if isNamed && verb != "" && !step.Has("submit") && slices.Contains([]string{"checkbox", "radio", "switch"}, role) {
		step = command.Invoke(verb, "target", "checkbox="+name).With("in", step.Args["in"]...)
	}
	return []command.Invocation{step}
}

type typeArgs struct {
	Target locator.Target   `json:"target" arg:"required" help:"the element to start in"`
	Text   string           `json:"text" arg:"required" stdin:"true" help:"what to type"`
	Delay  command.Duration `json:"delay" help:"a pause after each key"`
}

var _ = command.Define(command.Spec{
	Name:    "type",
	Family:  command.Forms,
	Traits:  command.TestTool,
	Record:  &command.Recording{Kind: "field", Types: "text"},
	Summary: "Add text to a field, key by key",
	Details: "It follows the focus from box to box. If the focus stays in one input, it fails unless that has " +
		"taken the text.",
	Effect:   command.Input,
	Examples: []string{`type @e2 4937`},
}, func(ctx context.Context, env command.Env, args typeArgs) (page.Acted, error) {
	delay := args.Delay.Value()
	return env.Page.Type(ctx, args.Target, args.Text, delay)
})

type pressArgs struct {
	Key    string         `json:"key" arg:"required" help:"a key such as Enter, or a chord such as Control+a"`
	Target locator.Target `json:"target" help:"focus this element first"`
}

func (a pressArgs) Validate() error {
	_, err := keyboard.ParseChord(a.Key, 0)
	return err
}

var _ = command.Define(command.Spec{
	Name: "press", Family: command.Forms, Traits: command.Core | command.Common | command.TestTool,
	Record:  &command.Recording{Kind: "control", Types: "key", Presses: true},
	Summary: "Press a key or a chord", Effect: command.Input,
	Examples: []string{`press Enter`, `press Control+a`, `press ArrowDown --target @e4`},
}, func(ctx context.Context, env command.Env, args pressArgs) (page.Acted, error) {
	return env.Page.Press(ctx, args.Key, args.Target)
})

var _ = command.Define(command.Spec{
	Name: "focus", Family: command.Forms, Traits: command.Harmless,
	Record:  &command.Recording{Kind: "control"},
	Summary: "Give an element the keyboard", Effect: command.Input, Examples: []string{`focus @e1`},
}, func(ctx context.Context, env command.Env, args targetArgs) (page.Acted, error) {
	return env.Page.Focus(ctx, args.Target)
})

var _ = command.Define(command.Spec{
	Name: "check", Family: command.Forms, Traits: command.TestTool,
	Record:  &command.Recording{Kind: "checkbox", Sets: true},
	Summary: "Tick a checkbox, radio button or switch", Effect: command.Input,
	Examples: []string{`check @e4`, `check 'checkbox "Remember me"'`},
}, func(ctx context.Context, env command.Env, args targetArgs) (page.Acted, error) {
	return env.Page.SetChecked(ctx, args.Target, true)
})

var _ = command.Define(command.Spec{
	Name: "uncheck", Family: command.Forms, Traits: command.TestTool,
	Record:  &command.Recording{Kind: "checkbox", Sets: true},
	Summary: "Clear a checkbox or switch", Effect: command.Input, Examples: []string{`uncheck @e4`},
}, func(ctx context.Context, env command.Env, args targetArgs) (page.Acted, error) {
	return env.Page.SetChecked(ctx, args.Target, false)
})

type selectArgs struct {
	Target  locator.Target `json:"target" arg:"required" help:"the list"`
	Options []string       `json:"options" arg:"optional" help:"labels or values, or the path through submenus; a label beats a value"`
	Text    string         `json:"text" help:"select these words in the target, in place of an option"`
}

func (a selectArgs) Validate() error {
	if (len(a.Options) == 0) == (strings.TrimSpace(a.Text) == "") {
		return fault.New(fault.Usage, "select takes OPTIONS or --text, and one of them")
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name: "select", Family: command.Forms, Traits: command.Core | command.Common | command.TestTool,
	ForModels: "Choose from any dropdown, autocomplete or menu. It opens, searches and scrolls the list itself",
	Record:    &command.Recording{Kind: "list", Sets: true},
	Summary:   "Choose from a list",
	Details: "A scripted list or menu is opened, searched or scrolled if need be, and its option clicked. A list of " +
		"several is set to what is named, and '' empties it. A field with chips only gets more.",
	Effect: command.Input,
	Examples: []string{`select @e6 Large`, `select label=Extras Olives Capers`, `select @e9 Share 'By mail'`,
		`select @e2 --text seventeen`},
}, func(ctx context.Context, env command.Env, args selectArgs) (page.Acted, error) {
	if args.Text != "" {
		return env.Page.SelectText(ctx, args.Target, args.Text)
	}
	return env.Page.Select(ctx, args.Target, args.Options)
})

type uploadArgs struct {
	Target locator.Target     `json:"target" arg:"required" help:"a file input, or a button that opens the chooser"`
	Files  []command.ReadTree `json:"files" arg:"required" help:"the files, or one folder for an input that takes folders"`
}

var _ = command.Define(command.Spec{
	Name: "upload", Family: command.Forms, Traits: command.Core | command.Apart | command.TestTool,
	Record:  &command.Recording{Kind: "file"},
	Summary: "Attach files", Effect: command.Upload, Examples: []string{`upload @e8 photo.png`},
}, func(ctx context.Context, env command.Env, args uploadArgs) (page.Acted, error) {
	paths := make([]string, len(args.Files))
	for i, file := range args.Files {
		paths[i] = string(file)
	}
	return env.Page.Upload(ctx, args.Target, paths)
})
