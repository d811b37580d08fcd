package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/session/host"
)

const mostSessions = 16

// ownSession is a headless browser that belongs to one key.
type ownSession struct {
	runner  command.Runner
	folder  string
	key     keys.Key
	running int
	used    time.Time
}

type sessions struct {
	mu     sync.Mutex
	open   map[string]*ownSession
	serial int
}

// callerSession runs a caller's commands in the session of that name, and turns its screenshots into links.
type callerSession struct {
	server *Server
	key    keys.Key
	name   string
}

func (s *Server) sessionOf(r *http.Request, key keys.Key) (callerSession, error) {
	name := cmp.Or(r.URL.Query().Get("session"), "default")
	return callerSession{s, key, name}, config.ValidateName("session", name)
}

func (c callerSession) Do(ctx context.Context, request command.Request) command.Response {
	s := c.server
	if c.name == config.LiveSession {
		if s.Live == nil {
			return command.Failure(
				fault.New(fault.Unsupported, "this server takes no shared tabs").WithHint("use `reins serve`"))
		}
		runner, folder, err := s.Live(c.key)
		if err != nil {
			return command.Failure(err)
		}
		return s.withLinks(runner.Do(ctx, request), folder)
	}
	id := c.key.Hash + " " + c.name
	own, err := s.enter(id, c.key)
	if err != nil {
		return command.Failure(err)
	}
	response := own.runner.Do(ctx, request)
	s.sessions.mu.Lock()
	defer s.sessions.mu.Unlock()
	if own.running, own.used = own.running-1, time.Now(); request.Command == "close" && response.Error == nil &&
		own.running == 0 && s.sessions.open[id] == own {
		delete(s.sessions.open, id)
	}
	return s.withLinks(response, own.folder)
}

func (s *Server) enter(id string, key keys.Key) (*ownSession, error) {
	s.sessions.mu.Lock()
	defer s.sessions.mu.Unlock()
	own := s.sessions.open[id]
	if own == nil {
		if len(s.sessions.open) >= mostSessions {
			return nil, fault.New(fault.TooLarge, "the server has %d sessions already", mostSessions).
				WithHint("`close` one that you no longer need")
		}
		if s.sessions.open == nil {
			s.sessions.open = map[string]*ownSession{}
		}
		s.sessions.serial++
		own = &ownSession{key: key}
		name := fmt.Sprint("serve-", os.Getpid(), "-", s.sessions.serial)
		own.runner, own.folder = s.Host.Private(name), host.FilesOf(name)
		s.sessions.open[id] = own
	}
	own.running++
	return own, nil
}

func (s *Server) closeSessions(ends func(*ownSession) bool) {
	var closing sync.WaitGroup
	defer closing.Wait()
	s.sessions.mu.Lock()
	defer s.sessions.mu.Unlock()
	for id, own := range s.sessions.open {
		if ends(own) {
			delete(s.sessions.open, id)
			closing.Go(func() { host.End(context.Background(), own.runner) })
		}
	}
}
