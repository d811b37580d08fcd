// Package signin signs a session in: through a site's forms, or with cookies and headers from the environment.
package signin

import (
	"context"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
)

// Account is what signs in to one origin.
type Account struct {
	Origin, Username, Password string
	// Code gives the present one-time code. It is nil for an account that has none.
	Code func() string
}

// Value returns a part, or "" if the account lacks it.
func (a Account) Value(part page.Part) string {
	if part == page.Code && a.Code != nil {
		return a.Code()
	}
	return map[page.Part]string{page.Username: a.Username, page.Password: a.Password}[part]
}

// LoggedIn is the reply to a sign-in.
type LoggedIn struct {
	page.Acted
	// Opened is the address that it began by opening, if it did.
	Opened string `json:"opened,omitempty"`
}

// login is a sign-in under way. Its page is quiet, since only the last step's is printed.
type login struct {
	*page.Page
	account Account
	// given has the field that each part went into.
	given    loginForm
	problems []string
	// last is the latest step, sent at sentAt from the address sentFrom, in the document sentIn.
	last             page.Acted
	sentAt           time.Time
	sentFrom, sentIn string
	// The tokens that the browser had before the first form, which was at formAddress, and before the last.
	beforeFirst, beforeLast []token
	formAddress             string
}

// LogIn opens an address, if given, and answers the site's forms until it asks no more.
func LogIn(ctx context.Context, p *page.Page, account Account, address string) (LoggedIn, error) {
	p.KeepSecret(account.Password)
	l := &login{Page: p.Quiet(), account: account, given: loginForm{}}
	if address != "" {
		problems, err := p.Visit(ctx, address)
		if err != nil {
			return LoggedIn{}, err
		}
		l.Page, l.problems = p.Quiet(), problems
	}
	form, err := l.firstForm(ctx)
	l.formAddress = l.LastURL()
	for isFirst := true; err == nil && form != nil; isFirst = false {
		if l.beforeLast, err = l.tokens(ctx); err != nil {
			break
		} else if isFirst {
			l.beforeFirst = l.beforeLast
		}
		if err = l.note(l.answer(ctx, form)); err == nil {
			form, err = l.nextForm(ctx)
		}
	}
	if err == nil {
		err = l.judge(ctx)
	}
	if err == nil {
		err = l.requireEvidence(ctx)
	}
	if err != nil {
		return LoggedIn{}, err
	}
	done := "signed in to " + display.Address(account.Origin)
	if account.Username != "" {
		done += " as " + display.QuoteBriefly(account.Username)
	}
	options := p.Options()
	if options.Budget > 0 {
		options.Budget = max(options.Budget-len(done+strings.Join(l.problems, "\n! "))-4, page.MinBudget)
	}
	shown, err := p.With(options).Show(ctx)
	shown.Done = []string{done}
	shown.ProblemLines, shown.Tabs = append(shown.ProblemLines, l.problems...), append(l.last.Tabs, shown.Tabs...)
	return LoggedIn{shown, address}, err
}

func (l *login) note(step page.Acted, err error) error {
	const mostTrouble = 5
	l.last, l.problems = step, append(l.problems, step.ProblemLines...)
	l.problems = l.problems[max(len(l.problems)-mostTrouble, 0):]
	if err == nil && step.Dialog != nil {
		return engine.ErrDialog
	}
	return err
}

func (l *login) firstForm(ctx context.Context) (form loginForm, err error) {
	err = l.Retry(ctx, func(ctx context.Context) error {
		view, err := viewLogin(ctx, l.Page, l.account.Origin)
		if form = view.form; err != nil || form != nil {
			return err
		}
		if view.foreign != "" {
			return page.WrongOrigin("the sign-in form", view.foreign, l.account.Origin)
		}
		return &page.Refusal{
			Code:   fault.NotFound,
			Reason: "there is no sign-in form at " + display.Address(l.LastURL()),
			Hint: "the session may be signed in already; else bring up the form and add --no-navigate, or use `fill TARGET " +
				"--secret NAME`",
		}
	})
	return form, err
}

// answer fills in a form and sends it.
func (l *login) answer(ctx context.Context, form loginForm) (page.Acted, error) {
	var entries []page.ConfinedEntry
	l.sentFrom, l.sentIn, l.sentAt = l.LastURL(), l.DocumentID(), time.Now()
	for _, part := range []page.Part{page.Username, page.Password, page.Code} {
		field, value := form[part], l.account.Value(part)
		if field == nil || value == "" && form[page.Password] != nil || l.given[part] != nil && !field.Empty {
			continue
		} else if value == "" {
			return page.Acted{}, fault.New(fault.Failed, "%s asks for a %s, and the login has none",
				l.Describe(field.Element.Node),
				noun(part)).WithHint("`fill` it by hand, or save the login again with --%s", part)
		}
		l.given[part] = field
		entries = append(entries, page.ConfinedEntry{Field: field.Element, Value: value,
			To: page.Confinement{Origin: l.account.Origin, Part: part}})
	}
	return l.SubmitConfined(ctx, entries, form[page.Code] != nil && form[page.Password] == nil)
}

func noun(p page.Part) string {
	return map[page.Part]string{page.Username: "user name", page.Password: "password", page.Code: "one-time code"}[p]
}
