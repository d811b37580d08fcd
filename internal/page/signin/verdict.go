package signin

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
)

// nextForm waits for the site to make up its mind, and returns no form if it asks for nothing more.
func (l *login) nextForm(ctx context.Context) (next loginForm, err error) {
	if l.last.NotSubmitted != "" {
		return nil, fault.New(fault.Rejected, "%s", l.last.NotSubmitted).
			WithHint("fill in that field and add --no-navigate, or save the login again")
	}
	errBusy := &page.Refusal{
		Code: fault.Timeout, Reason: "the site has not answered the sign-in",
		Hint: "see with `snapshot` how it ends; a slow site needs a longer --timeout",
	}
	err = l.Retry(ctx, func(ctx context.Context) error {
		view, err := viewLogin(ctx, l.Page, l.account.Origin)
		if err != nil {
			return err
		}
		state, _ := l.Tab().State()
		hasProved := l.given[page.Password] != nil || l.given[page.Code] != nil
		again := l.askedAgain(view.form)
		switch {
		case state.Navigating || state.URL == l.sentFrom && slices.ContainsFunc(state.Requests, l.mayBeTheAnswer):
			return errBusy
		case view.form[page.Password] != nil && l.given[page.Password] == nil,
			view.form[page.Code] != nil && l.given[page.Code] == nil &&
				(view.form[page.Password] == nil || l.account.Code != nil):
			next = view.form
		case view.status >= 400 && l.DocumentID() != l.sentIn:
			return page.Finally(l.refusedBy(ctx, fmt.Sprint("the site answered with status ", view.status)))
		case again != nil:
			r := l.refusedBy(ctx, "the site asks for the "+noun(again.part)+" again")
			r.Final = r.Quote != nil || again.Empty || again.Invalid || again.Node.Key() != l.given[again.part].Node.Key()
			return r
		case view.foreign != "" && (!hasProved || view.foreignPassword):
			return page.WrongOrigin("the next form", view.foreign, l.account.Origin)
		case !hasProved:
			r := l.refusedBy(ctx, "the site did not ask for a password")
			r.Final = r.Quote != nil
			return r
		}
		return nil
	})
	return next, err
}

// mayBeTheAnswer tells a request that sent something, and still waits, from a poll or a stream.
func (l *login) mayBeTheAnswer(request engine.Request) bool {
	return request.Method == http.MethodPost && request.Type != "ping" && request.Answered.IsZero() &&
		request.Started.After(l.sentAt)
}

type repeatedField struct {
	*loginField
	part page.Part
}

// askedAgain returns a field that shows the last answer not to have been taken. A page behind the sign-in may have an
// email field too.
func (l *login) askedAgain(form loginForm) *repeatedField {
	for _, part := range []page.Part{page.Password, page.Code, page.Username} {
		field, earlier := form[part], l.given[part]
		if field != nil && earlier != nil &&
			(part == page.Password || field.Words == earlier.Words && field.FormWords == earlier.FormWords) {
			return &repeatedField{field, part}
		}
	}
	return nil
}

// refusedBy quotes the page's own words for a failure, if it has any.
func (l *login) refusedBy(ctx context.Context, reason string) *page.Refusal {
	r := &page.Refusal{
		Code: fault.Rejected, Reason: "not signed in: " + reason,
		Hint: "`snapshot` shows the page; a person corrects the login with `auth save`",
	}
	if complaint, _ := l.findLine(ctx, loginWords().refusal); complaint != "" {
		r.Reason, r.Quote = r.Reason+", and says", &complaint
	}
	return r
}

// findLine returns the first of the origin's lines of text that matches, if any, and how many it shows.
func (l *login) findLine(ctx context.Context, pattern *regexp.Regexp) (text string, lines int) {
	documents, err := l.Documents(ctx)
	if err != nil {
		return "", 0
	}
	frames, _ := page.InEach(ctx, documents, func(ctx context.Context, document engine.Document) ([]string, error) {
		return page.Call(ctx, document, jsShownLines(l.account.Origin))
	})
	texts := slices.Concat(frames...)
	if at := slices.IndexFunc(texts, pattern.MatchString); at >= 0 {
		text = l.Credentials().Hide(texts[at])
	}
	return text, len(texts)
}

// judge catches a refusal or a challenge that comes without a form. A long page elsewhere may have such words for other
// reasons.
func (l *login) judge(ctx context.Context) error {
	const shortPage = 20
	ctx, cancel := l.Bounded(ctx)
	defer cancel()
	if complaint, lines := l.findLine(ctx, loginWords().refusal); complaint != "" && lines <= shortPage {
		return l.refusedBy(ctx, "the form has gone, but the site has not let you in")
	}
	if challenge, lines := l.findLine(ctx, loginWords().challenge); challenge != "" && lines <= shortPage {
		return &page.Refusal{
			Code: fault.Failed, Reason: "not signed in yet: the site says", Quote: &challenge,
			Hint: "a person must do that; --restore then keeps the sign-in",
		}
	}
	return ctx.Err()
}
