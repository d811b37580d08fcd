package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session"
)

// Plan is what a new daemon reads from its standard input.
type Plan struct {
	Place   Place          `json:"place"`
	Session session.Config `json:"session"`
	// Settings are the launch settings in force, against which later callers' are checked.
	Settings config.Values `json:"settings"`
	// Idle is how long the session lives without a command. 0 is for ever.
	Idle time.Duration `json:"idle"`
	// IdleOnceGone applies Idle only after the browser has gone, since a person may be using its window.
	IdleOnceGone bool `json:"idle_once_gone"`
	// Owner, if set, is the parent process, with which the session ends even if that is killed.
	Owner int `json:"owner,omitempty"`
}

// readiness is a new daemon's one line on its standard output.
type readiness struct {
	// Taken is true if another daemon has the session.
	Taken bool         `json:"taken,omitempty"`
	Error *fault.Error `json:"error,omitempty"`
}

// envelope is a request on the socket: one line of JSON, answered by one. Fields are only
// ever added to it, so that status and close work across versions.
type envelope struct {
	Version  string          `json:"version"`
	Settings config.Values   `json:"settings,omitempty"`
	Request  command.Request `json:"request"`
}

// reply is the answer to an envelope.
type reply struct {
	command.Response
	Guards config.Values `json:"guards,omitempty"`
}

// A request's text grows at most sixfold by JSON's escapes.
const largestEnvelope = 6*command.MaxInput + 1<<20

type server struct {
	plan Plan
	// session is nil where the runner is only hosted.
	session *session.Session
	runner  command.Runner
	closed  <-chan struct{}

	mu       sync.Mutex
	running  int
	lastUsed time.Time
	// liveView is the link that a caller was last shown.
	liveView string
}

// Serve is the daemon's whole life. It reads its plan from in, and reports on ready once.
func Serve(ctx context.Context, in io.Reader, ready io.WriteCloser) error {
	report := func(state readiness) {
		_ = json.NewEncoder(ready).Encode(state) // A client that has left needs no answer.
		_ = ready.Close()
	}
	s := &server{}
	if err := json.NewDecoder(in).Decode(&s.plan); err != nil {
		return fault.New(fault.Usage, "the daemon is started by other commands, not by hand").
			WithHint("`reins open URL` starts one")
	}
	place := s.plan.Place
	lock, err := place.Claim()
	if lock == nil {
		report(readiness{Taken: err == nil, Error: placeError(place.Lock, err)})
		return nil
	}
	listener, err := s.start(ctx)
	if err != nil {
		place.Vacate(lock)
		report(readiness{Error: fault.From(err)})
		return nil
	}
	removeSign := postSign(s.plan.Session.Name)
	s.lastUsed = time.Now()
	report(readiness{})
	var answering sync.WaitGroup
	answering.Go(func() { s.accept(ctx, listener, &answering) })
	go Sessions()
	go session.SweepScreenshots(s.plan.Session.Files)
	s.awaitEnd(ctx)
	removeSign()
	_, unreachable := os.Stat(place.Socket)
	_ = listener.Close()
	// A folder that somebody has removed is not made again.
	if unreachable == nil {
		s.keepState(ctx)
	}
	s.session.Close()
	answering.Wait()
	place.Vacate(lock)
	return nil
}

func (s *server) accept(ctx context.Context, listener net.Listener, answering *sync.WaitGroup) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			// A lack of descriptors or memory is temporary.
			time.Sleep(20 * time.Millisecond)
			continue
		}
		answering.Go(func() { s.answer(ctx, conn) })
	}
}

// keepState saves the state for --restore. A failure is only logged, since there is no caller to tell.
func (s *server) keepState(ctx context.Context) {
	if _, err := s.session.Keep(context.WithoutCancel(ctx)); err != nil {
		_ = os.WriteFile(s.plan.Place.Log, []byte(err.Error()+"\n"), 0o600)
	}
}

func placeError(path string, err error) *fault.Error {
	if err == nil {
		return nil
	}
	if known := fault.From(err); known.Code == fault.Launch {
		return known
	}
	return fault.New(fault.Launch, "cannot create %s: %s", path, files.Cause(err)).
		WithHint(
			"free some space, or point REINS_HOME at a writable folder; where sockets are forbidden, use `batch --no-daemon`",
		)
}

