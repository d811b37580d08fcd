package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/engine"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/snapshot"
)

type offlineArgs struct {
	State string `json:"state" arg:"optional" choices:"on,off" help:"on, unless given"`
}

var setOffline = command.Define(command.Spec{
	Name: "set offline", Summary: "Cut the pages off from the network, or connect them again",
	Effect: command.Network, Examples: []string{`set offline on`, `set offline off`},
}, func(ctx context.Context, env command.Env, args offlineArgs) (page.Acted, error) {
	return env.Page.Emulate(ctx, "set offline "+cmp.Or(args.State, "on"), func(e *engine.Emulation) { e.Offline = args.State != "off" })
})

// confinedTo reads an --origin, and gives the words that end a reply about it.
func confinedTo(address command.URL) (origin, words string, err error) {
	if address == "" {
		return engine.AnyOrigin, " for every origin", nil
	}
	if origin = engine.Origin(string(address)); origin == "" {
		return "", "", fault.New(fault.Usage, "--origin must be an http or https address")
	}
	return origin, " for " + snapshot.Address(origin), nil
}

type headersArgs struct {
	JSON   string      `json:"headers" arg:"required" stdin:"true" help:"a JSON object of names and values; {} removes them"`
	Origin command.URL `json:"origin" help:"send them to this origin only"`
}

func (a headersArgs) headers() (headers page.Headers, err error) {
	// The decoder's own message may quote a value.
	if json.Unmarshal([]byte(a.JSON), &headers) != nil || headers == nil {
		return nil, fault.New(fault.Usage, "HEADERS is not a JSON object whose values are strings")
	}
	return headers, headers.Validate()
}

func (a headersArgs) Validate() error {
	_, _, originErr := confinedTo(a.Origin)
	_, err := a.headers()
	return cmp.Or(err, originErr)
}

var setHeaders = command.Define(command.Spec{
	Name:     "set headers",
	Summary:  "Add headers to requests",
	Details:  "They replace those set before. Without --origin third parties get them too, so give one for a token.",
	Effect:   command.Network,
	Examples: []string{`set headers '{"X-Feature": "beta"}'`, `set headers '{"Authorization": "Bearer TOKEN"}' --origin localhost:3000`, `set headers {}`},
}, func(ctx context.Context, env command.Env, args headersArgs) (page.Acted, error) {
	// Validate has checked both.
	origin, where, _ := confinedTo(args.Origin)
	headers, _ := args.headers()
	names := cmp.Or(snapshot.Shorten(strings.Join(slices.Sorted(maps.Keys(headers)), ", "), 200), "none")
	return env.Page.Emulate(ctx, "set headers"+where+": "+names, headers.For(origin))
})

type credentialsArgs struct {
	User     string      `json:"user" arg:"required" help:"the user's name; or off, alone"`
	Password *string     `json:"password" arg:"optional" stdin:"true" help:"the password"`
	Origin   command.URL `json:"origin" help:"answer this origin only"`
}

func (a credentialsArgs) Validate() error {
	const longest = 4096
	switch {
	case a.Password == nil && !isOwn(a.User):
		return fault.New(fault.Usage, "PASSWORD is missing")
	case a.Password != nil && len(a.User)+len(*a.Password) > longest:
		return fault.New(fault.TooLarge, "a name and its password may have at most %d bytes", longest).WithHint("check that the right values were given")
	}
	_, _, err := confinedTo(a.Origin)
	return err
}

var setCredentials = command.Define(command.Spec{
	Name:     "set credentials",
	Aliases:  []string{"auth"},
	Summary:  "Answer HTTP authentication with a name and a password",
	Details:  "They go only to a server that asks. Without --origin that may be any server.",
	Effect:   command.Network,
	Examples: []string{`set credentials ada secret`, `set credentials ada --stdin --origin localhost:3000`, `set credentials off`},
}, func(ctx context.Context, env command.Env, args credentialsArgs) (page.Acted, error) {
	if args.Password == nil {
		return env.Page.Emulate(ctx, "set credentials off", func(e *engine.Emulation) { e.Login = nil })
	}
	origin, where, _ := confinedTo(args.Origin) // Validate has checked it.
	login := &engine.Login{User: args.User, Password: *args.Password, Origin: origin}
	return env.Page.Emulate(ctx, "set credentials"+where, func(e *engine.Emulation) { e.Login = login })
})
