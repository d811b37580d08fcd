package catalog

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/vault"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/signin"
	"github.com/reins/reins/internal/session/journal"
)

func accountOf(login vault.Login) signin.Account {
	account := signin.Account{Origin: engine.Origin(login.URL), Username: login.Username, Password: login.Password}
	if login.TOTP != nil {
		account.Code = func() string { return login.TOTP.Code(time.Now()) }
	}
	return account
}

// secretName is a login's name, and after a colon the part of it that is meant.
type secretName string

func (s secretName) split() (string, page.Part) {
	name, part, _ := strings.Cut(string(s), ":")
	return name, cmp.Or(page.Part(strings.ToLower(part)), page.Password)
}

func (s secretName) Validate() error {
	name, part := s.split()
	if part != page.Password && part != page.Username && part != page.Code {
		return fault.New(fault.Usage, "--secret names no part of a login").WithHint("write NAME, NAME:username or NAME:totp")
	}
	return vault.ValidateName(name)
}

func (s secretName) fetchInto(entry *page.Entry, env command.Env) error {
	name, part := s.split()
	login, err := env.Session.Vault().Login(name)
	if err != nil {
		return err
	}
	account := accountOf(login)
	entry.Value, entry.Confined = account.Value(part), &page.Confinement{Origin: account.Origin, Part: part}
	if entry.Value == "" {
		return fault.New(fault.NotFound, "the login %q has no %s", name, part).WithHint("save it again with --%s", part)
	}
	return nil
}

type authLoginArgs struct {
	Name       string      `json:"name" arg:"required" public:"true" help:"a login in the vault"`
	URL        command.URL `json:"url" help:"begin at this page, not at the saved one"`
	NoNavigate bool        `json:"no-navigate" help:"begin at the current page"`
}

func (a authLoginArgs) Validate() error {
	if a.URL != "" && a.NoNavigate {
		return fault.New(fault.Usage, "only one of --url and --no-navigate can be given")
	}
	return vault.ValidateName(a.Name)
}

func (a authLoginArgs) Access(access *command.Access) {
	access.Secret = a.Name
	switch {
	case a.URL != "":
		access.GoTo(a.URL)
	case !a.NoNavigate:
		access.Login = a.Name
	}
}

// openingFirst records the sign-in page as a step of its own, whose address can then follow a suite's base.
func openingFirst(step command.Invocation, _ string, result command.Result) []command.Invocation {
	if login, _ := result.(signin.LoggedIn); login.Opened != "" {
		return []command.Invocation{journal.Opening(login.Opened), step.With("url").With("no-navigate", "true")}
	}
	return []command.Invocation{step}
}

var _ = command.Define(command.Spec{
	Name:    "auth login",
	Family:  command.SignIns,
	Traits:  command.Revives,
	Record:  &command.Recording{Reword: openingFirst},
	Summary: "Sign in with a login from the vault",
	Details: "It opens the saved page, finds the form, gives the name, the password and a one-time code as the site " +
		"asks for them, " +
		"and fails unless the site then gives a new session cookie or token. It types only into the origin that the login " +
		"was saved for.",
	Effect:   command.Input,
	Examples: []string{`auth login shop`, `auth login shop --no-navigate`},
}, func(ctx context.Context, env command.Env, args authLoginArgs) (signin.LoggedIn, error) {
	login, err := env.Session.Vault().Login(args.Name)
	if err != nil {
		return signin.LoggedIn{}, err
	}
	address := cmp.Or(string(args.URL), login.URL)
	if args.NoNavigate {
		address = ""
	}
	return signin.LogIn(ctx, env.Page, accountOf(login), address)
})
