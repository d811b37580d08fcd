package catalog

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/vault"
	"github.com/reins/reins/internal/session/host"
)

// listedLogin is all of a login that is ever printed.
type listedLogin struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	Username string `json:"username"`
	TOTP     bool   `json:"totp"`
}

func listed(login vault.Login) listedLogin {
	return listedLogin{login.Name, login.URL, login.Username, login.TOTP != nil}
}

func (l listedLogin) Text() string {
	words := []string{l.Name, display.Address(l.URL)}
	if l.Username != "" {
		words = append(words, display.Quote(l.Username))
	}
	if l.TOTP {
		words = append(words, "totp")
	}
	return strings.Join(words, " ")
}

type loginList struct {
	Logins []listedLogin `json:"logins"`
}

func (l loginList) Text() string {
	lines := make([]string, len(l.Logins))
	for i, login := range l.Logins {
		lines[i] = login.Text()
	}
	return cmp.Or(strings.Join(lines, "\n"), "the vault has no logins")
}

var _ = command.Define(command.Spec{
	Name: "auth list", Family: command.SignIns,
	Runs:     command.AtTerminal,
	Summary:  "List the logins in the vault, without their secrets",
	Examples: []string{`auth list`},
}, func(context.Context, *host.Host, command.NoArgs) (command.Result, error) {
	logins, err := host.Vault().Logins()
	if len(logins) == 0 && err != nil {
		return nil, err
	}
	list := loginList{[]listedLogin{}}
	for _, login := range logins {
		list.Logins = append(list.Logins, listed(login))
	}
	return command.Partial{Result: list, Err: err}, nil
})

type deleted struct {
	Deleted string `json:"deleted"`

	what string
}

func (d deleted) Text() string { return fmt.Sprintf("deleted %s %s", d.what, d.Deleted) }

type authDeleteArgs struct {
	Name string `json:"name" arg:"required" help:"the login"`
}

var _ = command.Define(command.Spec{
	Name: "auth delete", Family: command.SignIns,
	Runs:     command.AtTerminal,
	Summary:  "Remove a login from the vault",
	Examples: []string{`auth delete shop`},
}, func(_ context.Context, _ *host.Host, args authDeleteArgs) (deleted, error) {
	return deleted{args.Name, "the login"}, host.Vault().Delete(args.Name)
})

type stateList struct {
	Sessions []string `json:"sessions"`
}

func (l stateList) Text() string {
	return cmp.Or(strings.Join(l.Sessions, "\n"), "no session has a saved state")
}

var _ = command.Define(command.Spec{
	Name: "state list", Family: command.SignIns,
	Runs:     command.AtTerminal,
	Summary:  "List the sessions that --restore has a state for",
	Examples: []string{`state list`},
}, func(context.Context, *host.Host, command.NoArgs) (stateList, error) {
	return stateList{append([]string{}, host.Vault().Sessions()...)}, nil
})

type stateClearArgs struct {
	Name *string `json:"name" arg:"optional" value:"SESSION" help:"by default the current one"`
}

var _ = command.Define(command.Spec{
	Name: "state clear", Family: command.SignIns,
	Runs:     command.AtTerminal,
	Summary:  "Remove the state that --restore has for a session",
	Examples: []string{`state clear`, `state clear shop`},
}, func(_ context.Context, h *host.Host, args stateClearArgs) (deleted, error) {
	name := *cmp.Or(args.Name, new(h.Settings.Text("session")))
	return deleted{name, "the saved state of session"}, host.Vault().DeleteSession(name)
})
