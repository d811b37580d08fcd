package catalog

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/browser/state"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page/signin"
)

// CookieList is the cookies that fit the budget.
type CookieList struct {
	Cookies []engine.Cookie `json:"cookies"`
	Omitted int             `json:"omitted,omitempty"`

	whole bool
}

// Text has a line for each cookie.
func (l CookieList) Text() string {
	return listing(l.Cookies, l.line, l.Omitted, "no cookies", "--url URL narrows them, and --all prints all")
}

func (l CookieList) line(cookie engine.Cookie) string {
	words := []string{
		pair(cookie.Name, cookie.Value, l.whole), display.Quote(display.Shorten(cookie.Domain+cookie.Path, 200)),
	}
	if cookie.Expires > 0 {
		words = append(words, "expires="+time.Unix(int64(cookie.Expires), 0).UTC().Format(time.RFC3339))
	}
	if cookie.HTTPOnly {
		words = append(words, "http-only")
	}
	if cookie.Secure {
		words = append(words, "secure")
	}
	if cookie.SameSite != "" && cookie.SameSite != "Lax" {
		words = append(words, "same-site="+cookie.SameSite)
	}
	if cookie.Partition != "" {
		words = append(words, "partition="+display.Quote(cookie.Partition))
	}
	return strings.Join(words, " ")
}

type cookieFilter struct {
	name    *string
	address command.URL
}

func (f cookieFilter) find(ctx context.Context, env command.Env) ([]engine.Cookie, error) {
	site, err := url.Parse(engine.Origin(string(f.address)))
	if err != nil || f.address != "" && site.Host == "" {
		return nil, fault.New(fault.Usage, "--url must be an http or https address").
			WithHint("write it as localhost:3000 or https://example.com")
	}
	all, err := env.Page.Cookies(ctx)
	return slices.DeleteFunc(all, func(cookie engine.Cookie) bool {
		return f.name != nil && cookie.Name != *f.name || f.address != "" && !reaches(cookie, site)
	}), err
}

func reaches(cookie engine.Cookie, site *url.URL) bool {
	host := strings.TrimSuffix(site.Host, ":"+site.Port())
	return cookie.Domain == host || strings.HasPrefix(cookie.Domain, ".") && strings.HasSuffix("."+host, cookie.Domain)
}

func noCookie(name string) error {
	return fault.New(fault.NotFound, "there is no cookie %s", display.Quote(display.Shorten(name, 100))).
		WithHint("`cookies` lists them")
}

type cookiesArgs struct {
	URL command.URL `json:"url" help:"only those for this host"`
	All bool        `json:"all" help:"print all, with their whole values"`
}

func listCookies(ctx context.Context, env command.Env, args cookiesArgs) (CookieList, error) {
	found, err := cookieFilter{address: args.URL}.find(ctx, env)
	for i := range found {
		found[i].Value = env.Page.Credentials().Hide(found[i].Value)
	}
	list := CookieList{whole: args.All}
	list.Cookies = fitting(found, budgetOf(env, args.All), list.line)
	list.Omitted = len(found) - len(list.Cookies)
	return list, err
}

var _ = command.Define(command.Spec{
	Name:     "cookies",
	Family:   command.SignIns,
	Traits:   command.Everywhere,
	Needs:    engine.AllCookies,
	Summary:  "List the cookies of all sites",
	Effect:   command.Storage,
	Examples: []string{`cookies`, `cookies --url localhost:3000`},
}, listCookies)

type cookiesGetArgs struct {
	Name *string     `json:"name" arg:"optional" public:"true" help:"the cookie; without it, all are listed"`
	URL  command.URL `json:"url" help:"only those for this host"`
	All  bool        `json:"all" help:"print all, however long"`
}

