package catalog

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/glob"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/mask"
)

// reaching is a check that sees more than the page shows, and so needs a policy's leave for that.
func reaching(effect command.Effect, spec command.Spec) command.Spec {
	spec.Effect, spec.Record = effect, command.AsGiven
	if spec.Traits |= command.Everywhere; effect == command.Storage {
		spec.Record = nil
	}
	return spec
}

type sentArgs struct {
	Target string `json:"target" arg:"required" value:"PATTERN" help:"a whole path, whole words of the address, a glob, or re:EXPRESSION"`
	Method string `json:"method" help:"only requests with this method"`
	Status string `json:"status" help:"only those answered so, as 201 or 2xx"`
	Body   string `json:"body" help:"only those whose body has these whole words"`
	Times  string `json:"times" default:">=1" value:"COUNT" help:"how many there are, as 0, 2 or '>=1'"`
}

func (a sentArgs) Validate() error {
	_, err := page.URLMatcher(a.Target)
	if a.Status != "" && err == nil {
		_, err = statusRange(a.Status)
	}
	return cmp.Or(err, quantity(a.Times).Validate())
}

// isTo takes a path for the whole path. To show that none was sent, it takes in those below it too.
func (a sentArgs) isTo(address string) bool {
	switch {
	case strings.HasPrefix(a.Target, "re:") || strings.Contains(a.Target, "*"):
		matches, _ := page.URLMatcher(a.Target) // Validate has checked it.
		return matches(address)
	case strings.HasPrefix(a.Target, "/") && a.Times != "0":
		return page.IsAt(address, a.Target)
	}
	return mask.HasWords(address, a.Target)
}

func hasStatus(status int, wanted string) bool {
	bounds, _ := statusRange(wanted) // Validate has checked it.
	return wanted == "" || bounds[0] <= status && status <= bounds[1]
}

func (a sentArgs) look(ctx context.Context, p *page.Page) (page.Finding, error) {
	const mostListed = 5
	// The round trip brings in what the page has already sent.
	if _, err := p.Title(ctx); err != nil {
		return page.Finding{}, err
	}
	records, whole := p.Exchanges()
	count, seen := 0, []string{}
	for _, record := range records {
		if !a.isTo(record.URL) || record.Type == "preflight" {
			continue
		}
		line := fmt.Sprint(display.Address(record.Method), " ", record.Status)
		fits := (a.Method == "" || strings.EqualFold(a.Method, record.Method)) && hasStatus(record.Status, a.Status)
		if a.Body != "" && fits {
			sent := record.Fetch(ctx, false)
			if sent.Request.Missing != "" {
				whole = false
			}
			decoded, _ := url.QueryUnescape(string(sent.Request.Data)) // It is empty for what is no form.
			fits = hasWords(string(sent.Request.Data), a.Body) || hasWords(decoded, a.Body)
			line += " " + display.QuoteBriefly(string(sent.Masked(p.Credentials(), false).Request.Data))
		}
		if seen = append(seen, line); fits {
			count++
		}
	}
	if !whole && !strings.HasPrefix(a.Times, ">") {
		return page.Finding{}, fault.New(fault.Failed, "the log no longer has every request, so they cannot be counted").
			WithHint("check sooner, or for at least a number of them")
	}
	found := page.Finding{Holds: quantity(a.Times).holds(count), Actual: strconv.Itoa(count)}
	if len(seen) > 0 && !found.Holds {
		found.Actual += ", of these: " + strings.Join(seen[max(len(seen)-mostListed, 0):], "; ")
	}
	return found, nil
}

var _ = command.Define(func() command.Spec {
	spec := reaching(command.Network, checkSpec("request", "Fail unless the session's pages have sent a request",
		"With --times 0, a path stands for those below it too.",
		`/api/orders --method POST --status 201 --body Sencha --times 1`, `/analytics --times 0`))
	spec.Needs = engine.Requests
	return spec
}(), func(ctx context.Context, env command.Env, args sentArgs) (page.Waited, error) {
	subject := strings.TrimSpace(strings.ToUpper(args.Method) + " requests to " + logs.MaskURL(args.Target))
	if args.Status != "" {
		subject += " with status " + args.Status
	}
	if args.Body != "" {
		subject += " with " + display.QuoteBriefly(args.Body)
	}
	return env.Page.Expect(ctx, display.Printable(subject), args.Times,
		func(ctx context.Context) (page.Finding, error) { return args.look(ctx, env.Page) })
})

type downloadedArgs struct {
	Target string  `json:"target" arg:"optional" default:"*" value:"NAME" help:"the file's name, with * for anything"`
	Value  *string `json:"value" arg:"optional" help:"whole words that it holds"`
	Not    bool    `json:"not" help:"the file does not hold them; without VALUE, there is no such file"`
}

