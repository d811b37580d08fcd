package chromium

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/engine"
)

// scratchURL marks a scratch tab as it is attached.
const scratchURL = "about:blank#reins-scratch"

// scratch is a tab that nobody is told of, in which every origin has an empty page and
// no server is asked. Only a document of an origin can reach that origin's storage.
type scratch struct {
	browser *Browser
	id      target.ID
	session cdp.Session
}

func (s *scratch) open(ctx context.Context) error {
	b := s.browser
	created, err := cdp.Call(ctx, b.root, target.CreateTarget, target.CreateTargetParams{URL: scratchURL, BrowserContextID: b.id})
	if err != nil {
		return err
	}
	s.id = created.TargetID
	b.mu.Lock()
	for _, each := range b.targets {
		if each.id == s.id {
			s.session = each.session
		}
	}
	b.mu.Unlock()
	if s.session.ID == "" {
		return engine.ErrTabClosed
	}
	return s.cutOff(ctx)
}

// openFrom has a tab open the scratch tab, which so gets a copy of its session storage for every origin.
func (s *scratch) openFrom(ctx context.Context, opener *tab) error {
	const patience = 3 * time.Second
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	documents, err := opener.Documents(brief)
	if err != nil {
		return err
	}
	top, _ := documents[0].(*document)
	// A stuck page would open the window later, when nobody expects it.
	if err := top.Load(brief, ""); err != nil {
		return err
	}
	b, opened := s.browser, make(chan *attachment, 1)
	expect := func(next chan *attachment) {
		b.mu.Lock()
		defer b.mu.Unlock()
		opener.opensScratch = next
	}
	expect(opened)
	defer expect(nil)
	answer, err := ask(ctx, opener, top.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "open() !== null", UniqueContextID: top.world, UserGesture: new(true),
	})
	if err != nil || string(answer.Result.Value) != "true" {
		return cmp.Or(err, errors.New("the page may not open a window"))
	}
	select {
	case popup := <-opened:
		s.id, s.session = popup.id, popup.session
		return s.cutOff(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// claimScratch tells whether a new page is a scratch tab.
func (a *attachment) claimScratch(info *target.Info) bool {
	opener := a.browser.tabs[info.OpenerID]
	if opener == nil || opener.opensScratch == nil {
		return info.URL == scratchURL && info.OpenerID == ""
	}
	opener.opensScratch <- a
	opener.opensScratch = nil
	return true
}

func (s *scratch) cutOff(ctx context.Context) error {
	return cdp.WaitAll(ctx, watchNetwork(s.session),
		cdp.Send(s.session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}),
		cdp.Send(s.session, fetch.Enable, fetch.EnableParams{}))
}

func answerBlank(session cdp.Session, id fetch.RequestID) {
	cdp.Send(session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: id, ResponseCode: http.StatusOK, Body: []byte("<!doctype html>"),
		ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
	})
}

// run calls a JavaScript function in an origin.
func (s *scratch) run(ctx context.Context, origin, function string, argument, result any) error {
	if s.id == "" {
		if err := s.open(ctx); err != nil {
			return translate(err)
		}
	}
	arrival, err := cdp.Call(ctx, s.session, page.Navigate, page.NavigateParams{URL: origin + "/"})
	if err != nil {
		return translate(err)
	}
	if arrival.ErrorText != "" {
		return errors.New(arrival.ErrorText)
	}
	encoded, _ := json.Marshal(argument) // It is plain data of our own.
	// As a literal, a key named __proto__ would be lost.
	quoted, _ := json.Marshal(string(encoded))
	answer, err := cdp.Call(ctx, s.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf("(async () => JSON.stringify(await (%s)(JSON.parse(%s)) ?? null))()", function, quoted), AwaitPromise: new(true),
	})
	if err != nil {
		return translate(err)
	}
	if answer.ExceptionDetails != nil {
		return errors.New(exceptionText(answer.ExceptionDetails))
	}
	var text string
	if err := cdp.Decode(answer.Result.Value, &text); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}

func (s *scratch) close() {
	if s.id != "" {
		cdp.Send(s.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: s.id})
	}
}
