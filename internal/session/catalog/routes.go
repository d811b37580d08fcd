package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"os"
	"path"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

type routeArgs struct {
	Pattern     string           `json:"pattern" arg:"required" help:"a part of the address, a glob, or re:EXPRESSION"`
	Abort       bool             `json:"abort" help:"fail the requests"`
	Status      *int             `json:"status" help:"answer with this status; 200 if there is only a body"`
	Body        *string          `json:"body" stdin:"true" help:"answer with this text"`
	File        command.ReadPath `json:"file" help:"answer with this file"`
	ContentType string           `json:"content-type" help:"the answer's type, which is otherwise guessed"`
	Delay       command.Duration `json:"delay" help:"hold each request for this long first"`
}

const (
	longestPattern = 2000
	longestDelay   = 10 * time.Minute
)

func (a routeArgs) answers() bool { return a.Status != nil || a.Body != nil || a.File != "" }

// Access knows that a body may be a page or a script, and so the caller's own code.
func (a routeArgs) Access(access *command.Access) {
	if a.Body != nil || a.File != "" {
		access.Add(command.Script)
	}
}

func (a routeArgs) delay() time.Duration {
	delay := a.Delay.Value()
	return delay
}

func (a routeArgs) Validate() error {
	_, _, typeErr := mime.ParseMediaType(cmp.Or(a.ContentType, "text/plain"))
	switch {
	case strings.TrimSpace(a.Pattern) == "" || len(a.Pattern) > longestPattern:
		return fault.New(fault.Usage, "PATTERN must have from 1 to %d bytes", longestPattern).
			WithHint("'**' matches every request")
	case !a.Abort && !a.answers() && a.Delay == "":
		return fault.New(fault.Usage, "a route needs --abort, --status, --body, --file or --delay")
	case a.Abort && a.answers():
		return fault.New(fault.Usage, "a request that is aborted gets no --status, --body or --file")
	case a.Body != nil && a.File != "":
		return fault.New(fault.Usage, "--body and --file cannot both be given")
	case a.Status != nil && (*a.Status < 200 || *a.Status > 599):
		return fault.New(fault.Usage, "--status must be from 200 to 599, not %d", *a.Status)
	case a.delay() > longestDelay:
		return fault.New(fault.Usage, "--delay may be at most 10m")
	case typeErr != nil || strings.ContainsAny(a.ContentType, "\r\n\x00") || a.ContentType != "" && !a.answers():
		return fault.New(fault.Usage, "--content-type is a type such as text/html, for a --body or --file")
	}
	_, err := page.URLMatcher(a.Pattern)
	return err
}

func (a routeArgs) body() (string, error) {
	if a.Body != nil {
		return *a.Body, nil
	} else if a.File == "" {
		return "", nil
	}
	if info, err := os.Stat(string(a.File)); err == nil && info.Size() > command.MaxInput {
		return "", fault.New(fault.TooLarge, "%s is larger than the limit of %d bytes", a.File, command.MaxInput).
			WithHint("serve it from a local server")
	}
	data, err := os.ReadFile(string(a.File))
	if err != nil {
		return "", fault.New(fault.Invalid, "cannot read %s: %s", a.File, files.Cause(err))
	}
	// JSON that Windows saved as UTF-16 would be no JSON to the page. Anything else is served as it is.
	if text, err := files.ReadText(strings.NewReader(string(data)), string(a.File), command.MaxInput); err == nil &&
		!json.Valid(data) && json.Valid([]byte(text)) {
		return text, nil
	}
	return string(data), nil
}

func (a routeArgs) route() (route engine.Route, err error) {
	route = engine.Route{Pattern: a.Pattern, Abort: a.Abort, Delay: a.delay()}
	route.Matches, _ = page.URLMatcher(a.Pattern) // Validate has checked it.
	if !a.answers() {
		return route, nil
	}
	route.Status = *cmp.Or(a.Status, new(http.StatusOK))
	route.Body, err = a.body()
	sniffed := http.DetectContentType([]byte(route.Body))
	if json.Valid([]byte(route.Body)) {
		sniffed = "application/json"
	}
	route.ContentType = cmp.Or(a.ContentType, mime.TypeByExtension(path.Ext(cmp.Or(string(a.File), a.Pattern))), sniffed)
	return route, err
}

// Routed describes a new route.
type Routed struct {
	Pattern     string `json:"pattern"`
	Abort       bool   `json:"abort,omitempty"`
	Status      int    `json:"status,omitempty"`
	ContentType string `json:"content_type,omitempty"`
	Bytes       int    `json:"bytes,omitempty"`
	Delay       int64  `json:"delay_ms,omitempty"`
}

// IsOwn reports that the text holds nothing from a page.
func (Routed) IsOwn() bool { return true }

// Text says what will become of the requests.
func (r Routed) Text() string {
	outcome := "go on"
	switch {
	case r.Abort:
		outcome = "abort"
	case r.Bytes > 0:
		outcome = fmt.Sprintf("answer %d with %s of %s", r.Status, logs.Size(r.Bytes), display.Shorten(r.ContentType, 60))
	case r.Status != 0:
		outcome = fmt.Sprint("answer ", r.Status)
	}
	if r.Delay > 0 {
		outcome += fmt.Sprint(" after ", time.Duration(r.Delay)*time.Millisecond)
	}
	return "routed " + display.Quote(display.Shorten(r.Pattern, 120)) + ": " + outcome
}

var _ = command.Define(command.Spec{
	Name: "network route", Family: command.Debugging, Traits: command.Everywhere,
	Summary: "Fail, answer or delay the requests whose address matches", Effect: command.Network,
	Details: "It holds for all tabs, frames and workers. Of several routes that match, the latest wins.",
	Examples: []string{
		`network route '**/*.png' --abort`, `network route /api/cart --status 500 --body '{"error": "down"}'`,
		`network route /api/ --delay 2s`,
	},
}, func(ctx context.Context, env command.Env, args routeArgs) (Routed, error) {
	route, err := args.route()
	if err != nil {
		return Routed{}, err
	}
	return Routed{
		route.Pattern,
		route.Abort,
		route.Status,
		route.ContentType,
		len(route.Body),
		route.Delay.Milliseconds(),
	}, env.Page.AddRoute(ctx, route)
})

type unrouteArgs struct {
	Pattern string `json:"pattern" arg:"optional" help:"the route's pattern, as it was given; all routes by default"`
}

// Unrouted counts the routes that were removed.
type Unrouted struct {
	Removed int `json:"removed"`
}

// IsOwn reports that the text holds nothing from a page.
func (Unrouted) IsOwn() bool { return true }

// Text gives the number.
func (u Unrouted) Text() string { return "removed " + display.Count(u.Removed, "route") }

var _ = command.Define(command.Spec{
	Name: "network unroute", Family: command.Debugging, Traits: command.Everywhere,
	Summary: "Remove one route, or all", Effect: command.Network,
	Examples: []string{`network unroute`, `network unroute /api/cart`},
}, func(ctx context.Context, env command.Env, args unrouteArgs) (Unrouted, error) {
	removed, err := env.Page.RemoveRoutes(ctx, args.Pattern)
	return Unrouted{removed}, err
})
