package live

import (
	"context"
	"sync"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session"
	"github.com/reins/reins/internal/session/host"
)

// Session is the one session in the shared tabs. It begins with its first command, and anew after a close.
type Session struct {
	hub    *Hub
	config session.Config

	// joining is held while a session starts. mu never is.
	joining sync.Mutex
	mu      sync.Mutex
	running *session.Session
	peer    *peer
}

// NewSession takes the guards and folders of a configuration. Its browser is the person's.
func NewSession(hub *Hub, config session.Config) *Session {
	s := &Session{hub: hub, config: config}
	s.config.Launch = launch.Options{Timeout: config.Launch.Timeout, Lend: s.lend}
	return s
}

func (s *Session) lend(ctx context.Context, options launch.Options, setup engine.Setup) (engine.Browser, error) {
	sharing, err := s.hub.sharing(ctx)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	s.peer = sharing
	s.mu.Unlock()
	return sharing.join(ctx, options, setup)
}

// current is nil before the first command and after a close.
func (s *Session) current() (*session.Session, *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running != nil {
		select {
		case <-s.running.Closed():
			s.running = nil
		default:
		}
	}
	return s.running, s.peer
}

// Close leaves the person's tabs as they are.
func (s *Session) Close() {
	if running, _ := s.current(); running != nil {
		running.Close()
	}
}

// As returns a runner whose commands the panel shows under that caller's name.
func (s *Session) As(name string) command.Runner { return caller{s, name} }

type caller struct {
	*Session
	name string
}

func (c caller) Do(ctx context.Context, request command.Request) (response command.Response) {
	// Anyone with a key can pose as an extension, and an answer that no Chrome would give must not end the server.
	defer func() {
		if cause := recover(); cause != nil {
			response = command.Failure(
				fault.New(fault.Crashed, "the session in the shared tabs failed: %v", cause).
					WithHint("`reins --live close` starts afresh"),
			)
		}
	}()
	declared := command.Find(request.Command)
	running, _ := c.current()
	switch {
	case declared == host.IsShared:
		return command.Success(host.Sharing{Shared: c.hub.Shares(request.Invocation().Text("url"))}, true)
	case declared != nil && declared.WithoutSession != nil &&
		(running == nil || request.Command == "status" && running.BrowserGone()):
		return command.Success(declared.WithoutSession(c.config.Name), request.JSON)
	case declared == nil && running != nil, declared != nil && declared.WithoutSession != nil:
		return running.Do(ctx, request)
	case declared == nil:
		return command.Failure(
			fault.New(fault.Usage, "there is no command %.60q", request.Command).WithHint("see `reins --help`"))
	}
	running, sharing, err := c.join(ctx, declared, request)
	if err != nil {
		return command.Failure(err)
	}
	finish := sharing.showStep(c.name, declared, request)
	response = running.Do(ctx, request)
	if response.Error != nil && response.Error.Code.Exit() == fault.Connection.Exit() && running.BrowserGone() {
		response.Error = fault.New(fault.Connection,
			"the sharing ended or the browser was cut off while the command ran, so it may have been done in part").
			WithHint("`snapshot` shows the page if a tab is still shared")
	}
	finish(response)
	return response
}

// join starts the session, or takes it up again after the extension was away. Refs and tab ids are never reused.
func (s *Session) join(
	ctx context.Context, declared *command.Command, request command.Request,
) (*session.Session, *peer, error) {
	if err := unenforceable(&s.config.Guards); err != nil {
		return nil, nil, fault.New(fault.Unsupported, "the server's guards limit which sites may be opened, and %s", err).
			WithHint(
				"use a headless session, or a server without --allowed-domains and without origins in its rules for navigate")
	}
	s.joining.Lock()
	defer s.joining.Unlock()
	running, _ := s.current()
	var err error
	if running == nil {
		if running, err = session.Start(ctx, s.config); err != nil {
			return nil, nil, err
		}
		s.mu.Lock()
		s.running = running
		s.mu.Unlock()
	} else if running.BrowserGone() {
		var samePage bool
		// A command that was meant for one page must not run on another.
		looksAfresh := declared.Is(command.Revives) || declared.OnlyReads() && len(declared.Access(request.Args).Targets) == 0
		if samePage, err = running.Rejoin(ctx); err == nil && !samePage && !looksAfresh {
			err = fault.New(fault.Stale, "another page is shared now, so `%s` did not run", declared.Name).
				WithHint("take a new snapshot")
		}
	}
	_, sharing := s.current()
	return running, sharing, err
}
