// Package host is the process in which a caller's commands arrive. It turns settings into sessions, sends each
// request to where its command runs, and is the environment of the commands that need no session.
package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/session"
	"github.com/reins/reins/internal/session/daemon"
)

// Streams are the process's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Host is this process, as one caller sees it.
type Host struct {
	Streams
	command.Caller
	// Root is the folder in which the process was started. A remote caller has no Folder, but the host still has this.
	Root     string
	Settings config.Values
	// Remote is set for a caller who holds a key of this process's server.
	Remote *Remote
	// Shares, in a server, reports whether a person shares a tab on a page.
	Shares func(address string) bool
	// SharesSignIn gives child sessions the cookies of an attached browser.
	SharesSignIn bool

	// session replaces the one that the settings name.
	session command.Runner
	// flagged names the settings that the command line gave.
	flagged []string
	// ownsSessions ties the daemons that it starts to this process's life.
	ownsSessions bool
	// probesUnnamed is true if the browser that doctor tries was not named by the user.
	probesUnnamed bool
}

// Remote is what a server does for a caller who holds a key.
type Remote struct {
	// Key is the key's name, and Server the server's address.
	Key, Server string
	// Link gives a screenshot an address that needs no key. Linked finds the screenshot of such an address, or nothing.
	Link, Linked func(string) string
	// Throwaway starts a session that is the caller's alone.
	Throwaway func() command.Runner
}

// New reads the settings of a shell in the current folder. After an error the host can still print it.
func New(streams Streams) (h *Host, err error) {
	h = &Host{Streams: streams, Caller: command.Caller{Shell: true, Getenv: os.Getenv}, Settings: config.Values{}}
	if h.Root, err = os.Getwd(); err != nil {
		return h, fault.New(fault.Failed, "the current folder cannot be used: %s", err).
			WithHint("change to one that exists")
	}
	h.Folder = h.Root
	h.Settings, err = config.Load(h.Root)
	return h, err
}

// TakeSettings applies the settings among a command line's flags, and returns the invocation without them.
func (h *Host) TakeSettings(line command.Invocation) (command.Invocation, error) {
	for _, setting := range config.All {
		// A command's own flag may have a setting's name, as `qa run --server` does.
		if line.Has(setting.Name) && line.Declared().Param(setting.Name) == nil {
			if err := h.Settings.Set(setting, strings.Join(line.Args[setting.Name], "\n"), "--"+setting.Name); err != nil {
				return line, err
			}
			h.flagged, line = append(h.flagged, setting.Name), line.With(setting.Name)
		}
	}
	// On iOS the --device of `open`, which elsewhere is one to emulate, names the simulator.
	if line.Has("device") && strings.EqualFold(h.Settings.Text("provider"), "ios") {
		h.Settings["device"], line = strings.TrimSpace(line.Text("device")), line.With("device")
	}
	h.Options = command.OptionsFrom(h.Settings)
	return line, cmp.Or(page.ValidateBudget(h.Options.Budget), h.chooseLive())
}

// For returns the host as another caller sees it, whose commands go to a session.
func (h *Host) For(caller command.Caller, session command.Runner) *Host {
	other := *h
	other.Caller, other.session = caller, session
	return &other
}

// ForTools is like For, but for a model on this machine. The model gets the core tools and those of the given groups.
func (h *Host) ForTools(session command.Runner, groups []string) (*Host, error) {
	chosen, err := command.ChooseGroups(append(groups, command.CoreGroup)...)
	if err == nil {
		// A policy that cannot be read should fail now, not at the first call.
		_, err = h.Guards()
	}
	return h.For(command.Caller{Options: h.Options, Folder: h.Root, Groups: chosen, Getenv: os.Getenv}, session), err
}

// Session returns the runner of the caller's session.
func (h *Host) Session() command.Runner {
	if h.session == nil {
		h.session = h.Client(h.Settings.Text("session"))
	}
	return h.session
}

// Throwaway starts a session for one piece of work, which End closes.
func (h *Host) Throwaway() command.Runner {
	if h.Remote != nil {
		return h.Remote.Throwaway()
	}
	return h.Private("trial-" + strings.ToLower(rand.Text()[:8]))
}

// Do sends a request to where its command runs.
func (h *Host) Do(ctx context.Context, request command.Request) command.Response {
	switch declared := command.Find(request.Command); {
	case declared.Runs == command.AtTerminal && !h.Shell:
		return command.Failure(fault.New(fault.Denied, "`%s` is for a command line alone", declared.Name))
	case declared.Runs == command.AtTerminal:
		result, err := h.call(ctx, declared, request)
		if err != nil {
			return command.Failure(err)
		}
		return h.Respond(result)
	case declared.Runs == command.OnHost:
		guards, err := h.Guards()
		if err != nil {
			return command.Failure(err)
		}
		return session.RunBeside(h.Settings.Text("session"), guards, request, func() (command.Result, error) {
			return h.call(ctx, declared, request)
		})
	case declared.Merge != nil && h.Shell && request.Invocation().Switch("all"):
		replies, err := h.AskAll(ctx, declared)
		return h.Respond(command.Partial{Result: declared.Merge(replies), Err: err})
	}
	return h.Session().Do(ctx, request)
}

func (h *Host) call(ctx context.Context, declared *command.Command, request command.Request) (command.Result, error) {
	call, err := declared.Decode(request.Args)
	if err != nil {
		return nil, err
	}
	env := *h
	env.Options = request.Options
	return call(ctx, &env)
}

// AskAll sends a command without arguments to every running session. One that ends meanwhile is left out.
// The failure is that of the first to answer with both data and an error.
func (h *Host) AskAll(ctx context.Context, asked *command.Command) (replies []json.RawMessage, failure error) {
	for _, name := range daemon.Sessions() {
		response := h.Client(name).Do(ctx, command.Request{Command: asked.Name, JSON: true})
		if response.Data != nil {
			replies, failure = append(replies, response.Data), cmp.Or(failure, response.Err())
		} else if response.Error != nil {
			fmt.Fprintf(h.Err, "note: session %s: %s\n", name, response.Error.Message)
		}
	}
	return replies, failure
}
