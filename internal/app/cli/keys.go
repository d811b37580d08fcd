package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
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
		use := "for " + cmp.Or(strings.Join(key.Groups, ","), tools.All)
		if key.Reviewer {
			use = "reviewer"
		}
		lines[i] = fmt.Sprintf("%s %s, created %s", key.Name, use, key.Created.Format(time.DateOnly))
		if !key.Expires.IsZero() {
			lines[i] += map[bool]string{true: ", expired ", false: ", expires "}[key.Expired()] + key.Expires.Format(time.RFC3339)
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

// withKeys runs a command on the user's keys, and prints its result.
func (a *app) withKeys(run func(cmd *cobra.Command, store keys.Store, args []string) (command.Result, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		store, err := keys.Open()
		if err != nil {
			return err
		}
		result, err := run(cmd, store, args)
		if err != nil {
			return err
		}
		return a.printResult(result, nil)
	}
}

func (a *app) addKeys(root *cobra.Command) {
	attach(root, toolsGroup, "key create", a.keyCreate())
	attach(root, toolsGroup, "key list", &cobra.Command{
		Use: "key list", Short: "List the server's keys", Example: examples([]string{`key list`}), Args: cobra.NoArgs,
		RunE: a.withKeys(func(_ *cobra.Command, store keys.Store, _ []string) (command.Result, error) {
			list, err := store.List()
			for i := range list {
				list[i].Hash = ""
			}
			return keyList{append([]keys.Key{}, list...)}, err
		}),
	})
	attach(root, toolsGroup, "key revoke", &cobra.Command{
		Use: "key revoke NAME", Short: "End a key at once, with its connections and sessions", Example: examples([]string{`key revoke ci`}), Args: cobra.ExactArgs(1),
		RunE: a.withKeys(func(cmd *cobra.Command, store keys.Store, args []string) (command.Result, error) {
			return revokedKey{args[0]}, store.Revoke(cmd.Context(), args[0])
		}),
	})
}

func (a *app) keyCreate() *cobra.Command {
	cmd := &cobra.Command{
		Use: "key create NAME", Short: "Make a key for the server, and print it once", Args: cobra.ExactArgs(1),
		Long: "A key reaches its own sessions and scripts, and whatever the server's network does. Only --grant gives it more: " +
			"vault is every login in the server's vault, and vault:NAME one; shared-tabs is the tabs that people share, " +
			"and the extension needs it too; all-scripts is everybody's scripts and runs.",
		Example: examples([]string{`key create agent --grant vault:shop`, `key create laptop --grant shared-tabs`, `key create ci --groups visual --expires 30d`, `key create ada --reviewer`}),
	}
	groups := cmd.Flags().StringSlice("groups", nil, "the only groups of tools that it may use, such as browser or visual")
	grants := cmd.Flags().StringSlice("grant", nil, "what else it may reach: vault, vault:NAME, shared-tabs or all-scripts")
	nameValue(cmd.Flags(), "grant", "GRANTS")
	expires := cmd.Flags().String("expires", "", "how long it lasts, such as 12h or 30d")
	reviewer := cmd.Flags().Bool("reviewer", false, "a person's sign-in to the review page, and to nothing else; needs a terminal")
	nameValue(cmd.Flags(), "groups", "GROUPS")
	nameValue(cmd.Flags(), "expires", "TIME")
	cmd.RunE = a.withKeys(func(cmd *cobra.Command, store keys.Store, args []string) (command.Result, error) {
		key := keys.Key{Name: args[0], Groups: *groups, Reviewer: *reviewer}
		chosen, err := tools.ChooseGroups(a.wholeCatalog(), key.Groups...)
		if err == nil && cmd.Flags().Changed("groups") && len(chosen) == 0 {
			err = fault.New(fault.Usage, "--groups is empty").WithHint("name one, or leave it out for all")
		}
		if err == nil {
			key.Grants, err = keys.ParseGrants(*grants)
		}
		if err == nil && cmd.Flags().Changed("expires") {
			key.Expires, err = expiryAfter(positional(*expires))
		}
		if err == nil && key.Reviewer {
			err = a.requireTerminal("key create --reviewer")
		}
		if err != nil {
			return nil, err
		}
		text, err := store.Create(cmd.Context(), key)
		return newKey{key.Name, text}, err
	})
	return cmd
}

func expiryAfter(text string) (time.Time, error) {
	if days, err := strconv.ParseUint(strings.TrimSuffix(strings.ToLower(text), "d"), 10, 12); err == nil && strings.ContainsAny(text, "dD") {
		return time.Now().UTC().AddDate(0, 0, int(days)), nil
	}
	life, err := config.ParseDuration(text)
	// A bare number would be milliseconds, which nobody means here.
	if err != nil || strings.Trim(text, "0123456789.") == "" {
		return time.Time{}, fault.New(fault.Usage, "--expires cannot be %q", text).WithHint("write it as 12h or 30d")
	}
	return time.Now().UTC().Add(life), nil
}
