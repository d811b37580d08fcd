package catalog

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

type requestsArgs struct {
	Failed bool     `json:"failed" help:"only those with no answer, or a status of 400 or more"`
	Filter string   `json:"filter" help:"a part of the address, a glob, or re:EXPRESSION"`
	Type   []string `json:"type" rare:"true" help:"only these: document, fetch, xhr, script, stylesheet, image, font, websocket and so on"`
	Method []string `json:"method" rare:"true" help:"only these, such as POST"`
	Status []string `json:"status" help:"only these, such as 404, 5xx or 400-499"`
	Clear  bool     `json:"clear" rare:"true" help:"then forget them"`
	All    bool     `json:"all" help:"print everything, however long"`
}

func statusRange(word string) ([2]int, error) {
	from, to, isRange := strings.Cut(word, "-")
	if !isRange {
		from, to = strings.ReplaceAll(word, "x", "0"), strings.ReplaceAll(word, "x", "9")
	}
	low, lowErr := strconv.Atoi(from)
	high, highErr := strconv.Atoi(to)
	if cmp.Or(lowErr, highErr) != nil || low < 100 || high < low || high > 999 {
		return [2]int{}, fault.New(fault.Usage, "--status cannot be %.80q", word).WithHint("write it as 404, 5xx or 400-499")
	}
	return [2]int{low, high}, nil
}

func (a requestsArgs) filter() (logs.RequestFilter, error) {
	types, typeErr := wordsAmong("--type", a.Type, []string{
		"document", "fetch", "xhr", "script", "stylesheet", "image", "font", "media", "websocket", "eventsource",
		"manifest", "ping", "preflight", "prefetch", "texttrack", "cspviolationreport", "other",
	}, map[string]string{"doc": "document", "js": "script", "css": "stylesheet", "img": "image", "ws": "websocket"})
	matchesURL, err := page.URLMatcher(a.Filter)
	methods := lowerWords(a.Method)
	var statuses [][2]int
	for _, word := range lowerWords(a.Status) {
		bounds, statusErr := statusRange(word)
		statuses, err = append(statuses, bounds), cmp.Or(err, statusErr)
	}
	return logs.RequestFilter{Failed: a.Failed, Clear: a.Clear, Matches: func(r logs.Record) bool {
		return (len(types) == 0 || slices.Contains(types, r.Type)) &&
			(len(methods) == 0 || slices.Contains(methods, strings.ToLower(r.Method))) &&
			(len(statuses) == 0 || slices.ContainsFunc(statuses, func(bounds [2]int) bool {
				return bounds[0] <= r.Status &&
					r.Status <= bounds[1]
			})) &&
			matchesURL(r.URL)
	}}, cmp.Or(typeErr, err)
}

func (a requestsArgs) Validate() error {
	_, err := a.filter()
	return err
}

var _ = command.Define(command.Spec{
	Name:    "network requests",
	Family:  command.Debugging,
	Traits:  command.Core | command.Apart | command.Everywhere | command.Immediate | command.Harmless,
	Needs:   engine.Requests,
	Summary: "List the requests of the session's pages, frames and workers",
	Effect:  command.Read,
	Details: "The latest that fit the budget are printed, each with an id for `network request`.",
	Examples: []string{
		`network requests`, `network requests --failed`, `network requests --filter /api/ --type fetch,xhr`,
		`network requests --method POST --status 2xx`,
	},
}, func(_ context.Context, env command.Env, args requestsArgs) (logs.Listing[logs.Summary], error) {
	filter, _ := args.filter() // Validate has checked it.
	return pageFor(env, args.All).Requests(filter), nil
})

type requestArgs struct {
	ID     string `json:"id" arg:"required" help:"an id from the list, such as r12"`
	Reveal bool   `json:"reveal" group:"debug" help:"show cookies, tokens and passwords"`
	All    bool   `json:"all" help:"print everything, however long"`
}

func (a requestArgs) number() int {
	number, _ := strconv.Atoi(strings.TrimPrefix(strings.ToLower(a.ID), "r"))
	return number
}

func (a requestArgs) Validate() error {
	if a.number() < 1 {
		return fault.New(fault.Usage, "%.80q is not the id of a request", a.ID).
			WithHint("`network requests` lists them, as r1, r2 and so on")
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name: "network request", Family: command.Debugging,
	Traits: command.Core | command.Apart | command.Everywhere | command.Immediate | command.Harmless,
	Needs:  engine.Requests, Summary: "Print one request and its answer, with headers and bodies", Effect: command.Network,
	Details:  "Cookies, and headers and fields whose names tell of credentials, are masked.",
	Examples: []string{`network request r12`, `network request r12 --reveal --all`},
}, func(ctx context.Context, env command.Env, args requestArgs) (logs.Detail, error) {
	return pageFor(env, args.All).Request(ctx, args.number(), args.Reveal)
})
