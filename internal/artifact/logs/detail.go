package logs

import (
	"encoding/base64"
	"fmt"
	"math"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
)

// Detail is one request with its heads and bodies. Text and JSON each cut them to fit.
type Detail struct {
	whole Whole
	view  View
}

// Detail returns the request for display. It must have been masked already.
func (w Whole) Detail(view View) Detail {
	w.Initiator = trim(view.Placed(w.Initiator, w.Started), 4)
	return Detail{w, view}
}

// side is the request or the answer.
type side struct {
	Headers        engine.Headers `json:"headers"`
	HeadersOmitted int            `json:"headers_omitted,omitempty"`
	Body           string         `json:"body,omitempty"`
	BodyBytes      int            `json:"body_bytes"`
	// Encoding is base64 for a body that is not text, which is given only whole.
	Encoding  string `json:"encoding,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
	Missing   string `json:"missing,omitempty"`
}

// sideOf fits the headers into room bytes, and the body into as many again.
func sideOf(headers engine.Headers, content Content, room int) side {
	const leastValue = 40
	s := side{Headers: engine.Headers{}, BodyBytes: content.Bytes, Missing: content.Missing}
	left := room
	for _, each := range headers {
		each.Value = display.Shorten(each.Value, max(room/8, leastValue))
		if left -= len(each.Name) + len(each.Value); left < 0 {
			s.HeadersOmitted++
		} else {
			s.Headers = append(s.Headers, each)
		}
	}
	s.Truncated = len(content.Data) > room
	if !content.Binary {
		s.Body = display.Shorten(string(content.Data), room)
	} else if s.Encoding = "base64"; !s.Truncated {
		s.Body = base64.StdEncoding.EncodeToString(content.Data)
	}
	return s
}

// fit gives each part less room until the whole is within the budget.
func (d Detail) fit(render func(request, response side) string) string {
	room := d.view.Budget
	if room == 0 {
		room = math.MaxInt
	}
	for ; ; room = room * 9 / 10 {
		text := render(sideOf(d.whole.Sent, d.whole.Request, room), sideOf(d.whole.Received, d.whole.Response, room))
		if d.view.Budget == 0 || len(text)+envelope <= d.view.Budget || room == 0 {
			return text
		}
	}
}

// Text marks each line of a body with a bar, so that it cannot pass for one of ours.
func (d Detail) Text() string {
	summary := summarize(d.whole.Record, d.view.Budget)
	return d.fit(func(request, response side) string {
		text := summary.line(d.view, display.Address(summary.URL))
		if len(d.whole.Initiator) > 0 {
			text += "\nsent by " + d.view.Call(Blame(d.whole.Initiator))
		}
		text += "\nrequest" + request.text()
		if summary.Status != 0 {
			text += fmt.Sprint("\nresponse ", summary.Status, response.text())
		}
		return text
	})
}

func (s side) text() string {
	var text strings.Builder
	for _, each := range s.Headers {
		text.WriteString("\n  " + display.Address(each.Name) + ": " + display.Printable(each.Value))
	}
	if s.HeadersOmitted > 0 {
		fmt.Fprintf(&text, "\n  … %d more headers", s.HeadersOmitted)
	}
	switch {
	case s.Missing != "":
		text.WriteString("\n  body missing: " + s.Missing)
	case s.Encoding != "":
		fmt.Fprintf(&text, "\n  body %s, not text; --json --all gives it in base64", Size(s.BodyBytes))
	case s.BodyBytes > 0:
		if text.WriteString("\n  body " + Size(s.BodyBytes)); s.Truncated {
			text.WriteString(", cut; --all prints it whole")
		}
		for line := range strings.Lines(s.Body) {
			text.WriteString("\n  | " + display.Printable(strings.TrimRight(line, "\r\n")))
		}
	}
	return text.String()
}

// MarshalJSON gives the summary with both sides.
func (d Detail) MarshalJSON() ([]byte, error) {
	return []byte(d.fit(func(request, response side) string {
		return string(encode(struct {
			Summary
			Initiator []engine.CallSite `json:"initiator,omitempty"`
			Request   side              `json:"request"`
			Response  side              `json:"response"`
		}{summarize(d.whole.Record, d.view.Budget), d.whole.Initiator, request, response}))
	})), nil
}
