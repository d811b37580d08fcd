package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/browser/state"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page/signin"
)

// Carried counts what went into a file or came from one.
type Carried struct {
	Path      string `json:"path,omitempty"`
	Cookies   int    `json:"cookies"`
	Origins   int    `json:"origins"`
	Items     int    `json:"items"`
	Databases int    `json:"databases"`
	// Expired counts the cookies that were passed over.
	Expired int      `json:"expired,omitempty"`
	Omitted []string `json:"omitted,omitempty"`

	verb, where string
	failure     error
}

func carried(verb string, storage engine.Storage, where string, env command.Env) Carried {
	result := Carried{verb: verb, where: where, Origins: len(storage.Origins)}
	result.Cookies = len(slices.DeleteFunc(slices.Clone(storage.Cookies), engine.Cookie.Expired))
	result.Expired = len(storage.Cookies) - result.Cookies
	for _, origin := range storage.Origins {
		result.Items += len(origin.LocalStorage) + len(origin.SessionStorage)
		result.Databases += len(origin.IndexedDB)
	}
	const longest = 200
	for _, what := range storage.Omitted {
		result.Omitted = append(result.Omitted, display.Shorten(env.Page.Credentials().Hide(what), longest))
	}
	shown := fitting(result.Omitted, env.Options.Budget/2, func(what string) string { return what })
	if len(shown) < len(result.Omitted) {
		result.Omitted = append(result.Omitted[:len(shown)], fmt.Sprint(len(result.Omitted)-len(shown), " more"))
	}
	return result
}

// refusing takes off the cookies that the browser did not take, which fails the command.
func (c Carried) refusing(refused []engine.Cookie) Carried {
	c.Cookies, c.failure = c.Cookies-len(refused), signin.RefusedCookies(refused)
	return c
}

// Failure is set if the browser refused some of the state.
func (c Carried) Failure() error { return c.failure }

// Text is one line, and one more for each thing that was left out.
func (c Carried) Text() string {
	line := c.verb + " " + display.Count(c.Cookies, "cookie")
	if c.Origins > 0 {
		line += fmt.Sprintf(", %s and %s of %s", display.Count(c.Items, "item"), display.Count(c.Databases, "database"),
			display.Count(c.Origins, "origin"))
	}
	lines := []string{line + " " + c.where}
	if c.Expired > 0 {
		lines = append(lines, "! left out: "+display.Count(c.Expired, "expired cookie"))
	}
	for _, what := range c.Omitted {
		lines = append(lines, "! left out: "+display.Quote(what))
	}
	return strings.Join(lines, "\n")
}

type stateSaveArgs struct {
	Path command.WritePath `json:"path" arg:"required" help:"the JSON file to write, with mode 0600"`
}

var _ = command.Define(command.Spec{
	Name:    "state save",
	Family:  command.SignIns,
	Traits:  command.Everywhere,
	Needs:   engine.AllCookies,
	Summary: "Save cookies and storage to a file that Playwright reads too",
	Details: "It holds all cookies, the local storage and IndexedDB of each visited origin, and this tab's session " +
		"storage. Whoever has the file is signed in.",
	Effect:   command.Storage,
	Examples: []string{`state save auth.json`},
}, func(ctx context.Context, env command.Env, args stateSaveArgs) (Carried, error) {
	saved, err := env.Page.Storage(ctx)
	if err != nil {
		return Carried{}, err
	}
	saved = state.Without(saved, env.Page.Secrets())
	encoded, err := state.Encode(saved)
	if err != nil {
		return Carried{}, err
	}
	result := carried("saved", saved, "to "+display.Printable(string(args.Path)), env)
	result.Path = string(args.Path)
	return result, files.Write(result.Path, encoded, files.Private)
})

type stateLoadArgs struct {
	Path command.ReadPath `json:"path" arg:"required" help:"a file from state save, or Playwright's storageState"`
}

var _ = command.Define(command.Spec{
	Name: "state load", Family: command.SignIns, Traits: command.Everywhere,
	Summary:  "Add the cookies and storage of a file",
	Details:  "No server is asked, and an open page is not reloaded. --state does the same as a session starts.",
	Effect:   command.Storage,
	Examples: []string{`state load auth.json`},
}, func(ctx context.Context, env command.Env, args stateLoadArgs) (Carried, error) {
	saved, err := state.Read(string(args.Path))
	if err != nil {
		return Carried{}, err
	}
	refused, err := env.Page.AddStorage(ctx, saved)
	result := carried("loaded", saved, "from "+display.Printable(string(args.Path)), env)
	result.Path = string(args.Path)
	return result.refusing(refused), err
})
