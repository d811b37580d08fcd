package server

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/session/host"
)

type newKey struct {
	Name string `json:"name"`
	Key  string `json:"key"`
}

func (k newKey) Text() string { return k.Key }

func (k newKey) Notice() string { return "this is the only time that the key " + k.Name + " is shown" }

type keyList struct {
	Keys []keys.Key `json:"keys"`
}

func (l keyList) Text() string {
	lines := make([]string, len(l.Keys))
	for i, key := range l.Keys {
		use := "for " + cmp.Or(strings.Join(key.Groups, ","), command.AllGroups)
		if key.Reviewer {
			use = "reviewer"
		}
		lines[i] = fmt.Sprintf("%s %s, created %s", key.Name, use, key.Created.Format(time.DateOnly))
		if !key.Expires.IsZero() {
			tense := ", expires "
			if key.Expired() {
				tense = ", expired "
			}
			lines[i] += tense + key.Expires.Format(time.RFC3339)
		}
		if !key.Reviewer {
			lines[i] += "; reaches " + strings.Join(append([]string{"its own sessions and scripts"}, key.Grants...), ", ")
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "there are no keys")
}

type revokedKey struct {
	Revoked string `json:"revoked"`
}

func (k revokedKey) Text() string { return "revoked the key " + k.Revoked }

type keyArgs struct {
	Name string `json:"name" arg:"required" help:"the key's name"`
}

type keyCreateArgs struct {
	keyArgs
	Groups   []string `json:"groups" help:"the only groups of tools that it may use, such as browser or visual"`
	Grants   []string `json:"grant" value:"GRANTS" help:"what else it may reach: vault, vault:NAME, shared-tabs or all-scripts"`
	Expires  *string  `json:"expires" value:"TIME" help:"how long it lasts, such as 12h or 30d"`
	Reviewer bool     `json:"reviewer" help:"a person's sign-in to the review page, and to nothing else; needs a terminal"`
}

func (a keyCreateArgs) key() (key keys.Key, err error) {
	key = keys.Key{Name: a.Name, Groups: command.SplitCommas(a.Groups...), Reviewer: a.Reviewer}
	if _, err = command.ChooseGroups(key.Groups...); err == nil && a.Groups != nil && len(key.Groups) == 0 {
		err = fault.New(fault.Usage, "--groups is empty").WithHint("name one, or leave it out for all")
	}
	if err == nil {
		key.Grants, err = keys.ParseGrants(command.SplitCommas(a.Grants...))
	}
	if err == nil && a.Expires != nil {
		key.Expires, err = expiryAfter(*a.Expires)
	}
	return key, err
}

var _ = command.Define(command.Spec{
	Name:    "key create",
	Family:  command.Tools,
	Runs:    command.AtTerminal,
	Summary: "Make a key for the server, and print it once",
	Details: "A key reaches its own sessions and scripts, and whatever the server's network does. Only --grant gives " +
		"it more: vault is every login in the server's vault, and vault:NAME one; shared-tabs is the tabs that people " +
		"share, and the extension needs it too; all-scripts is everybody's scripts and runs.",
	Examples: []string{
		`key create agent --grant vault:shop`, `key create laptop --grant shared-tabs`,
		`key create ci --groups visual --expires 30d`, `key create ada --reviewer`,
	},
}, func(ctx context.Context, h *host.Host, args keyCreateArgs) (newKey, error) {
	store, storeErr := keys.Open()
	key, err := args.key()
	if err = cmp.Or(storeErr, err); err == nil && key.Reviewer {
		err = h.RequireTerminal("key create --reviewer")
	}
	if err != nil {
		return newKey{}, err
	}
	text, err := store.Create(ctx, key)
	return newKey{key.Name, text}, err
})

var _ = command.Define(command.Spec{
	Name: "key list", Family: command.Tools, Runs: command.AtTerminal,
	Summary:  "List the server's keys",
	Examples: []string{`key list`},
}, func(context.Context, *host.Host, command.NoArgs) (keyList, error) {
	store, err := keys.Open()
	if err != nil {
		return keyList{}, err
	}
	list, err := store.List()
	for i := range list {
		list[i].Hash = ""
	}
	return keyList{append([]keys.Key{}, list...)}, err
})

var _ = command.Define(command.Spec{
	Name: "key revoke", Family: command.Tools, Runs: command.AtTerminal,
	Summary:  "End a key at once, with its connections and sessions",
	Examples: []string{`key revoke ci`},
}, func(ctx context.Context, _ *host.Host, args keyArgs) (revokedKey, error) {
	store, err := keys.Open()
	if err == nil {
		err = store.Revoke(ctx, args.Name)
	}
	return revokedKey{args.Name}, err
})

func expiryAfter(text string) (time.Time, error) {
	if days, err := strconv.ParseUint(strings.TrimSuffix(strings.ToLower(text), "d"), 10, 12); err == nil &&
		strings.ContainsAny(text, "dD") {
		return time.Now().UTC().AddDate(0, 0, int(days)), nil
	}
	life, err := config.ParseDuration(text)
	// A bare number would be milliseconds, which nobody means here.
	if err != nil || strings.Trim(text, "0123456789.") == "" {
		return time.Time{}, fault.New(fault.Usage, "--expires cannot be %q", text).WithHint("write it as 12h or 30d")
	}
	return time.Now().UTC().Add(life), nil
}
