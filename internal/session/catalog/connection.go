package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/signin"
)

type offlineArgs struct {
	State string `json:"state" arg:"optional" choices:"on,off" help:"on, unless given"`
}

var _ = command.Define(command.Spec{
	Name: "set offline", Family: command.Emulation,
	Summary: "Cut the pages off from the network, or connect them again",
	Effect:  command.Network, Examples: []string{`set offline on`, `set offline off`},
}, func(ctx context.Context, env command.Env, args offlineArgs) (page.Acted, error) {
	return env.Page.Emulate(ctx, "set offline "+cmp.Or(args.State, "on"),
		func(e *engine.Emulation) { e.Offline = args.State != "off" })
})

// everyOrigin is what --origin '*' is read as.
const everyOrigin = "http://*"

func validateOrigin(address command.URL) error {
	if address != "" && address != everyOrigin && engine.Origin(string(address)) == "" {
		return fault.New(fault.Usage, "--origin must be an http or https address, or *")
	}
	return nil
}

// forOrigin makes a change for the origin that was named, or else for the page's own.
func forOrigin(ctx context.Context, env command.Env, address command.URL, done func(where string) string,
	change func(origin string) page.Change,
) (page.Acted, error) {
	switch origin := engine.Origin(string(address)); address {
	case "":
		return env.Page.ForOwnOrigin(ctx, done, change)
	case everyOrigin:
		return env.Page.Emulate(ctx, done(" for every origin"), change(engine.AnyOrigin))
	default:
		return env.Page.Emulate(ctx, done(" for "+display.Address(origin)), change(origin))
	}
}

type headersArgs struct {
	JSON   string      `json:"headers" arg:"required" stdin:"true" help:"a JSON object of names and values; {} removes them"`
	Origin command.URL `json:"origin" help:"the origin that gets them, or * for every one; by default the page's own"`
}

func (a headersArgs) headers() (headers signin.Headers, err error) {
	// The decoder's own message may quote a value.
	if json.Unmarshal([]byte(a.JSON), &headers) != nil || headers == nil {
		return nil, fault.New(fault.Usage, "HEADERS is not a JSON object whose values are strings")
	}
	return headers, headers.Validate()
}

func (a headersArgs) Validate() error {
	_, err := a.headers()
	return cmp.Or(err, validateOrigin(a.Origin))
}

var _ = command.Define(command.Spec{
	Name:    "set headers",
	Family:  command.Emulation,
	Summary: "Add headers to requests",
	Details: "They replace those set before for the same origin. In a blank tab they are for the next origin " +
		"that is opened.",
	Effect: command.Network,
	Examples: []string{
		`set headers '{"X-Feature": "beta"}'`, `set headers '{"Authorization": "Bearer TOKEN"}' --origin localhost:3000`,
		`set headers {}`,
	},
}, func(ctx context.Context, env command.Env, args headersArgs) (page.Acted, error) {
	headers, _ := args.headers() // Validate has checked them.
	names := cmp.Or(display.Shorten(strings.Join(slices.Sorted(maps.Keys(headers)), ", "), 200), "none")
	return forOrigin(ctx, env, args.Origin, func(where string) string { return "set headers" + where + ": " + names },
		headers.For)
})

type credentialsArgs struct {
	User     string      `json:"user" arg:"required" help:"the user's name; or off, alone"`
	Password *string     `json:"password" arg:"optional" stdin:"true" help:"the password"`
	Origin   command.URL `json:"origin" help:"the origin that gets them, or * for any that asks; by default the page's own"`
}

func (a credentialsArgs) Validate() error {
	const longest = 4096
	switch {
	case a.Password == nil && !isOwn(a.User):
		return fault.New(fault.Usage, "PASSWORD is missing")
	case a.Password != nil && len(a.User)+len(*a.Password) > longest:
		return fault.New(fault.TooLarge, "a name and its password may have at most %d bytes", longest).
			WithHint("check that the right values were given")
	}
	return validateOrigin(a.Origin)
}

var _ = command.Define(command.Spec{
	Name:    "set credentials",
	Family:  command.Emulation,
	Aliases: []string{"auth"},
	Summary: "Answer HTTP authentication with a name and a password",
	Details: "They go only to a server that asks. In a blank tab they are for the next origin that is opened.",
	Effect:  command.Network,
	Examples: []string{
		`set credentials ada secret`, `set credentials ada --stdin --origin localhost:3000`, `set credentials off`,
	},
}, func(ctx context.Context, env command.Env, args credentialsArgs) (page.Acted, error) {
	if args.Password == nil {
		// This also takes back credentials that wait for an origin.
		return forOrigin(ctx, env, "", func(string) string { return "set credentials off" }, func(string) page.Change {
			return func(e *engine.Emulation) { e.Login = nil }
		})
	}
	return forOrigin(
		ctx,
		env,
		args.Origin,
		func(where string) string { return "set credentials" + where },
		func(origin string) page.Change {
			return func(e *engine.Emulation) {
				e.Login = &engine.Login{User: args.User, Password: *args.Password, Origin: origin}
			}
		},
	)
})
