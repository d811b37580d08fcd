package catalog

import (
	"context"
	"unicode/utf8"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

type clipboardReadArgs struct {
	All bool `json:"all" help:"print the whole text, however long"`
}

var _ = command.Define(command.Spec{
	Name: "clipboard read", Family: command.SignIns,
	Summary:  "Print the clipboard's text",
	Details:  "A headless browser has a clipboard of its own; a headed one shares the desktop's.",
	Effect:   command.Storage,
	Examples: []string{`clipboard read`},
}, func(ctx context.Context, env command.Env, args clipboardReadArgs) (Value, error) {
	text, err := env.Page.ReadClipboard(ctx)
	return textValue(env.Page.Secrets().Hide(text), budgetOf(env, args.All), display.Printable), err
})

type clipboardWriteArgs struct {
	Text string `json:"text" arg:"required" stdin:"true" help:"the text"`
}

var _ = command.Define(command.Spec{
	Name: "clipboard write", Family: command.SignIns,
	Summary: "Put a text on the clipboard", Effect: command.Input, Examples: []string{`clipboard write 'Hello, world'`},
}, func(ctx context.Context, env command.Env, args clipboardWriteArgs) (Changed, error) {
	length := utf8.RuneCountInString(args.Text)
	return Changed{
		length,
		"put " + display.Count(length, "character") + " on the clipboard",
	}, env.Page.WriteClipboard(ctx, args.Text)
})

type clipboardKeyArgs struct {
	Target locator.Target `json:"target" arg:"optional" help:"focus this element first"`
}

func clipboardKey(verb, letter, summary string) *command.Command {
	return command.Define(command.Spec{
		Name:     "clipboard " + verb,
		Family:   command.SignIns,
		Summary:  summary + ", by the keyboard's shortcut",
		Effect:   command.Input,
		Examples: []string{"clipboard " + verb},
	}, func(ctx context.Context, env command.Env, args clipboardKeyArgs) (page.Acted, error) {
		return env.Page.Shortcut(ctx, letter, args.Target)
	})
}

var _ = []*command.Command{clipboardKey("copy", "c", "Copy the selection"), clipboardKey("paste", "v", "Paste")}
