package catalog

import (
	"context"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

type tabArgs struct {
	ID string `json:"id" arg:"required" help:"the tab, such as t2"`
}

var _ = command.Define(command.Spec{
	Name: "tab", Family: command.Tabs, Traits: command.Core | command.TestTool,
	Record:  command.AsGiven,
	Summary: "Switch to a tab and print its snapshot", Effect: command.Navigate, Examples: []string{`tab t2`},
}, func(ctx context.Context, env command.Env, args tabArgs) (page.Acted, error) {
	return env.Page.SwitchTab(ctx, args.ID)
})

var tabList = command.Define(command.Spec{
	Name: "tab list", Family: command.Tabs, Traits: command.Core | command.TestTool | command.Immediate,
	Record:  command.AsGiven,
	Summary: "List the tabs", Effect: command.Read, Examples: []string{`tab list`},
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (page.Tabs, error) {
	return env.Page.Tabs(ctx)
})

type tabNewArgs struct {
	URL command.URL `json:"url" arg:"optional" help:"the page to open in it"`
}

var _ = command.Define(command.Spec{
	Name: "tab new", Family: command.Tabs, Traits: command.Core | command.TestTool,
	Record:  command.AsGiven,
	Summary: "Open a tab and switch to it", Effect: command.Navigate, Examples: []string{`tab new localhost:3000/help`},
}, func(ctx context.Context, env command.Env, args tabNewArgs) (page.Acted, error) {
	return env.Page.NewTab(ctx, string(args.URL))
})

type tabCloseArgs struct {
	ID string `json:"id" arg:"optional" help:"the tab; by default the current one"`
}

var _ = command.Define(command.Spec{
	Name:     "tab close",
	Family:   command.Tabs,
	Traits:   command.Core | command.TestTool | command.Destructive,
	Record:   command.AsGiven,
	Summary:  "Close a tab and return to the one before",
	Effect:   command.Navigate,
	Examples: []string{`tab close`, `tab close t2`},
}, func(ctx context.Context, env command.Env, args tabCloseArgs) (page.Acted, error) {
	return env.Page.CloseTab(ctx, args.ID)
})

type acceptArgs struct {
	Text *string `json:"text" arg:"optional" help:"the answer to a prompt"`
}

var _ = command.Define(command.Spec{
	Name: "dialog accept", Family: command.Tabs, Traits: command.Core | command.TestTool | command.Immediate,
	Record:  command.AsGiven,
	Summary: "Say yes to the open confirm, prompt or leave-this-page question",
	Effect:  command.Input, Examples: []string{`dialog accept`, `dialog accept 'Plan B'`},
}, func(ctx context.Context, env command.Env, args acceptArgs) (page.Acted, error) {
	return env.Page.AnswerDialog(ctx, page.Answer{Accept: true, Text: args.Text}, env.TakeTurn)
})

var _ = command.Define(command.Spec{
	Name: "dialog dismiss", Family: command.Tabs, Traits: command.Core | command.TestTool | command.Immediate,
	Record:  command.AsGiven,
	Summary: "Say no to it", Effect: command.Input, Examples: []string{`dialog dismiss`},
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (page.Acted, error) {
	return env.Page.AnswerDialog(ctx, page.Answer{}, env.TakeTurn)
})
