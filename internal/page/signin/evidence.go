package signin

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
)

// token is a cookie or a stored item.
type token struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// isServers marks a cookie that no script can have set.
	isServers bool
}

// tokenNames are what programmers call things, which is the same in every language that a site speaks.
var tokenNames = sync.OnceValue(func() (names struct{ session, other, field *regexp.Regexp }) {
	names.session = regexp.MustCompile(`(?i)sess|sid\b|sid_|auth|token|jwt|log(ged|in)|user|identity|credential`)
	names.other = regexp.MustCompile(
		`(?i)[cx]srf|forgery|flash|message|attempt|tries|fail|error|lock|consent|lang|captcha|^_+(g|cf|hj)`)
	names.field = regexp.MustCompile(`(?i)eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(token|jwt)\\*"\s*:\s*\\*"[^"\\]+`)
	return names
})

// proof is the part of a token that can stand for a sign-in, if it has one.
func (t token) proof() string {
	const shortestID = 16
	names := tokenNames()
	switch fields := names.field.FindAllString(t.Value, -1); {
	case names.other.MatchString(t.Name),
		slices.Contains([]string{"", "0", "false", "null", "undefined", "{}", "[]"}, t.Value):
		return ""
	case fields != nil:
		return strings.Join(fields, " ")
	case names.session.MatchString(t.Name), t.isServers && len(t.Value) >= shortestID:
		return t.Value
	}
	return ""
}

// tokens lists the cookies of the sites that the sign-in has been on, and what their pages have stored.
func (l *login) tokens(ctx context.Context) ([]token, error) {
	cookies, err := l.Cookies(ctx)
	if err != nil {
		return nil, err
	}
	var found []token
	for _, cookie := range cookies {
		if site := siteOf(cookie.Domain); site == siteOf(hostOf(l.account.Origin)) || site == siteOf(hostOf(l.LastURL())) {
			found = append(found, token{cookie.Name, cookie.Value, cookie.HTTPOnly})
		}
	}
	err = l.Retry(ctx, func(ctx context.Context) error {
		documents, err := l.Documents(ctx)
		if err != nil {
			return err
		}
		stored, err := page.InEach(ctx, documents, func(ctx context.Context, document engine.Document) ([]token, error) {
			return page.Call(ctx, document, jsStoredTokens(l.account.Origin))
		})
		found = append(found, slices.Concat(stored...)...)
		return err
	})
	// A form may remember the name that was tried, whether or not it was let in.
	return slices.DeleteFunc(found, func(each token) bool {
		value, _ := url.QueryUnescape(strings.Trim(each.Value, `"`))
		return !each.isServers && value == l.account.Username
	}), err
}

func hostOf(address string) string {
	parsed, _ := url.Parse(engine.Origin(address)) // An origin, or nothing, always parses.
	return parsed.Hostname()
}

// siteOf is a host's last two labels, which its sign-in and its API usually share.
func siteOf(host string) string {
	labels := strings.Split(host, ".")
	return strings.Join(labels[max(len(labels)-2, 0):], ".")
}

// newProof reports whether some token is new, and whether one is at least changed. A session's id is short, and is
// replaced when somebody signs in. A long cookie is the session itself, encrypted, and changes with every answer.
func newProof(before, after []token) (isNew, isChanged bool) {
	const longestID = 100
	for _, now := range after {
		was := slices.DeleteFunc(slices.Clone(before),
			func(each token) bool { return each.Name != now.Name || each.proof() == "" })
		if now.proof() == "" || slices.ContainsFunc(was, func(each token) bool { return each.proof() == now.proof() }) {
			continue
		}
		isChanged = true
		isNew = isNew || len(was) == 0 || now.isServers && len(now.Value) <= longestID ||
			tokenNames().field.MatchString(now.Value)
	}
	return isNew, isChanged
}

// requireEvidence fails a sign-in that nothing but the page's words speaks for.
func (l *login) requireEvidence(ctx context.Context) error {
	return l.Within(min(l.Options().Timeout, l.Options().Settle)).Retry(ctx, func(context.Context) error {
		now, err := l.tokens(ctx)
		if isNew, _ := newProof(l.beforeLast, now); err != nil || isNew {
			return err
		}
		if _, isChanged := newProof(l.beforeFirst, now); isChanged {
			turnedAway, err := page.OnTop(ctx, l.Page, jsFormRedirects(l.formAddress))
			if err != nil || turnedAway {
				return err
			}
		}
		return &page.Refusal{
			Code:   fault.Failed,
			Reason: "the sign-in is unconfirmed: the form has gone, but the site gave no new session cookie or token",
			Hint: "`snapshot` shows the page; for a site that keeps its token only in memory, use `fill --secret` " +
				"and `expect`",
		}
	})
}
