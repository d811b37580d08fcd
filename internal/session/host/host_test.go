package host

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

func TestAKeyTravelsOnlyOverTLSOrLoopback(t *testing.T) {
	for address, want := range map[string]string{
		"localhost:7000": "http://localhost:7000", "[::1]:7000": "http://[::1]:7000", "a.test/reins/": "https://a.test/reins",
		"127.0.0.1.a.test": "https://127.0.0.1.a.test", "http://a.test": "", "https://ada@a.test": "", "https://a.test?x": "", "ws://localhost": "",
	} {
		client, err := newRemoteClient(address, "key", "default")
		if fault.Is(err, fault.Usage) != (want == "") || err == nil && client.address != want {
			t.Errorf("%s gave %+v, %v", address, client, err)
		}
	}
}

func TestARemoteCallSendsOnlyChangedOptionsAndTrustsOnlyReins(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/get_text" {
			w.Header().Set(ReplyHeader, "text")
		}
		body, _ := io.ReadAll(r.Body)
		_ = json.NewEncoder(w).Encode(command.Response{Text: r.URL.RawQuery + " " + string(body)})
	}))
	defer server.Close()
	client, _ := newRemoteClient(server.URL, "key", "work")
	request := command.Request{Command: "get text", Args: []byte(`{"id":9007199254740993}`), Options: page.Defaults}
	request.Options.Nth = 2
	if got := client.Do(t.Context(), request); got.Text != `session=work {"id":9007199254740993,"nth":2}` {
		t.Errorf("%+v", got)
	}
	if got := client.Do(t.Context(), command.Request{Command: "other"}); !fault.Is(got.Err(), fault.Connection) {
		t.Errorf("another server's JSON gave %+v", got)
	}
}

func TestSettingsThatContradictTheBackendAreRefused(t *testing.T) {
	const driver = "http://127.0.0.1:4444"
	for _, each := range []struct {
		settings config.Values
		flagged  []string
		want     string
	}{
		{config.Values{"cdp": "9222", "engine": "Chrome", "headed": "false", "executable-path": "/chrome"}, nil, ""},
		{config.Values{"cdp": "9222", "executable-path": "/chrome"}, []string{"executable-path"}, "--executable-path would have no effect with --cdp"},
		{config.Values{"cdp": "9222", "headed": "true"}, nil, "--headed would have no effect with --cdp"},
		{config.Values{"cdp": "9222", "webdriver": driver}, nil, "--cdp and --webdriver each choose the browser"},
		{config.Values{"provider": "kernal"}, nil, `there is no provider "kernal"`},
		{config.Values{"capabilities": "{}"}, nil, "--capabilities are for a WebDriver"},
		{config.Values{"webdriver": driver, "capabilities": "null"}, nil, "--capabilities is not a JSON object"},
		{config.Values{"webdriver": driver, "capabilities": `{"pageLoadStrategy":"eager"}`}, nil, "--capabilities cannot have pageLoadStrategy"},
	} {
		got := ""
		if err := (&Host{Settings: each.settings, flagged: each.flagged}).chooseBackend(t.Context(), &launch.Options{}); err != nil {
			got = fault.From(err).Message
		}
		if got != each.want {
			t.Errorf("%v gave %q", each.settings, got)
		}
	}
}

func TestJSONKeepsAFailureOnStandardOutput(t *testing.T) {
	response := command.Response{Notice: "slow", Error: fault.New(fault.NotFound, "no button")}
	for asJSON, want := range map[string][2]string{
		"false": {"", "note: slow\nerror: not found: no button\n"},
		"true":  {`{"ok":false,"error":{"code":"not_found","message":"no button","hint":""}}` + "\n", "note: slow\n"},
	} {
		var out, errs strings.Builder
		h := &Host{Streams: Streams{Out: &out, Err: &errs}, Settings: config.Values{"json": asJSON}}
		if err := h.Print(response); err != nil || [2]string{out.String(), errs.String()} != want {
			t.Errorf("json=%s printed %q and %q, %v", asJSON, &out, &errs, err)
		}
	}
}
