package qa

import (
	"bufio"
	"context"
	"fmt"
	"maps"
	"os"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/qa/record"
	"github.com/reins/reins/internal/session/host"
)

type recordArgs struct {
	URL  command.URL `json:"url" arg:"required" help:"the first page"`
	File string      `json:"file" arg:"optional" default:"qa/recorded.yaml" help:"the suite, which is made if need be"`
	Name string      `json:"name" default:"recorded" help:"the case's name"`
}

var _ = command.Define(command.Spec{
	Name: "qa record", Family: command.Testing, Runs: command.AtTerminal,
	Summary: "Open a window, and save what you do in it as a case",
	Details: "Alt-click a text or a field to check it, or type a sentence that checks into the terminal. Close the " +
		"window, type done or press Ctrl-C to save.",
	Examples: []string{`qa record localhost:3000 qa/checkout.yaml --name buy-a-tea`},
}, func(ctx context.Context, h *host.Host, args recordArgs) (saved record.Saved, err error) {
	// A name that is taken is refused now, and not after the work.
	if err := record.CanSave(args.File, args.Name); err != nil {
		return saved, err
	}
	headed := *h
	headed.Settings = maps.Clone(h.Settings)
	headed.Settings["headed"] = "true"
	session, err := headed.StartOwn(ctx)
	if err != nil {
		return saved, err
	}
	defer session.Close()
	person := record.Person{
		Session: session, Caller: command.Caller{Options: h.Options, Folder: h.Root, Shell: true},
		Say: func(line string) { fmt.Fprintln(h.Err, line) },
	}
	if err := session.Do(ctx, command.Request{Command: "open", Options: h.Options}.With("url",
		args.URL)).Err(); err != nil {
		return saved, err
	}
	lines := make(chan string)
	go func() {
		for typed := bufio.NewScanner(os.Stdin); typed.Scan(); {
			lines <- typed.Text()
		}
	}()
	person.Say("recording; Alt-click or type a sentence to add a check, and close the window to save")
	steps := person.Follow(ctx, string(args.URL), lines)
	return record.Save(context.WithoutCancel(ctx), args.File, args.Name, steps)
})
