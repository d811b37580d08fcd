package har

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/secret"
)

func TestAddressesBecomeValidURIs(t *testing.T) {
	for address, want := range map[string]string{
		"http://a.test/x?q=a%20b": "http://a.test/x?q=a%20b",
		"http://a.test/?a[]={é}|": "http://a.test/?a%5B%5D=%7B%C3%A9%7D%7C",
		"http://[::1]:80/[x]":     "http://[::1]:80/%5Bx%5D",
		"http://a.test/5%/%zz/%4": "http://a.test/5%25/%25zz/%254",
		"http://a.test/%41":       "http://a.test/%41",
	} {
		if got := asURI(address); got != want {
			t.Errorf("%s became %s", address, got)
		}
	}
}

func TestAQueryKeepsItsOrderAndWhatCannotBeDecoded(t *testing.T) {
	if got := fmt.Sprint(queryOf("http://a.test/?b=1+2&&a&b=%zz&c=x=y")); got != "[{b 1 2} {a } {b %zz} {c x=y}]" {
		t.Error(got)
	}
}

func TestPhasesAddUpToTheTotal(t *testing.T) {
	phases := engine.Phases{DNS: 1, Connect: 4, TLS: 3, Wait: 5}
	for elapsed, want := range map[time.Duration][2]float64{25 * time.Millisecond: {15, 25}, 0: {0, 10}} {
		if timings, total := timingsOf(engine.Exchange{Phases: phases, Elapsed: elapsed}); timings["receive"] != want[0] || total != want[1] {
			t.Errorf("%s gave %v, in all %v", elapsed, timings, total)
		}
	}
}

func TestAnArchiveHasTheRequestsSinceItsStart(t *testing.T) {
	body := func(data string, err error) engine.Body {
		return func(context.Context) ([]byte, error) { return []byte(data), err }
	}
	const token, text, binary = "Bearer abcdefghijklmnop", `"text":"hello"`, `"text":"AP8="`
	for options, want := range map[Options][3]bool{
		{Content: "text"}:               {false, true, false},
		{Content: "all"}:                {false, true, true},
		{Content: "none", Reveal: true}: {true, false, false},
	} {
		requests := logs.NewRequests()
		requests.Add(engine.Exchange{Serial: 1, URL: "http://a.test/earlier", Ended: true}, "t1")
		recorder, err := Start(requests, &secret.Set{}, options)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(recorder.Close)
		for _, exchange := range []engine.Exchange{
			{Serial: 2, Ended: true, MIME: "text/plain", Content: body("hello", nil), Sent: engine.Headers{{Name: "Authorization", Value: token}}},
			{Serial: 3, Ended: true, MIME: "image/png", Content: body("\x00\xff", nil)},
			{Serial: 4, Ended: true, Failure: "net::ERR_FAILED"},
			{Serial: 5},
		} {
			if requests.Add(exchange, "t1") {
				recorder.Ended(exchange.Serial)
			}
		}
		saved, err := recorder.Save(t.Context(), filepath.Join(t.TempDir(), "a.har"), "1.0")
		data, _ := os.ReadFile(saved.Path)
		has := func(part string) bool { return bytes.Contains(data, []byte(part)) }
		if err != nil || saved != (Saved{Path: saved.Path, Requests: 4, Failed: 1}) || !json.Valid(data) || has("earlier") ||
			!has("unfinished") || [3]bool{has(token), has(text), has(binary)} != want {
			t.Errorf("%+v gave %+v, %v:\n%s", options, saved, err, data)
		}
	}
}
