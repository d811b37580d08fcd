// Package cloud rents browsers from providers, and sees to it that each is given back.
package cloud

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
)

// Account is what the environment says about one provider. It holds keys, and is never written to disk.
type Account struct {
	Provider string `json:"provider"`
	Base     string `json:"base"`
	Key      string `json:"key"`
	// Project is Browserbase's project, or AgentCore's browser.
	Project string     `json:"project,omitempty"`
	AWS     awsAccount `json:"aws,omitzero"`
	// Lifetime is when the provider ends a browser by itself. 0 leaves that to the provider.
	Lifetime          time.Duration `json:"lifetime,omitempty"`
	IgnoreHTTPSErrors bool          `json:"ignore_https_errors,omitempty"`
	// Ledger is the folder that lists the rented browsers.
	Ledger string `json:"ledger"`
}

// provider is one service's API.
type provider struct {
	base string
	// Of each list of variables the first that is set counts.
	baseVariables, keyVariables []string
	// complete, if set, reads more of the environment.
	complete  func(ctx context.Context, a *Account) error
	authorize func(a *Account, request *http.Request, body []byte) error
	// create fills in a lease. Once that has an ID it is released, even if create fails.
	create  func(ctx context.Context, a *Account, lease *Lease) error
	release func(ctx context.Context, a *Account, id string) error
	// liveView, if set, is a further call for the link.
	liveView func(ctx context.Context, a *Account, id string) string
	// signsSocket is true if the WebSocket's request needs authorize as well.
	signsSocket bool
}

func providers() map[string]provider {
	return map[string]provider{
		"browserbase": browserbase(), "browserless": browserless(), "browseruse": browserUse(), "kernel": kernel(),
		"agentcore": agentCore(),
	}
}

// Names lists the providers.
func Names() []string { return slices.Sorted(maps.Keys(providers())) }

func (a *Account) provider() provider { return providers()[a.Provider] }

func firstVariable(names ...string) (name, value string) {
	for _, name := range names {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			return name, value
		}
	}
	return "", ""
}

// ReadAccount reads the variables of one of Names.
func ReadAccount(ctx context.Context, name, ledger string) (*Account, error) {
	a := &Account{Provider: name, Ledger: ledger}
	known := a.provider()
	baseVariable, base := firstVariable(known.baseVariables...)
	if parsed, err := url.Parse(base); base != "" &&
		(err != nil || parsed.Host == "" || parsed.RawQuery != "" || parsed.User != nil || parsed.Scheme != "http" &&
			parsed.Scheme != "https") {
		return nil, fault.New(fault.Usage, "%s is not an http or https address without a user or a query", baseVariable).
			WithHint("correct it, or unset it to use the provider's own")
	}
	a.Base = strings.TrimRight(cmp.Or(base, known.base), "/")
	keyVariable, key := firstVariable(known.keyVariables...)
	switch a.Key = key; {
	case key == "" && known.keyVariables != nil:
		return nil, fault.New(fault.Usage, "--provider %s needs a key", name).WithHint("set %s", known.keyVariables[0])
	case strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, fault.New(fault.Usage, "%s has a space, a line end or a sign that no key has", keyVariable).
			WithHint("copy the key again")
	case known.complete != nil:
		return a, known.complete(ctx, a)
	}
	return a, nil
}

// lifetimeIn is the lifetime in whole units, rounded up.
func (a *Account) lifetimeIn(unit time.Duration) int64 { return int64((a.Lifetime + unit - 1) / unit) }
