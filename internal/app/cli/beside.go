package cli

import (
	"context"
	"crypto/rand"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/app/scripts"
	"github.com/reins/reins/internal/app/server"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/qa/visual"
)

// besideFamilies are the commands that run in the caller's process, and that every front end still offers.
func (a *app) besideFamilies(box *tools.Box, session command.Runner, caller server.Caller) command.Catalog {
	return command.Catalog{
		scripts.Family(&scripts.Host{Box: box, Session: session, Throwaway: caller.Throwaway, By: caller.Key.Name}),
		visual.Family(a.visualHost(box, caller)),
	}
}

// wholeCatalog is for listing commands, not for running them.
func (a *app) wholeCatalog() command.Catalog {
	return slices.Concat(a.catalog, a.besideFamilies(nil, nil, server.Caller{}))
}

func (a *app) equip(box *tools.Box, session command.Runner, caller server.Caller) {
	box.Runner = command.Beside{Families: a.besideFamilies(box, session, caller), Session: session, Boundaries: a.wantsBoundaries()}
}

// localBox has the tools of a caller on this machine.
func (a *app) localBox(session command.Runner, groups ...string) (box *tools.Box, err error) {
	box = &tools.Box{Catalog: a.wholeCatalog(), Options: optionsOf(a.settings), Folder: a.folder, Getenv: os.Getenv}
	box.Groups, err = tools.ChooseGroups(box.Catalog, groups...)
	a.equip(box, session, server.Caller{Link: func(path string) string { return path }, Linked: sessionPicture, Throwaway: a.throwaway})
	return box, err
}

// runCommand is where the shell's commands go.
func (a *app) runCommand(ctx context.Context, request command.Request) command.Response {
	session := a.client(a.settings.Text("session"))
	if a.catalog.Find(request.Command) != nil {
		return session.Do(ctx, request)
	}
	box, _ := a.localBox(session, tools.All) // That group is always there.
	box.Shell = true
	return box.Runner.Do(ctx, request)
}

// ownedClient is for a session that ends with this process, and that keeps and restores nothing.
func (a *app) ownedClient(name string) command.Runner {
	owner := a.withoutKeptSignIn()
	owner.ownsSessions = true
	return owner.client(name)
}

func (a *app) withoutKeptSignIn() *app {
	owner := *a
	owner.settings = maps.Clone(a.settings)
	// With --auto-connect the profile is only where to look.
	if !owner.settings.Switch("auto-connect") {
		delete(owner.settings, "profile")
	}
	delete(owner.settings, "restore")
	return &owner
}

func (a *app) throwaway() (command.Runner, func()) {
	runner := a.ownedClient("trial-" + strings.ToLower(rand.Text()[:8]))
	return runner, func() { runner.Do(context.Background(), command.Request{Command: "close"}) }
}
