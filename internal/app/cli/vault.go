package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/guard/vault"
	"github.com/reins/reins/internal/session/catalog"
)

// ownVault leaves the keyring alone under REINS_HOME, which promises to hold all state.
func ownVault() vault.Vault {
	own := vault.Vault{Key: os.Getenv(vault.KeyVariable), Keyring: os.Getenv("REINS_HOME") == "" && vault.HasKeyring()}
	// Without a folder, only a command that needs the vault fails.
	if folder, err := config.DataFolder(); err == nil {
		own.Folder = filepath.Join(folder, "vault")
	}
	return own
}

// addVault adds what is for a person at this machine. It is not in the catalog, so no batch, tool or route has it.
func (a *app) addVault(root *cobra.Command) {
	for _, cmd := range []*cobra.Command{a.authSave(), a.authList(), a.authDelete(), a.stateList(), a.stateClear()} {
		attach(root, catalog.SignedInFamily, strings.Join(strings.Fields(cmd.Use)[:2], " "), cmd)
	}
}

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

func (a *app) authList() *cobra.Command {
	return &cobra.Command{
		Use: "auth list", Short: "List the logins in the vault, without their secrets", Example: examples([]string{`auth list`}), Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			logins, err := ownVault().Logins()
			if len(logins) == 0 && err != nil {
				return err
			}
			list := loginList{[]listedLogin{}}
			for _, login := range logins {
				list.Logins = append(list.Logins, listed(login))
			}
			return a.printResult(list, err)
		},
	}
}

type deleted struct {
	Deleted string `json:"deleted"`

	what string
}

func (d deleted) Text() string { return fmt.Sprintf("deleted %s %s", d.what, d.Deleted) }

func (a *app) authDelete() *cobra.Command {
	return &cobra.Command{
		Use: "auth delete NAME", Short: "Remove a login from the vault", Example: examples([]string{`auth delete shop`}), Args: needsArguments("the login's name", 1),
		RunE: func(_ *cobra.Command, words []string) error {
			if err := ownVault().Delete(words[0]); err != nil {
				return err
			}
			return a.printResult(deleted{words[0], "the login"}, nil)
		},
	}
}

type stateList struct {
	Sessions []string `json:"sessions"`
}

func (l stateList) Text() string {
	return cmp.Or(strings.Join(l.Sessions, "\n"), "no session has a saved state")
}

func (a *app) stateList() *cobra.Command {
	return &cobra.Command{
		Use: "state list", Short: "List the sessions that --restore has a state for", Example: examples([]string{`state list`}), Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.printResult(stateList{append([]string{}, ownVault().Sessions()...)}, nil)
		},
	}
}

func (a *app) stateClear() *cobra.Command {
	return &cobra.Command{
		Use: "state clear [SESSION]", Short: "Remove the state that --restore has for a session", Example: examples([]string{`state clear`, `state clear shop`}),
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, words []string) error {
			name := append(words, a.settings.Text("session"))[0]
			if err := ownVault().DeleteSession(name); err != nil {
				return err
			}
			return a.printResult(deleted{name, "the saved state of session"}, nil)
		},
	}
}