func (a downloadedArgs) look(p *page.Page) (page.Finding, error) {
	files, running := p.Downloads()
	var names []string
	for _, file := range slices.Backward(files) {
		if names = append(names, file.Name); !glob.Matches(a.Target, file.Name) {
			continue
		} else if a.Value == nil {
			return page.Finding{Holds: !a.Not, Actual: display.QuoteBriefly(file.Name)}, nil
		}
		content, err := file.Content()
		if err == nil && a.Not && len(content) == page.MostCheckedBytes {
			err = fault.New(fault.TooLarge, "a check reads %d bytes of a download", len(content)).WithHint("check a smaller one")
		}
		return comparison{true, a.Not}.judge(a.Value, []string{string(content)}), err
	}
	return page.Finding{Holds: a.Not && a.Value == nil &&
		!running, Actual: cmp.Or(display.QuoteAll(names, ", "), "none")}, nil
}

var _ = command.Define(
	reaching(command.Download, checkSpec("download", "Fail unless a file has been downloaded",
		"It reads the latest with that name among the last ten.", `'*.csv' Sencha`)),
	func(ctx context.Context, env command.Env, args downloadedArgs) (page.Waited, error) {
		return env.Page.Expect(ctx, "the download "+display.QuoteBriefly(args.Target),
			comparison{true, args.Not}.expected(args.Value),
			func(context.Context) (page.Finding, error) { return args.look(env.Page) })
	},
)

type openTabsArgs struct {
	Value string `json:"value" arg:"required" value:"COUNT" help:"how many are open, as 2 or '>1'; or opened or closed, of the newest"`
}

func (a openTabsArgs) Validate() error {
	if a.Value == "opened" || a.Value == "closed" {
		return nil
	}
	return quantity(a.Value).Validate()
}

var _ = command.Define(
	asGiven(checkSpec("tabs", "Fail unless a number of tabs are open, or the newest has opened or closed",
		"After `closed`, the first tab that is left is current.", `2`, `closed`)),
	func(ctx context.Context, env command.Env, args openTabsArgs) (page.Waited, error) {
		var open page.Tabs
		result, err := env.Page.Expect(ctx, "the tabs", args.Value, func(ctx context.Context) (_ page.Finding, err error) {
			open, err = env.Page.Tabs(ctx)
			newest := env.Page.TabsOpened()
			isOpen := slices.ContainsFunc(open.Tabs, func(tab page.TabInfo) bool { return tab.ID == fmt.Sprint("t", newest) })
			found := page.Finding{Actual: fmt.Sprintf("%d open of %d", len(open.Tabs), newest)}
			if found.Holds = newest > 1 && isOpen == (args.Value == "opened"); quantity(args.Value).Validate() == nil {
				found.Holds = quantity(args.Value).holds(len(open.Tabs))
			}
			return found, err
		})
		if err == nil && args.Value == "closed" && len(open.Tabs) > 0 &&
			!slices.ContainsFunc(open.Tabs, func(tab page.TabInfo) bool { return tab.Current }) {
			_, err = env.Page.SwitchTab(ctx, open.Tabs[0].ID)
			result.Found += "; now in " + open.Tabs[0].ID
		}
		return result, err
	},
)

type keptArgs struct {
	Target string  `json:"target" arg:"required" value:"NAME" help:"its name"`
	Value  *string `json:"value" arg:"optional" help:"its value; by default any"`
	comparison
}

// expect shows a value only if one was asked about, and none that looks like a credential.
func (a keptArgs) expect(
	ctx context.Context, p *page.Page, what string, read func(context.Context) ([]engine.Item, error),
) (page.Waited, error) {
	const longestPlain = 15
	return p.Expect(ctx, what+" "+display.QuoteBriefly(a.Target), a.expected(a.Value),
		func(ctx context.Context) (page.Finding, error) {
			items, err := read(ctx)
			var values []string
			for _, item := range items {
				if item.Name == a.Target {
					values = append(values, item.Value)
				}
			}
			found := a.judge(a.Value, values)
			if len(values) > 0 && a.Value == nil {
				found.Actual = "one"
			} else if len(values) > 0 && len(values[0]) > longestPlain && values[0] != *a.Value {
				found.Actual = fmt.Sprint("a value of ", len(values[0]), " bytes")
			}
			return found, err
		})
}

var _ = command.Define(
	reaching(command.Storage, checkSpec("cookie", "Fail unless the page's site comes to have a cookie", "",
		`session --not`)),
	func(ctx context.Context, env command.Env, args keptArgs) (page.Waited, error) {
		return args.expect(ctx, env.Page, "the cookie", func(ctx context.Context) (items []engine.Item, err error) {
			cookies, err := env.Page.Cookies(ctx)
			at, _ := url.Parse(env.Page.LastURL())
			for _, cookie := range cookies {
				if at != nil && isForHost(cookie, at) {
					items = append(items, engine.Item{Name: cookie.Name, Value: cookie.Value})
				}
			}
			return items, err
		})
	},
)

type expectStorageArgs struct {
	keptArgs
	Area string `json:"area" default:"local" choices:"local,session" help:"which storage"`
}

var _ = command.Define(
	reaching(command.Storage, checkSpec("storage", "Fail unless the page comes to have stored an item", "", `theme dark`)),
	func(ctx context.Context, env command.Env, args expectStorageArgs) (page.Waited, error) {
		return args.expect(ctx, env.Page, "the item",
			func(ctx context.Context) ([]engine.Item, error) { return env.Page.StoredItems(ctx, args.Area) })
	},
)
