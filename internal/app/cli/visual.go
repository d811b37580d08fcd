package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/app/server"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/qa"
	"github.com/reins/reins/internal/qa/visual"
	"github.com/reins/reins/internal/session"
)

func (a *app) visualHost(box *tools.Box, caller server.Caller) *visual.Host {
	if caller.Key.Name != "" {
		a = a.withoutKeptSignIn()
	}
	host := &visual.Host{
		Store: visual.Store{Root: a.folder}, Box: box, By: caller.Key.Name, Server: cmp.Or(caller.Server, "http://"+usualAddress),
		Link: caller.Link, Linked: caller.Linked, Prepare: a.prepareQA,
		Variables: strings.Fields(strings.ReplaceAll(a.settings.Text("pass-env"), ",", " ")),
		Model:     func(name string) (*agent.Agent, error) { return healingModel(name).agent() },
		Progress:  func(cases int) qa.Progress { return liveOnly{a.consoleOn(a.Err, cases)} },
		RefuseRead: func(path string) string {
			guarded := session.Config{SignIn: session.SignIn{Vault: ownVault()}}
			if err := a.guard(&guarded); err != nil {
				return err.Error()
			}
			return guarded.Guards.RefusePath(path, false)
		},
	}
	if host.By == "" && box != nil {
		host.By = userName()
	}
	return host
}

// liveOnly shows progress at a terminal, and nothing in a pipe.
type liveOnly struct{ *qa.Console }

func (l liveOnly) Ended(finding qa.Finding) {
	if l.Columns > 0 {
		l.Console.Ended(finding)
	}
}

// sessionPicture is Caller.Linked on this machine, where a link is a path.
func sessionPicture(path string) string {
	if !policy.Holds(policy.Resolve(filesOf("")), policy.Resolve(path)) {
		return ""
	}
	return path
}

func userName() string {
	name := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"))
	if name == "" {
		if current, err := user.Current(); err == nil {
			name = filepath.Base(current.Username)
		}
	}
	return cmp.Or(name, "unknown")
}

// addVisual adds what only a person may do, and no tool therefore has.
func (a *app) addVisual(root *cobra.Command) {
	approve, _, _ := root.Find([]string{"visual", "approve"}) // The catalog has it.
	reject := &cobra.Command{
		Use: "reject [ID...]", Short: "Record that differences are wrong, at a terminal", Args: cobra.ArbitraryArgs,
		Example: examples([]string{`visual reject c3 --note 'The price is cut off'`}),
	}
	reject.Flags().StringArray("build", nil, "by default the latest")
	nameValue(reject.Flags(), "build", "BUILD")
	attach(root, visual.Title, "visual reject", reject)
	attach(root, visual.Title, "visual review", a.visualReview())
	declared, refuse := a.wholeCatalog().Find("visual approve"), approve.RunE
	for cmd, verdict := range map[*cobra.Command]string{approve: visual.Approved, reject: visual.Rejected} {
		note := cmd.Flags().String("note", "", "a remark for the record")
		nameValue(cmd.Flags(), "note", "TEXT")
		cmd.RunE = func(cmd *cobra.Command, words []string) error {
			if err := a.requireTerminal("visual " + cmd.Name()); err != nil && cmd == approve {
				return refuse(cmd, words)
			} else if err != nil {
				return err
			}
			request, err := a.request(declared, cmd, words)
			if err != nil {
				return err
			}
			return a.decide(cmd.Context(), request, verdict, positional(*note))
		}
	}
}

type decided struct {
	Build   int      `json:"build"`
	Verdict string   `json:"verdict"`
	Checks  []string `json:"checks"`
}

func (d decided) Text() string {
	return fmt.Sprintf("%s %s of build %d", d.Verdict, display.Count(len(d.Checks), "check"), d.Build)
}

func (a *app) decide(ctx context.Context, request command.Request, verdict, note string) error {
	store := visual.Store{Root: a.folder}
	build, checks, err := store.Open(request.Args, verdict)
	if err != nil {
		return err
	}
	verb := map[string]string{visual.Approved: "Approve", visual.Rejected: "Reject"}[verdict]
	yes, err := a.askPerson(ctx, fmt.Sprintf("%s\n%s %s of build %d?", build.Describe(checks), verb, display.Count(len(checks), "check"), build.ID))
	if err != nil {
		return err
	} else if !yes {
		return fault.New(fault.Denied, "nothing was %s", verdict).WithHint("`reins visual review` shows the pictures")
	}
	ruling := build.RulingOn(checks, verdict)
	ruling.Note = note
	if _, err := store.Decide(ctx, ruling, userName(), "terminal"); err != nil {
		return err
	}
	return a.printResult(decided{build.ID, verdict, ruling.Checks}, nil)
}
