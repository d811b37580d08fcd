package state

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
)

// ParseCookies tells the form by the content. Address is the site of cookies that name none.
func ParseCookies(name, text, address string) (cookies []engine.Cookie, err error) {
	var loose []looseCookie
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(start, "["), strings.HasPrefix(start, "{"):
		loose, err = fromJSON(name, text)
	case isPowerShell(start):
		loose, err = fromPowerShell(name, text)
	case isCurl(start):
		loose, err = fromCurl(name, start)
	case !strings.ContainsAny(start, "\t\n") && strings.Contains(start, "=") && !cookieRow().MatchString(start):
		loose = fromHeader(start, "")
	default:
		loose, err = fromNetscape(name, text)
	}
	if err == nil && len(loose) == 0 {
		err = fault.New(fault.Invalid, "%s has no cookies", name).
			WithHint("give cookies.txt, JSON, or \"Copy as cURL\" of a request that was signed in")
	}
	if err != nil {
		return nil, err
	}
	return tighten(name, loose, address)
}

// looseCookie has the spellings of Playwright, Puppeteer, Selenium, HAR and the cookie extensions.
type looseCookie struct {
	Name           *string `json:"name"`
	Value          string  `json:"value"`
	URL            string  `json:"url"`
	Domain         string  `json:"domain"`
	Path           string  `json:"path"`
	HostOnly       *bool   `json:"hostOnly"`
	HTTPOnly       bool    `json:"httpOnly"`
	Secure         bool    `json:"secure"`
	SameSite       string  `json:"sameSite"`
	Expires        any     `json:"expires"`
	Expiry         any     `json:"expiry"`
	ExpirationDate any     `json:"expirationDate"`
	Partition      any     `json:"partitionKey"`
	CrossSite      *bool   `json:"_crHasCrossSiteAncestor"`

	// line is its place in a text that has lines.
	line int
}

func fromJSON(name, text string) ([]looseCookie, error) {
	var file struct {
		Cookies []looseCookie `json:"cookies"`
	}
	var into any = &file
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		into = &file.Cookies
	}
	if err := json.Unmarshal([]byte(text), into); err != nil {
		return nil, files.Format{What: "a list of cookies", Repair: `write it as [{"name": "id", "value": "1", "domain": "example.com"}]`}.Malformed(name, []byte(text), err)
	}
	return file.Cookies, nil
}

func tighten(name string, loose []looseCookie, address string) ([]engine.Cookie, error) {
	if len(loose) > mostCookies {
		return nil, fault.New(fault.TooLarge, "%s has more than %d cookies", name, mostCookies).
			WithHint("keep only the cookies of the sites that you need")
	}
	cookies := make([]engine.Cookie, len(loose))
	for i, each := range loose {
		var err error
		if cookies[i], err = each.tighten(address); err != nil {
			place := fmt.Sprintf("%s: cookie %d: ", name, i+1)
			if each.line > 0 {
				place = fmt.Sprintf("%s:%d: ", name, each.line)
			}
			return nil, fault.From(err).Prefixed(place)
		}
	}
	return cookies, nil
}

func (c looseCookie) tighten(address string) (cookie engine.Cookie, err error) {
	if c.Name == nil {
		return cookie, fault.New(fault.Invalid, "it has no name").WithHint("each needs a name, a value and a domain")
	}
	cookie = engine.Cookie{
		Name: *c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, HTTPOnly: c.HTTPOnly, Secure: c.Secure,
		CrossSite: c.CrossSite,
	}
	if c.HostOnly != nil && c.Domain != "" {
		dot := ""
		if !*c.HostOnly {
			dot = "."
		}
		cookie.Domain = dot + strings.TrimPrefix(c.Domain, ".")
	}
	switch key := c.Partition.(type) {
	case string:
		cookie.Partition = key
	case map[string]any:
		cookie.Partition, _ = key["topLevelSite"].(string)
		if crossSite, ok := key["hasCrossSiteAncestor"].(bool); ok {
			cookie.CrossSite = &crossSite
		}
	}
	var known bool
	sameSite := map[string]string{
		"": "", "unspecified": "", "strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None",
	}
	if cookie.SameSite, known = sameSite[strings.ToLower(c.SameSite)]; !known {
		return cookie, fault.New(fault.Invalid, "its sameSite is unknown").WithHint("choose from: Strict, Lax, None")
	}
	for _, given := range []any{c.Expires, c.Expiry, c.ExpirationDate} {
		if seconds, isNumber := given.(float64); isNumber {
			given = strconv.FormatFloat(seconds, 'f', -1, 64)
		}
		if given != nil {
			if cookie.Expires, err = ParseExpiry(fmt.Sprint(given)); err != nil {
				return cookie, err
			}
		}
	}
	return Place(cookie, cmp.Or(c.URL, address))
}

// Place gives a cookie that has no domain the host of an address.
func Place(cookie engine.Cookie, address string) (engine.Cookie, error) {
	name := strings.ToLower(cookie.Name)
	cookie.Path, cookie.Expires = cmp.Or(cookie.Path, "/"), cmp.Or(cookie.Expires, -1)
	cookie.Secure = cookie.Secure || strings.HasPrefix(name, "__secure-") || strings.HasPrefix(name, "__host-")
	if cookie.Domain != "" {
		return cookie, nil
	}
	site, err := url.Parse(engine.Origin(address))
	if err != nil || site.Host == "" {
		return cookie, fault.New(fault.Invalid, "it has no domain").WithHint("name the site with --url, or `open` it first")
	}
	cookie.Domain, cookie.Secure = strings.TrimSuffix(site.Host, ":"+site.Port()), cookie.Secure || site.Scheme == "https"
	return cookie, nil
}

// ParseExpiry reads Unix seconds or milliseconds, or a date. -1 is the end of the session.
func ParseExpiry(text string) (float64, error) {
	// As seconds it would be the year 33658, and as milliseconds it is 2001.
	const milliseconds = 1e12
	if text = strings.TrimSpace(text); text == "" || strings.EqualFold(text, "session") {
		return -1, nil
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && !strings.ContainsAny(text, "nN") {
		switch {
		case number <= 0:
			return -1, nil
		case number >= milliseconds:
			return number / 1000, nil
		}
		return number, nil
	}
	for _, layout := range []string{time.RFC3339, time.RFC1123, time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			return float64(max(at.Unix(), 1)), nil
		}
	}
	return 0, fault.New(fault.Invalid, "its expiry is not a time").
		WithHint("write it in Unix seconds, or as 2031-03-09T17:45:00Z")
}