var _ = command.Define(command.Spec{
	Name:     "cookies get",
	Family:   command.SignIns,
	Traits:   command.Everywhere,
	Needs:    engine.AllCookies,
	Summary:  "Print a cookie's value",
	Effect:   command.Storage,
	Examples: []string{`cookies get session`},
}, func(ctx context.Context, env command.Env, args cookiesGetArgs) (command.Result, error) {
	if args.Name == nil {
		return listCookies(ctx, env, cookiesArgs{args.URL, args.All})
	}
	found, err := cookieFilter{args.Name, args.URL}.find(ctx, env)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, noCookie(*args.Name)
	case slices.ContainsFunc(found, func(cookie engine.Cookie) bool { return cookie.Value != found[0].Value }):
		return nil, fault.New(fault.Ambiguous, "%d cookies have that name", len(found)).
			WithHint("name the host with --url; `cookies` lists them")
	}
	return textValue(env.Page.Credentials().Hide(found[0].Value), budgetOf(env, args.All), display.Printable), nil
})

type cookiesSetArgs struct {
	Name     string      `json:"name" arg:"required" public:"true" help:"the cookie's name"`
	Value    string      `json:"value" arg:"required" stdin:"true" help:"its value"`
	URL      command.URL `json:"url" help:"the site; by default the current page's"`
	Domain   string      `json:"domain" public:"true" help:"the host; with a dot before it, its subdomains too"`
	Path     string      `json:"path" public:"true" help:"the paths that get it; by default /"`
	HTTPOnly bool        `json:"http-only" help:"hide it from scripts"`
	Secure   bool        `json:"secure" help:"send it over https only"`
	SameSite string      `json:"same-site" choices:"strict,lax,none" help:"which other sites' requests carry it"`
	Expires  string      `json:"expires" public:"true" help:"Unix seconds or a date; by default the end of the session"`
}

var _ = command.Define(command.Spec{
	Name: "cookies set", Family: command.SignIns, Traits: command.Everywhere,
	Summary: "Set a cookie", Effect: command.Storage,
	Examples: []string{`cookies set theme dark`, `cookies set session --stdin --url localhost:3000 --http-only`},
}, func(ctx context.Context, env command.Env, args cookiesSetArgs) (Changed, error) {
	cookie := engine.Cookie{
		Name: args.Name, Value: args.Value, Domain: args.Domain, Path: args.Path, HTTPOnly: args.HTTPOnly,
		Secure: args.Secure, SameSite: map[string]string{"strict": "Strict", "lax": "Lax", "none": "None"}[args.SameSite],
	}
	var err error
	if cookie.Expires, err = state.ParseExpiry(args.Expires); err == nil {
		cookie, err = state.Place(cookie, cmp.Or(string(args.URL), env.Page.LastURL()))
	}
	if err == nil && cookie.Expired() {
		err = fault.New(fault.Invalid, "its expiry has passed").
			WithHint("--expires is a moment, not a length of time; `cookies clear NAME` removes a cookie")
	}
	name := display.Quote(display.Shorten(cookie.Name, 100))
	if err != nil {
		return Changed{}, fault.From(err).Prefixed("the cookie " + name + " cannot be set: ")
	}
	refused, err := env.Page.SetCookies(ctx, []engine.Cookie{cookie})
	return Changed{
		1,
		fmt.Sprintf("set cookie %s for %s", name, display.Quote(cookie.Domain+cookie.Path)),
	}, cmp.Or(err, signin.RefusedCookies(refused))
})

type cookiesClearArgs struct {
	Name *string     `json:"name" arg:"optional" public:"true" help:"the cookie; by default all"`
	URL  command.URL `json:"url" help:"only those for this host"`
}

var _ = command.Define(command.Spec{
	Name:     "cookies clear",
	Family:   command.SignIns,
	Traits:   command.Everywhere,
	Needs:    engine.AllCookies,
	Aliases:  []string{"delete"},
	Summary:  "Remove cookies",
	Effect:   command.Storage,
	Examples: []string{`cookies clear`, `cookies clear session`},
}, func(ctx context.Context, env command.Env, args cookiesClearArgs) (Changed, error) {
	found, err := cookieFilter{args.Name, args.URL}.find(ctx, env)
	if err == nil && args.Name != nil && len(found) == 0 {
		err = noCookie(*args.Name)
	}
	if err != nil {
		return Changed{}, err
	}
	if args.Name == nil {
		if err := signin.StopAddingCookies(ctx, env.Page, string(args.URL)); err != nil {
			return Changed{}, err
		}
	}
	return Changed{len(found), "removed " + display.Count(len(found), "cookie")}, env.Page.RemoveCookies(ctx, found)
})
