package daemon

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/vault"
)

// Argument is the hidden command that makes the program a daemon.
const Argument = "__daemon"

// Client runs commands in a session's daemon, and starts one where a command needs it.
type Client struct {
	Session string
	Version string
	// Settings are the launch settings that the caller gave.
	Settings config.Values
	// Plan is called only when a daemon has to be started. It may take long, to download a browser.
	Plan func(context.Context, Place) (Plan, error)

	// guards are those of the last daemon that answered.
	guards atomic.Pointer[config.Values]
}

// Do sends one command. A dial is retried, but never a command that was delivered.
func (c *Client) Do(ctx context.Context, request command.Request) command.Response {
	place := PlaceOf(c.Session)
	declared := command.Find(request.Command)
	startsNothing := declared != nil && declared.WithoutSession != nil
	conn, err := c.connect(ctx, place, !startsNothing)
	switch {
	case err != nil:
		return command.Failure(err)
	case conn == nil:
		return command.Success(declared.WithoutSession(c.Session), request.JSON)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	answer := whileAlive{conn, silenceFor(request.Options.Timeout)}
	request.Umask = new(files.Umask())
	_ = conn.SetWriteDeadline(time.Now().Add(answer.silence))
	var response reply
	if err = json.NewEncoder(conn).Encode(envelope{c.Version, c.Settings, request}); err == nil {
		err = json.NewDecoder(answer).Decode(&response)
	}
	switch {
	case ctx.Err() != nil:
		return command.Failure(ctx.Err())
	case err != nil:
		return command.Failure(lostDaemon(place, err))
	case startsNothing:
		// A daemon that is closing keeps the connection until it has gone.
		_, _ = io.Copy(io.Discard, answer)
	}
	c.guards.Store(&response.Guards)
	return response.Response
}

// keepsGuards stops a long-lived client, such as MCP's, from shedding a session's guards by closing and reopening it.
func (c *Client) keepsGuards() error {
	if known := c.guards.Load(); known != nil {
		if flag, _, _ := known.Differs(c.Settings); flag != "" {
			return fault.New(fault.Denied, "session %s has ended, and a new one would lack its %s", c.Session, flag).
				WithHint("ask the person to start it again")
		}
	}
	return nil
}

func lostDaemon(place Place, err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return fault.New(fault.Connection, "the daemon at %s does not answer, so the command may not have happened",
			place.Socket).
			WithHint("it may be stopped; end the `reins %s` process", Argument)
	}
	lost := fault.New(fault.Connection,
		"the daemon ended before it answered, so the command may or may not have happened, and the page is lost")
	if info, err := os.Stat(place.Log); err == nil && info.Size() > 0 {
		return lost.WithHint("it crashed, as %s tells; `reins open URL` starts a new session", place.Log)
	}
	return lost.WithHint("`reins open URL` starts a new session")
}

// connect returns no connection and no error if no daemon runs and none may be started.
func (c *Client) connect(ctx context.Context, place Place, mayStart bool) (net.Conn, error) {
	const timeout = 60 * time.Second
	var plan *Plan
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline); {
		conn, err := net.Dial("unix", place.Socket)
		if err == nil {
			// Nothing is sent to a socket that another user could have put there.
			if err := config.MakePrivate(filepath.Dir(place.Socket)); err != nil {
				return nil, errors.Join(err, conn.Close())
			}
			return conn, nil
		}
		if errors.Is(err, syscall.EPERM) {
			return nil, fault.New(fault.Connection, "this process may not use the socket %s", place.Socket).
				WithHint("where sockets are forbidden, use `batch --no-daemon`")
		}
		// A daemon that holds the lock and has no socket is just starting, or just ending.
		waiting := Sweep(c.Session)
		if !waiting && !mayStart {
			return nil, nil
		}
		if !waiting {
			if plan == nil {
				if err := c.keepsGuards(); err != nil {
					return nil, err
				}
				made, err := c.Plan(ctx, place)
				if err != nil {
					return nil, err
				}
				plan, deadline = &made, time.Now().Add(timeout)
			}
			began := time.Now()
			if waiting, err = c.spawn(ctx, *plan); err != nil {
				return nil, err
			}
			// A simulator's boot or a grid's queue may take minutes.
			if took := time.Since(began); took > timeout/2 {
				deadline = deadline.Add(took)
			}
		}
		if waiting {
			select {
			case <-time.After(10 * time.Millisecond):
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
	}
	return nil, fault.New(fault.Connection, "a daemon holds %s but has not answered on its socket in %s", place.Lock,
		timeout).
		WithHint("end the `reins %s` process, or use another --session", Argument)
}

// spawn starts a daemon and waits until it is ready, or finds that another has the session.
func (c *Client) spawn(ctx context.Context, plan Plan) (taken bool, err error) {
	cannot := func(err error) error {
		return fault.New(fault.Launch, "cannot start the daemon: %s", err).WithHint("`batch --no-daemon` needs none")
	}
	encoded, err := json.Marshal(plan)
	if err != nil {
		return false, cannot(err)
	}
	program, err := os.Executable()
	if err != nil {
		return false, cannot(err)
	}
	// The daemon inherits no stream of ours, so $(reins open …) returns.
	withholdDescriptors()
	daemon := exec.Command(program, Argument, c.Session)
	daemon.Env = vault.WithoutKey(os.Environ())
	daemon.Stdin, daemon.Dir, daemon.SysProcAttr = bytes.NewReader(encoded), string(filepath.Separator), detached()
	ready, err := daemon.StdoutPipe()
	if err == nil {
		err = daemon.Start()
	}
	if err != nil {
		return false, cannot(err)
	}
	defer context.AfterFunc(ctx, func() { _ = ready.Close() })()
	line, err := bufio.NewReader(ready).ReadBytes('\n')
	exited := make(chan struct{})
	go func() {
		_ = daemon.Wait()
		close(exited)
	}()
	var state readiness
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case err != nil || json.Unmarshal(line, &state) != nil:
		return false, lostDaemon(plan.Place, err)
	case state.Error != nil:
		// It is about to exit, and a failed command must leave nothing running.
		select {
		case <-exited:
		case <-time.After(longestSilence):
		}
		return false, state.Error
	default:
		return state.Taken, nil
	}
}
