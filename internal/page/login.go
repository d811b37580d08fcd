package page

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// Account is what signs in to one origin.
type Account struct {
	Origin, Username, Password string
	// Code gives the present one-time code. It is nil for an account that has none.
	Code func() string
}

// Value returns a part, or "" if the account lacks it.
func (a Account) Value(part Part) string {
	if part == Code && a.Code != nil {
		return a.Code()
	}
	return map[Part]string{Username: a.Username, Password: a.Password}[part]
}

// LoggedIn is the reply to a sign-in.
type LoggedIn struct {
	Acted
	// Opened is the address that it began by opening, if it did.
	Opened string `json:"opened,omitempty"`
}

// login is a sign-in under way. Its page is quiet, since only the last step's is printed.
type login struct {
	*Page
	account Account
	// given has the field that each part went into.
	given   loginForm
	trouble []string
	// last is the latest step, sent at sentAt from the address sentFrom, in the document sentIn.
	last             Acted
	sentAt           time.Time
	sentFrom, sentIn string
	// The tokens that the browser had before the first form, which was at formAddress, and before the last.
	beforeFirst, beforeLast []token
	formAddress             string
}

// LogIn opens an address, if given, and answers the site's forms until it asks no more.
func (p *Page) LogIn(ctx context.Context, account Account, address string) (LoggedIn, error) {
	p.KeepSecret(account.Password)
	quiet := *p
	quiet.options.Quiet = true
	l := &login{Page: &quiet, account: account, given: loginForm{}}
	if address != "" {
		err := l.note(l.Open(ctx, address))
		if p.tab = l.tab; err != nil {
			return LoggedIn{}, err
		}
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
		done += " as " + QuoteBriefly(account.Username)
	}
	shown, err := p.act(ctx, func(a *action) error {
		a.done, a.showsPage, a.unfolded = []string{done}, true, true
		if a.options.Budget > 0 {
			a.options.Budget = max(a.options.Budget-len(strings.Join(l.trouble, "\n! "))-3, MinBudget)
		}
		return nil
	})
	shown.Trouble, shown.Tabs = append(shown.Trouble, l.trouble...), append(l.last.Tabs, shown.Tabs...)
	return LoggedIn{shown, address}, err
}

func (l *login) note(step Acted, err error) error {
	const mostTrouble = 5
	l.last, l.trouble = step, append(l.trouble, step.Trouble...)
	l.trouble = l.trouble[max(len(l.trouble)-mostTrouble, 0):]
	if err == nil && step.Dialog != nil {
		return engine.ErrDialog
	}
	return err
}

func (l *login) firstForm(ctx context.Context) (form loginForm, err error) {
	err = l.Retry(ctx, func(ctx context.Context) error {
		view, err := l.viewLogin(ctx, l.account.Origin)
		if form = view.form; err != nil || form != nil {
			return err
		}
		if view.foreign != "" {
			return wrongOrigin("the sign-in form", view.foreign, l.account.Origin)
		}
		return &Refusal{
			Code:   fault.NotFound,
			Reason: "there is no sign-in form at " + display.Address(l.LastURL()),
			Hint: "the session may be signed in already; else bring up the form and add --no-navigate, or use `fill TARGET " +
				"--secret NAME`",
		}
	})
	return form, err
}

// answer fills in a form and sends it.
func (l *login) answer(ctx context.Context, form loginForm) (Acted, error) {
	return l.act(ctx, func(a *action) error {
		var last filled
		l.sentFrom, l.sentIn, l.sentAt = l.LastURL(), l.tab.document, time.Now()
		for _, part := range []Part{Username, Password, Code} {
			field, value := form[part], l.account.Value(part)
			if field == nil || value == "" && form[Password] != nil || l.given[part] != nil && !field.Empty {
				continue
			}
			if value == "" {
				return about(
					&Refusal{Code: fault.Failed, Reason: "asks for a " + part.noun() + ", and the login has none", Final: true,
						Hint: "`fill` it by hand, or save the login again with --" + string(part)},
					field.Node,
				)
			}
			err := a.Retry(ctx, func(ctx context.Context) error {
				ready, err := a.prepare(ctx, field.Element, true)
				if err == nil {
					last, err = a.fillConfined(ctx, ready, value, Confinement{l.account.Origin, part})
				}
				return err
			})
			if l.given[part] = field; err == nil {
				err = a.confirm(ctx, &last)
			}
			if err != nil {
				return err
			}
		}
		if err := l.send(ctx, a, last, form[Code] != nil && form[Password] == nil); err != nil {
			return err
		}
		a.delivered = true
		return a.settle(ctx)
	})
}

func (p Part) noun() string {
	return map[Part]string{Username: "user name", Password: "password", Code: "one-time code"}[p]
}

// send prefers a plainly named button. Enter serves every language, and a button under a banner.
func (l *login) send(ctx context.Context, a *action, last filled, maySendItself bool) error {
	ctx, cancel := a.bounded(ctx)
	defer cancel()
	if maySendItself {
		now, err := Ask(ctx, last.Element, jsReadBack())
		if err != nil || now == nil || now.Node == nil || now.Value == "" || slices.Contains(now.Node.States, "disabled") {
			return ignoreGone(err)
		}
	}
	button, err := Ask(ctx, last.Element, jsSignInButton())
	if err == nil && button != nil {
		_, err = a.click(ctx, last.in(*button), Click{}, 0)
		if r, isRefusal := Refused(err); !isRefusal || r.Final {
			return err
		}
	} else if err != nil {
		return err
	}
	_, err = a.pressEnter(ctx, last.Element)
	return err
}
