package keys

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
)

// A key has these permissions only if they were granted by name.
const (
	// Vault is all logins. "vault:NAME" is one.
	Vault = "vault"
	// SharedTabs is working in the tabs that people share, and sharing one's own.
	SharedTabs = "shared-tabs"
	// AllScripts is the scripts and runs of the server's user and of other keys.
	AllScripts = "all-scripts"
)

// Grants are what a key may reach beyond its own sessions and scripts.
type Grants []string

// ParseGrants reads the names of grants, and refuses unknown ones.
func ParseGrants(words []string) (grants Grants, err error) {
	known := []string{Vault, SharedTabs, AllScripts}
	for _, word := range words {
		word = strings.ToLower(strings.TrimSpace(word))
		if login, isLogin := strings.CutPrefix(word, Vault+":"); isLogin {
			err = config.ValidateName("login", login)
		} else if !slices.Contains(known, word) {
			err = fault.New(fault.Usage, "there is no grant %.60q", word).Suggesting(word, known)
		}
		if err != nil {
			return nil, err
		} else if !grants.Has(word) {
			grants = append(grants, word)
		}
	}
	return grants, nil
}

// Has reports whether a grant was given.
func (g Grants) Has(grant string) bool { return slices.Contains(g, grant) }

// HasLogin reports whether a login of the vault may be used.
func (g Grants) HasLogin(name string) bool {
	return g.Has(Vault) || g.Has(Vault+":"+strings.ToLower(name))
}

// NotGranted is the refusal for a key that lacks a grant.
func NotGranted(what, grant string) *fault.Error {
	return fault.New(fault.Denied, "this key was not granted %s", what).
		WithHint("on the server, `reins key create NAME --grant %.80s` makes one that is", grant)
}
