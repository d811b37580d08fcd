package chromium

import (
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

	"github.com/reins/reins/internal/browser/cdp"
)

// scratch is a hidden tab in which every origin serves an empty page, without any network request. It exists because
// only a document of an origin can reach that origin's storage.
type scratch struct {
	browser *Browser
	id      target.ID
	session cdp.Session
}

// expectedScratch claims the next page that an opener opens, or that the browser opens if the id is empty. A page has
// no URL yet when it is attached, so there is no other way to recognise it.
type expectedScratch struct {
	opener  target.ID
	arrived chan *attachment
}

// claimScratch reports whether a new page is a scratch tab.
func (a *attachment) claimScratch(info *target.Info) bool {
	expected := a.browser.scratch
	if expected == nil || expected.opener != info.OpenerID || a.browser.isPersons(a.session) {
		return false
	}
	expected.arrived <- a
	a.browser.scratch = nil
	return true
}

// adopt makes the page that create opens the scratch tab, and cuts it off from the network.
func (s *scratch) adopt(ctx context.Context, opener target.ID, create func(ctx context.Context) error) error {
	b, expected := s.browser, &expectedScratch{opener, make(chan *attachment, 1)}
	if b.dialect != nil {
		return b.dialect.cannot("reach storage or the clipboard without a page")
	}
	expect := func(next *expectedScratch) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.scratch = next
	}
	b.creating.Lock()
	defer b.creating.Unlock()
	expect(expected)
	defer expect(nil)
	// The call outlives ctx, since a page that arrived later would be taken for the site's own popup.
	detached, cancel := context.WithTimeout(context.WithoutCancel(ctx), contextTimeout)
	defer cancel()
	if err := create(detached); err != nil {
		return err
	}
	select {
	case opened := <-expected.arrived:
		s.id, s.session = opened.id, opened.session
	case <-detached.Done():
		return detached.Err()
	}
	err := cdp.WaitAll(ctx, watchNetwork(s.session),
		cdp.Send(s.session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}),
		cdp.Send(s.session, fetch.Enable, fetch.EnableParams{}))
	if err != nil {
		s.close()
	}
	return err
}

func (s *scratch) open(ctx context.Context) error {
	return s.adopt(ctx, "", func(ctx context.Context) error {
		_, err := s.browser.createPage(ctx, target.CreateTargetParams{})
		return err
	})
}

// openFrom opens the scratch tab from another tab, so that it gets a copy of that tab's session
// storage for every origin.
func (s *scratch) openFrom(ctx context.Context, opener *tab) error {
	const timeout = 3 * time.Second
	brief, cancel := context.WithTimeout(ctx, timeout)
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
	return s.adopt(ctx, opener.id, func(ctx context.Context) error {
		answer, err := ask(ctx, opener, top.session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: "open() !== null", UniqueContextID: top.world, UserGesture: new(true),
		})
		if err == nil && string(answer.Result.Value) != "true" {
			return errors.New("the page may not open a window")
		}
		return err
	})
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
		Expression:   fmt.Sprintf("(async () => JSON.stringify(await (%s)(JSON.parse(%s)) ?? null))()", function, quoted),
		AwaitPromise: new(true),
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
		s.id = ""
	}
}
