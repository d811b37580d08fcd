package runner

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/secret"
	"github.com/reins/reins/internal/qa/suite"
	"github.com/reins/reins/internal/session/host"
	"github.com/reins/reins/internal/session/journal"
)

// caseSession is what an attempt needs of a session, be it in this process or a daemon's.
type caseSession interface {
	command.Runner
	Info() command.SessionInfo
	Credentials() *secret.Set
	Storage(ctx context.Context) (*engine.Storage, error)
	Record(work func()) []journal.Entry
	Close()
}

// user is one browser context of a case.
type user struct {
	caseSession
	name string
	// hasPage is true once a step has opened one.
	hasPage bool
	// isOrdinary is true under --debug, where the session can outlive the run.
	isOrdinary bool
}

func userCalled(each *suite.Case, name string) (string, error) {
	at := slices.IndexFunc(each.Users, func(known string) bool { return strings.EqualFold(known, name) })
	if len(each.Users) > mostUsers {
		return "", fault.New(fault.TooLarge, "a case may have at most %d users", mostUsers).WithHint("split it")
	} else if at < 0 {
		return "", suite.Invalid("there is no user %.80q", name).
			WithHint("list them as `users: [ada, bob]`; the first is the one whom the case begins with")
	}
	return each.Users[at], nil
}

func (a *attempt) addUser(ctx context.Context, name string, state *engine.Storage) (err error) {
	added := &user{name: name, isOrdinary: a.config.Debug != nil && !a.isSetup}
	switch {
	case added.isOrdinary:
		added.caseSession, err = a.startOrdinary(ctx, name, state)
	case len(a.users) == 0:
		added.caseSession, err = a.isolate(ctx, state)
	default:
		// The browser must not be replaced while another user is in it.
		added.caseSession, err = a.browser.Isolate(ctx, state)
	}
	if err == nil {
		a.session, a.users = added, append(a.users, added)
	}
	return err
}

func (a *attempt) switchUser(ctx context.Context, given string) command.Response {
	name, err := userCalled(a.Case, given)
	if at := slices.IndexFunc(a.users, func(each *user) bool { return each.name == name }); at >= 0 && err == nil {
		a.session = a.users[at]
	} else if err == nil {
		// An empty state keeps the new user from starting with that of the run.
		if err = a.addUser(ctx, name, &engine.Storage{}); err == nil && a.Viewport.Value != "" {
			err = a.do(ctx, a.bound, a.SettingViewport()).Err()
		}
	}
	if err != nil {
		return command.Failure(err)
	}
	return command.Response{Text: "now " + name}
}

// ensurePage brings a user to the base address, if the first step that needs a page opens none.
func (a *attempt) ensurePage(ctx context.Context, step suite.Step) command.Response {
	if a.session.hasPage = a.session.hasPage || step.Opens(); a.session.hasPage || !step.NeedsPage() ||
		step.Command == "set viewport" {
		return command.Response{}
	}
	return a.do(ctx, a.bound, suite.Opening(suite.Text{Place: step.Place}))
}

func (a *attempt) closeSessions() {
	for _, each := range a.users {
		if a.passwords.KeepAll(each.Credentials()); !a.isLeftOpen.Load() {
			each.Close()
		}
	}
}

// stopsHere leaves the sessions of --debug as the failure left them, and says how to reach them.
func (a *attempt) stopsHere() bool {
	if !a.session.isOrdinary {
		return false
	}
	a.isLeftOpen.Store(true)
	name := a.session.Info().Name
	a.note("the browser is still open, and nothing was cleaned up: reins --session %s snapshot", name)
	for _, each := range a.users {
		a.note("end it with: reins --session %s close", each.Info().Name)
	}
	return true
}

// ordinarySession is a daemon's, which hides passwords in its replies by itself.
type ordinarySession struct {
	command.Runner
	info   command.SessionInfo
	hidden secret.Set
}

func (s *ordinarySession) Info() command.SessionInfo { return s.info }
func (s *ordinarySession) Credentials() *secret.Set  { return &s.hidden }
func (s *ordinarySession) Close()                    { host.End(context.Background(), s.Runner) }

func (s *ordinarySession) Storage(context.Context) (*engine.Storage, error) {
	return nil, fault.New(fault.Unsupported, "a setup does not run in a session of --debug")
}

func (s *ordinarySession) Record(work func()) []journal.Entry {
	work()
	return nil
}

// startOrdinary replaces the session that an earlier --debug left.
func (a *attempt) startOrdinary(ctx context.Context, user string, state *engine.Storage) (caseSession, error) {
	suffix := ""
	if len(a.users) > 0 {
		suffix = baseline.Slug(user)
	}
	name, client := a.config.Debug(suffix)
	session := &ordinarySession{Runner: client}
	session.Close()
	first := command.Request{Command: "get url", Options: a.config.Options}
	if state != nil && len(state.Cookies)+len(state.Origins) > 0 {
		folder, err := os.MkdirTemp("", "reins-debug-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(folder)
		path := filepath.Join(folder, "state.json")
		encoded, _ := json.Marshal(state) // It is plain data.
		if err := files.Write(path, encoded, files.Private); err != nil {
			return nil, err
		}
		first.Command = "state load"
		first = first.With("path", path)
	}
	if err := session.Do(ctx, first).Err(); err != nil {
		session.Close()
		return nil, err
	}
	session.info, _ = command.Fetch[command.SessionInfo](ctx, client,
		command.Request{Command: "status"}) // It has just answered.
	session.info.Name = name
	return session, nil
}