func (s *server) start(ctx context.Context) (net.Listener, error) {
	place := s.plan.Place
	if log, err := os.OpenFile(place.Log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err == nil {
		_ = debug.SetCrashOutput(log, debug.CrashOptions{})
		_ = log.Close()
	}
	var err error
	if s.session, err = session.Start(ctx, s.plan.Session); err != nil {
		return nil, err
	}
	s.runner, s.closed = s.session, s.session.Closed()
	_ = os.Remove(place.Socket)
	listener, err := net.Listen("unix", place.Socket)
	if err != nil {
		s.session.Close()
		return nil, placeError(place.Socket, err)
	}
	return listener, nil
}

// awaitEnd returns at a close, a signal or the idle timeout, or once nobody could reach the daemon any more.
func (s *server) awaitEnd(ctx context.Context) {
	checkEvery := 5 * time.Second
	if s.plan.Owner != 0 {
		checkEvery = time.Second
	}
	for {
		pause := checkEvery
		s.mu.Lock()
		left := s.plan.Idle - time.Since(s.lastUsed)
		idle := s.plan.Idle > 0 && s.running == 0 && (!s.plan.IdleOnceGone || s.session.BrowserGone())
		s.mu.Unlock()
		if _, err := os.Stat(s.plan.Place.Socket); os.IsNotExist(err) || idle && left <= 0 ||
			s.plan.Owner != 0 && !isParent(s.plan.Owner) {
			return
		}
		if idle {
			pause = min(pause, left)
		} else if s.plan.Idle > 0 {
			pause = min(pause, s.plan.Idle)
		}
		select {
		case <-time.After(pause):
		case <-s.session.Closed():
			return
		case <-ctx.Done():
			return
		}
	}
}

func (s *server) answer(ctx context.Context, conn net.Conn) {
	const transferTimeout = 10 * time.Second
	_ = conn.SetReadDeadline(time.Now().Add(transferTimeout))
	line, err := bufio.NewReader(io.LimitReader(conn, largestEnvelope)).ReadBytes('\n')
	var received envelope
	if err != nil || json.Unmarshal(line, &received) != nil {
		_ = conn.Close()
		return
	}
	// A client that gave up before it was accepted has reported a failure, so its command must not run now.
	if _, err := conn.Write([]byte(" ")); err != nil {
		_ = conn.Close()
		return
	}
	// A client that hangs up cancels its command.
	_ = conn.SetReadDeadline(time.Time{})
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	stop := sendHeartbeats(conn)
	response := s.run(ctx, received)
	stop()
	_ = conn.SetWriteDeadline(time.Now().Add(transferTimeout))
	encoder := json.NewEncoder(conn)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply{response, s.plan.Settings.Guards()})
	select {
	case <-s.closed:
		// The process normally exits before this fires, and the closed connection then tells the client that it has gone.
		time.AfterFunc(2*time.Second, func() { _ = conn.Close() })
	default:
		_ = conn.Close()
	}
}

func (s *server) run(ctx context.Context, received envelope) command.Response {
	if declared := command.Find(received.Request.Command); declared != nil && declared.WithoutSession != nil {
		return s.runner.Do(ctx, received.Request)
	}
	if err := s.admit(received); err != nil {
		return command.Failure(err)
	}
	count := func(change int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.running, s.lastUsed = s.running+change, time.Now()
	}
	count(1)
	defer count(-1)
	response := s.runner.Do(ctx, received.Request)
	if link := s.newLiveView(); link != "" {
		response.Notice = strings.TrimPrefix(response.Notice+"; live view "+link, "; ")
	}
	return response
}

func (s *server) newLiveView() string {
	if s.session == nil {
		return ""
	}
	link := s.session.Info().LiveView
	s.mu.Lock()
	defer s.mu.Unlock()
	if link == s.liveView {
		return ""
	}
	s.liveView = link
	return link
}

// admit refuses a caller who expects another version, or a browser started in another way.
func (s *server) admit(received envelope) error {
	own := s.plan.Session
	restart := "reins close"
	if own.Name != "default" {
		restart += " --session " + own.Name
	}
	refuse := func(code fault.Code, problem, hint string) error {
		if s.session == nil {
			return fault.New(code, "%s", problem).
				WithHint("it has the version and the guards of `reins serve`, so restart that with them")
		}
		return fault.New(code, "%s", problem).WithHint(hint, restart)
	}
	if received.Version != own.Version {
		return refuse(fault.Version,
			fmt.Sprintf("session %s is run by reins %s, and this is reins %s", own.Name, own.Version, received.Version),
			"end it with `%s`, which loses its pages, and run the command again")
	}
	if flag, wanted, actual := received.Settings.Differs(s.plan.Settings); flag != "" {
		return refuse(fault.Usage,
			fmt.Sprintf("session %s was started with %s=%q, not %s=%q", own.Name, flag, actual, flag, wanted),
			"restart it with `%s` and then this command, or use another --session")
	}
	return nil
}
