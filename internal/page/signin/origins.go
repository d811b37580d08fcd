package signin

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
)

// Origins is REINS_ORIGINS: origins, separated by commas or spaces.
type Origins string

// Validate names the origin that is wrong.
func (o Origins) Validate() error {
	_, err := o.parse()
	return err
}

func (o Origins) parse() (origins []string, err error) {
	for _, word := range strings.Fields(strings.ReplaceAll(string(o), ",", " ")) {
		origin := engine.Origin(word)
		if origin == "" || strings.Contains(word, "*") {
			return nil, fault.New(fault.Usage, "REINS_ORIGINS: %.100q is not an origin", word).
				WithHint("write each with its scheme, as in https://app.example.com,http://localhost:4000")
		} else if origins = append(origins, origin); len(origins) > page.MostHeaderOrigins/2 {
			return nil, fault.New(fault.TooLarge, "REINS_ORIGINS may name at most %d", page.MostHeaderOrigins/2).
				WithHint("name fewer")
		}
	}
	return origins, nil
}

// Values is the cookies and headers that the environment gives, and the further origins that may have them.
type Values struct {
	Cookies CookieLine
	Headers HeaderLines
	Origins Origins
}

// Bindings remembers the first origin that each value was used for. A session shares it with its children.
type Bindings struct {
	// ToPorts is true if the browser itself keeps each cookie to one port.
	ToPorts bool

	mu    sync.Mutex
	first map[[2]string]string
}

// originOf binds a name and its value to an origin, unless they are bound already.
func (s *Bindings) originOf(name, value, origin string) (string, error) {
	const most = 10_000
	s.mu.Lock()
	defer s.mu.Unlock()
	key := [2]string{name, value}
	if s.first == nil {
		s.first = map[[2]string]string{}
	} else if len(s.first) == most && s.first[key] == "" {
		return "", fault.New(fault.TooLarge, "a session takes at most %d sign-in values", most).WithHint("start a new one")
	}
	s.first[key] = cmp.Or(s.first[key], origin)
	return s.first[key], nil
}

// Give gives each value, for the rest of the session, to the first origin that it is used for and to those that
// are named. Withheld says what the address does not get.
func (s *Bindings) Give(
	ctx context.Context, p *page.Page, address string, given Values,
) (withheld []string, err error) {
	cookies, cookieErr := given.Cookies.parse()
	headers, headerErr := given.Headers.parse()
	named, originErr := given.Origins.parse()
	origin := engine.Origin(address)
	if err := errors.Join(cookieErr, headerErr, originErr); err != nil || origin == "" {
		return nil, err
	}
	receivers := func(variable, name, value string) []string {
		first, bindErr := s.originOf(name, value, origin)
		if err = cmp.Or(err, bindErr); first == origin || slices.Contains(named, origin) {
			return slices.Compact(slices.Sorted(slices.Values(append([]string{origin}, named...))))
		}
		line := variable + " was withheld from " + display.Address(origin) + ", since it belongs to " +
			display.Address(first) + "; REINS_ORIGINS names other origins that may have it"
		if !slices.Contains(withheld, line) {
			withheld = append(withheld, line)
		}
		return nil
	}
	headersOf, cookiesOf := map[string]Headers{}, map[string][]engine.Cookie{}
	for name, value := range headers {
		// The token of "Bearer TOKEN" is a secret without its scheme too.
		p.KeepCredential(value[strings.LastIndexByte(value, ' ')+1:])
		for _, receiver := range receivers("REINS_HEADER", name, value) {
			if headersOf[receiver] == nil {
				headersOf[receiver] = Headers{}
			}
			headersOf[receiver][name] = value
		}
	}
	for _, cookie := range cookies {
		p.KeepCredential(cookie.Value)
		for _, receiver := range receivers("REINS_COOKIE", cookie.Name, cookie.Value) {
			cookiesOf[receiver] = append(cookiesOf[receiver], cookie)
		}
	}
	for receiver, own := range headersOf {
		err = cmp.Or(err, p.Prepare(ctx, own.For(receiver)))
	}
	for receiver, own := range cookiesOf {
		err = cmp.Or(err, s.giveCookies(ctx, p, receiver, own))
	}
	return withheld, err
}

// giveCookies keeps them out of a jar that would offer them to every port of the host.
func (s *Bindings) giveCookies(ctx context.Context, p *page.Page, origin string, cookies []engine.Cookie) error {
	if !s.ToPorts {
		return addCookiesToRequests(ctx, p, origin, cookies)
	}
	site, _ := url.Parse(origin) // Origin has parsed it.
	port, _ := strconv.Atoi(cmp.Or(site.Port(), map[string]string{"http": "80", "https": "443"}[site.Scheme]))
	for i := range cookies {
		cookie := &cookies[i]
		name := strings.ToLower(cookie.Name)
		cookie.Domain, cookie.Port = strings.TrimSuffix(site.Host, ":"+site.Port()), port
		cookie.Secure = site.Scheme == "https" || strings.HasPrefix(name, "__secure-") || strings.HasPrefix(name, "__host-")
	}
	refused, err := p.SetCookies(ctx, cookies)
	if len(refused) > 0 {
		return fault.New(fault.Invalid, "REINS_COOKIE: the browser does not accept these cookies for %s", origin).
			WithHint("check the names and values for stray characters")
	}
	return err
}

// addCookiesToRequests puts cookies into the header of each request to an origin. One that the site sets later wins.
func addCookiesToRequests(ctx context.Context, p *page.Page, origin string, cookies []engine.Cookie) error {
	var pairs []string
	for _, cookie := range cookies {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	err := p.Prepare(ctx, func(e *engine.Emulation) {
		headers := Headers{}
		maps.Copy(headers, e.Headers[origin])
		headers[engine.CookieHeader] = engine.JoinCookies(strings.Join(pairs, "; "), headers[engine.CookieHeader])
		headers.replace(e, origin)
	})
	if fault.Is(err, fault.Unsupported) {
		return fault.New(fault.Unsupported, "this browser cannot keep REINS_COOKIE to one port").
			WithHint("`cookies set` and --state give a cookie to all ports of a host")
	} else if err != nil {
		return err
	}
	jar, err := p.Cookies(ctx)
	site, _ := url.Parse(origin) // Origin has parsed it.
	replaced := slices.DeleteFunc(jar, func(held engine.Cookie) bool {
		isGiven := slices.ContainsFunc(cookies, func(given engine.Cookie) bool { return given.Name == held.Name })
		return !isGiven || held.Domain != site.Hostname()
	})
	if err != nil || len(replaced) == 0 {
		return err
	}
	return p.RemoveCookies(ctx, replaced)
}

// StopAddingCookies takes back addCookiesToRequests for the host of an address, or without one for all.
func StopAddingCookies(ctx context.Context, p *page.Page, address string) (err error) {
	for origin, headers := range p.Emulation().Headers {
		if rest := Headers(maps.Clone(headers)); rest[engine.CookieHeader] != "" &&
			(address == "" || hostOf(address) == hostOf(origin)) {
			delete(rest, engine.CookieHeader)
			err = cmp.Or(err, p.Prepare(ctx, func(e *engine.Emulation) { rest.replace(e, origin) }))
		}
	}
	return err
}
