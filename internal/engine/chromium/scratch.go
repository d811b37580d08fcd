package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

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
	answer, err := cdp.Call(ctx, s.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf("(%s)(%s) ?? null", function, encoded), ReturnByValue: new(true),
	})
	if err != nil {
		return translate(err)
	}
	if answer.ExceptionDetails != nil {
		return errors.New(exceptionText(answer.ExceptionDetails))
	}
	return cdp.Decode(answer.Result.Value, result)
}

func (s *scratch) close() {
	if s.id != "" {
		cdp.Send(s.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: s.id})
	}
}
