package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/app/mcp"
	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/session/host"
)

// Reply writes the JSON that the command line would, with a status that follows its exit code.
func Reply(w http.ResponseWriter, response command.Response) {
	status := http.StatusOK
	if response.Error != nil {
		status = []int{1: http.StatusUnprocessableEntity, 2: http.StatusBadRequest, 3: http.StatusBadGateway,
			4: http.StatusForbidden}[response.Error.Code.Exit()]
	}
	write(w, status, response)
}

// Fail writes a failure with a status of its own.
func Fail(w http.ResponseWriter, status int, err error) { write(w, status, command.Failure(err)) }

func write(w http.ResponseWriter, status int, response command.Response) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintln(w, response.Outcome().Line())
}

// boxOf returns the tools that a caller asked for and that the key allows.
func (s *Server) boxOf(r *http.Request, key keys.Key) (*tools.Box, error) {
	session, err := s.sessionOf(r, key)
	if err != nil {
		return nil, err
	}
	// A key with an unknown group has none.
	allowed, _ := command.ChooseGroups(cmp.Or(strings.Join(key.Groups, ","), command.AllGroups))
	asked, err := command.ChooseGroups(cmp.Or(strings.Join(r.URL.Query()["groups"], ","), command.AllGroups))
	if err != nil {
		return nil, err
	}
	caller := command.Caller{Options: s.Host.Options, Grants: key.Grants, HowToGet: func(group string) string {
		if !slices.Contains(allowed, group) {
			return "the key " + key.Name + " is not for that group; ask for one that is"
		}
		return "add " + group + " to ?groups= in the server's address"
	}}
	// The list is never nil, which would mean every group.
	caller.Groups = slices.DeleteFunc(append([]string{}, asked...),
		func(group string) bool { return !slices.Contains(allowed, group) })
	runner := s.Host.For(caller, session)
	runner.Remote = &host.Remote{
		Key: key.Name, Server: s.PublicURL, Link: s.Link, Linked: s.linked,
		// No caller can give a session this name.
		Throwaway: func() command.Runner { return callerSession{s, key, " " + rand.Text()} },
	}
	return &tools.Box{Caller: caller, Runner: keyed{runner, s, key, r.Context()}}, nil
}

func (s *Server) runCommand(w http.ResponseWriter, r *http.Request, key keys.Key) {
	name := strings.ReplaceAll(strings.Trim(r.PathValue("command"), "/"), "/", "_")
	var routes []string
	offered := command.Remote()
	for _, each := range offered {
		routes = append(routes, each.Slug())
	}
	at := slices.Index(routes, name)
	if at < 0 {
		unknown := fault.New(fault.Usage, "there is no command %.60q", name).WithHint("GET / lists them")
		if fault.Nearest(name, routes) != "" {
			unknown = unknown.Suggesting(name, routes)
		}
		Fail(w, http.StatusNotFound, unknown)
		return
	} else if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		Fail(w, http.StatusMethodNotAllowed,
			fault.New(fault.Usage, "a command takes POST").WithHint("send its arguments as a JSON object"))
		return
	}
	body, err := io.ReadAll(r.Body)
	if _, isLarge := errors.AsType[*http.MaxBytesError](err); isLarge {
		Fail(w, http.StatusRequestEntityTooLarge, tooLarge())
		return
	}
	given, decodeErr := command.DecodeObject(body)
	box, boxErr := s.boxOf(r, key)
	invocation, argsErr := offered[at].FromObject(given)
	var request command.Request
	if err = cmp.Or(err, decodeErr, boxErr, argsErr); err == nil {
		request, err = box.Bind(invocation)
	}
	if err != nil {
		Reply(w, command.Failure(err))
		return
	}
	if replyToClient(w, r, box.Runner, request) {
		return
	}
	// Unlike a model, a program gets boundaries only if the server has them on.
	request.JSON, request.Bounded = true, false
	Reply(w, box.Runner.Do(r.Context(), request))
}

func (s *Server) serveMCP(w http.ResponseWriter, r *http.Request, key keys.Key) {
	box, err := s.boxOf(r, key)
	if err != nil {
		Reply(w, command.Failure(err))
		return
	}
	// A revoked key ends the command at once. The stream stays open a moment longer, so that the
	// client receives the refusal.
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	defer cancel()
	defer context.AfterFunc(r.Context(), func() { time.AfterFunc(5*time.Second, cancel) })()
	mcp.Server{Box: box, Version: config.Version()}.ServeHTTP(w, r.WithContext(ctx))
}

// replyToClient answers a reins client on another machine, and reports whether the caller was one.
func replyToClient(w http.ResponseWriter, r *http.Request, runner command.Runner, request command.Request) bool {
	wanted := r.Header.Get(host.ReplyHeader)
	if wanted == "" {
		return false
	}
	request.JSON, request.Bounded = strings.Contains(wanted, "json"), strings.Contains(wanted, "bounded")
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set(host.ReplyHeader, wanted)
	encoded, _ := command.Marshal(runner.Do(r.Context(), request)) // Its data is JSON already.
	_, _ = w.Write(encoded)                                        // A caller who has left needs no answer.
	return true
}
