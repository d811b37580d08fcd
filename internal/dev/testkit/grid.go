package testkit

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
)

// Grid stands in for a Selenium Grid whose nodes are a real ChromeDriver. It wants the user "tester"
// with the key "grid-key", names its CDP sockets by an inner host as one in a container does, and
// counts its sessions at /counts.
func Grid(tb testing.TB, chromeDriver string) (address string) {
	g := &grid{driver: chromeDriver, debuggers: map[string]string{}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /session", g.create)
	routes.HandleFunc("DELETE /session/{id}", g.end)
	routes.HandleFunc("GET /session/{id}/se/cdp", g.relay)
	routes.HandleFunc("GET /session/{id}/timeouts", g.pass)
	routes.HandleFunc("GET /counts", func(w http.ResponseWriter, _ *http.Request) {
		g.mu.Lock()
		defer g.mu.Unlock()
		fmt.Fprintf(w, "open=%d most=%d\n", len(g.debuggers), g.most)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, key, _ := r.BasicAuth(); user != "tester" || key != "grid-key" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	tb.Cleanup(server.Close)
	return strings.Replace(server.URL, "://", "://tester:grid-key@", 1)
}

type grid struct {
	driver string

	mu        sync.Mutex
	debuggers map[string]string
	most      int
}

func (g *grid) pass(w http.ResponseWriter, r *http.Request) {
	status, value := askDriver(g.driver, r, nil)
	answerAsDriver(w, status, value)
}

func (g *grid) create(w http.ResponseWriter, r *http.Request) {
	status, value := askDriver(g.driver, r, bodyOf(r))
	if id := dig[string](value, "sessionId"); id != "" {
		dig[object](value, "capabilities")["se:cdp"] = "ws://node.invalid:4444/session/" + id + "/se/cdp"
		g.mu.Lock()
		g.debuggers[id] = dig[string](value, "capabilities", "goog:chromeOptions", "debuggerAddress")
		g.most = max(g.most, len(g.debuggers))
		g.mu.Unlock()
	}
	answerAsDriver(w, status, value)
}

func (g *grid) end(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	delete(g.debuggers, r.PathValue("id"))
	g.mu.Unlock()
	g.pass(w, r)
}

func (g *grid) relay(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	debugger := g.debuggers[r.PathValue("id")]
	g.mu.Unlock()
	response, err := http.Get("http://" + debugger + "/json/version")
	if err != nil {
		refuseAsDriver(w, "invalid session id", err.Error())
		return
	}
	defer response.Body.Close()
	var about any
	_ = json.NewDecoder(response.Body).Decode(&about)
	socket, err := url.Parse(strings.Replace(dig[string](about, "webSocketDebuggerUrl"), "ws", "http", 1))
	if err != nil {
		refuseAsDriver(w, "unknown error", err.Error())
		return
	}
	(&httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) {
		p.Out.URL, p.Out.Host = socket,
			socket.Host
	}}).ServeHTTP(
		w, r)
}
