// Package session is the one pipeline through which every front end runs commands.
package session

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/reins/reins/internal/artifact/coverage"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/guard/secret"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/signin"
	"github.com/reins/reins/internal/session/journal"
)

// Config is all that a session needs from its caller's environment.
type Config struct {
	Name    string         `json:"name"`
	Version string         `json:"version"`
	Launch  launch.Options `json:"launch"`
	// Files is the folder for downloads and screenshots that are given no path.
	Files string `json:"files"`
	// Downloads, if set, takes the place of Files for downloads.
	Downloads string        `json:"downloads,omitempty"`
	Guards    policy.Guards `json:"guards"`
	// Confirmable is true if a person can reach the session, to confirm a command that it holds.
	Confirmable bool   `json:"confirmable"`
	SignIn      SignIn `json:"sign_in"`
	// Coverage is true if the session counts what runs.
	Coverage bool `json:"coverage,omitempty"`
}

// Session is one browser and the commands that run in it.
type Session struct {
	config Config
	// parent is the session whose browser a child session is a context in.
	parent  *Session
	pages   *page.Browser
	queue   queue
	journal journal.Journal
	waiting heldCommands
	audit   *auditLog
	signIns *signin.Bindings
	// scripts is shared by the children of a session with coverage.
	scripts *coverage.Cache
	closed  chan struct{}
	closing sync.Once
	// startedWith is the signed-in state that the settings gave, if any.
	startedWith atomic.Pointer[engine.Storage]

	mu      sync.Mutex
	browser engine.Browser
	// lossReported is true if a caller has been told that the browser is gone.
	lossReported bool
}

// Start launches the session's browser.
func Start(ctx context.Context, config Config) (*Session, error) {
	s := &Session{
		config: config, pages: page.NewBrowser(cmp.Or(config.Downloads, config.Files)), closed: make(chan struct{}),
	}
	if s.journal.Start(); config.Coverage {
		s.scripts = coverage.NewCache()
		s.pages.Cover(nil)
	}
	// Only a Chrome that reins starts gets the flag.
	s.signIns = &signin.Bindings{ToPorts: config.Launch.BindCookies && config.Launch.StartsChrome()}
	s.audit = &auditLog{path: config.Guards.AuditLog}
	if err := s.audit.append(nil); err != nil {
		return nil, fault.New(fault.Invalid, "%s", fault.From(err).Message).WithHint("no session starts without it")
	}
	return s, s.launch(ctx)
}

func (s *Session) launch(ctx context.Context) error {
	s.pages.Guard(&s.config.Guards)
	browser, err := s.startBrowser(ctx)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, s.config.Launch.Timeout)
	defer cancel()
	if err := cmp.Or(s.guardRequests(limited, browser), s.guardDownloads(browser)); err != nil {
		browser.Close()
		return err
	}
	if err := s.pages.Attach(limited, browser); err != nil {
		browser.Close()
		if known, ok := errors.AsType[*fault.Error](err); ok {
			return known
		}
		return fault.New(fault.Launch, "%s started, but could not open a tab: %s",
			cmp.Or(s.config.Launch.Executable, "the browser"), err).
			WithHint("`reins doctor` examines the machine")
	}
	if err := s.signIn(ctx); err != nil {
		browser.Close()
		return err
	}
	s.mu.Lock()
	s.browser, s.lossReported = browser, false
	s.mu.Unlock()
	s.pages.AllowSkipping(s.skipping())
	if s.isClosed() {
		browser.Close()
	}
	return nil
}

// requireBrowser starts a new browser only for a caller who knows that the old one is lost.
func (s *Session) requireBrowser(ctx context.Context, revives bool) error {
	s.mu.Lock()
	browser, reported := s.browser, s.lossReported
	s.mu.Unlock()
	if !s.BrowserGone() {
		return nil
	}
	if !revives || !reported || s.isClosed() {
		return engine.ErrBrowserGone
	}
	browser.Close()
	return s.launch(ctx)
}

func (s *Session) explain(current *page.Page, err error) error {
	if s.isClosed() {
		return fault.New(fault.Connection, "the session was closed while the command ran").
			Advising(fault.Reopen, "`reins open URL` starts a new one")
	}
	// Whatever a call reported as the browser died, the death is the cause.
	if s.BrowserGone() && !fault.Is(err, fault.Launch) && !errors.Is(err, context.Canceled) {
		s.mu.Lock()
		s.lossReported = true
		s.mu.Unlock()
		if err = engine.ErrBrowserGone; s.browserInfo().PID == 0 && s.browserInfo().Backend != "" {
			return fault.New(fault.Connection, "the connection to %s has ended, and the session's pages are lost",
				s.browserInfo().Backend).
				WithHint("`reins open URL` connects again")
		}
	}
	return current.Explain(err)
}

func isDone(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

func (s *Session) isClosed() bool { return isDone(s.closed) }

func (s *Session) current() engine.Browser {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.browser
}

// BrowserGone is true if the browser has crashed or was quit.
func (s *Session) BrowserGone() bool { return isDone(s.current().Done()) }

// Info describes the session.
func (s *Session) Info() command.SessionInfo {
	browser, options, where := s.current(), s.config.Launch, s.browserInfo()
	return command.SessionInfo{
		Name: s.config.Name, Version: s.config.Version, PID: os.Getpid(), Browser: browser.Version(), BrowserPID: where.PID,
		Backend: where.Backend, Debugging: where.Debugging, LiveView: where.LiveView, Executable: where.Executable,
		Profile: cmp.Or(options.KeptProfile, options.Profile), Headed: where.Headed, Files: s.config.Files,
		Busy: s.queue.running(), Goroutines: runtime.NumGoroutine(),
	}
}

// Journal returns the steps that were recorded, and with forget starts a new recording.
func (s *Session) Journal(ctx context.Context, current *page.Page, forget bool) command.Result {
	return s.journal.Read(ctx, current, forget)
}

// Record runs work in a child session, which records nothing otherwise, and returns the steps that it took.
func (s *Session) Record(work func()) []journal.Entry { return s.journal.During(work) }

// Credentials are the passwords and sign-in values that the session has seen, for a caller that writes about it.
func (s *Session) Credentials() *secret.Set { return s.pages.Page(page.Defaults).Credentials() }

// Close ends the browser and removes its profile. Commands that are running fail.
func (s *Session) Close() {
	s.closing.Do(func() { close(s.closed) })
	s.current().Close()
	s.pages.Finish()
}

// Unreleased is, after Close, why a provider still has the session's browser.
func (s *Session) Unreleased() error {
	if rented, ok := s.current().(launch.Rented); ok && s.isClosed() {
		return rented.Unreleased()
	}
	return nil
}

// Closed is closed once Close has been called.
func (s *Session) Closed() <-chan struct{} { return s.closed }
