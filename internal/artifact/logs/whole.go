package logs

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/secret"
)

// Content is a body.
type Content struct {
	Data []byte
	// Bytes is its size before anything was masked.
	Bytes  int
	Binary bool
	// Missing tells why there is no Data.
	Missing string
}

// Whole is a record with its request and response bodies.
type Whole struct {
	Record
	Request, Response Content
}

// Fetch asks the browser for the request's body, and for the response's if wantsResponse is set.
func (r Record) Fetch(ctx context.Context, wantsResponse bool) Whole {
	whole := Whole{Record: r, Request: contentOf(r.Posted, nil)}
	if r.PostedLater != nil {
		whole.Request = contentOf(r.PostedLater(ctx))
	}
	hasNone := r.Method == http.MethodHead || r.Type == "preflight" || r.Status == http.StatusNoContent ||
		r.Received.Get("Content-Length") == "0"
	if r.Content != nil && wantsResponse && !hasNone {
		if whole.Response = contentOf(r.Content(ctx)); whole.Response.Missing != "" && !r.Ended {
			whole.Response.Missing = "it is still coming, or the page has not read it"
		}
	}
	return whole
}

func contentOf(data []byte, err error) Content {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return Content{Missing: "the page is too busy to give it"}
	case err != nil:
		return Content{Missing: err.Error()}
	default:
		return Content{Data: data, Bytes: len(data), Binary: !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0}
	}
}

// Masked hides the session's credentials and, unless told to reveal it, whatever else looks like one.
func (w Whole) Masked(credentials *secret.Set, reveal bool) Whole {
	w.Sent, w.Received = slices.Clone(w.Sent), slices.Clone(w.Received)
	w.hide(credentials)
	if !reveal {
		var m masker
		w.rewrite(m.url, m.header, m.body)
		w.hide(&m.found)
	}
	return w
}

func (w *Whole) hide(secrets *secret.Set) {
	if !secrets.Empty() {
		w.rewrite(secrets.Hide, func(header engine.Header) string { return secrets.Hide(header.Value) },
			func(text, _ string) string { return secrets.Hide(text) })
	}
}

func (w *Whole) rewrite(
	url func(string) string, header func(engine.Header) string, body func(text, contentType string) string,
) {
	w.URL, w.Initiator = url(w.URL), slices.Clone(w.Initiator)
	for i := range w.Initiator {
		w.Initiator[i].URL = url(w.Initiator[i].URL)
	}
	for _, headers := range []engine.Headers{w.Sent, w.Received} {
		for i := range headers {
			headers[i].Value = header(headers[i])
		}
	}
	// A form with a file in it is binary, and may still have a password.
	w.Request.Data = []byte(body(string(w.Request.Data), w.Sent.Get("Content-Type")))
	if !w.Response.Binary {
		w.Response.Data = []byte(body(string(w.Response.Data), w.MIME))
	}
}
