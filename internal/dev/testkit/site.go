// Package testkit holds what the tests share: a loopback site and a real browser.
package testkit

import (
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The request is synchronous, so an entry has arrived by the time that a command returns,
// and a test needs no pause to know that one is absent.
const logScript = `function log(entry) {
	try {
		const request = new XMLHttpRequest();
		request.open('POST', '/log', false);
		request.send(String(entry));
	} catch {
		navigator.sendBeacon('/log', String(entry));
	}
}`

// Site serves a folder as two sites, Base and Other, and replaces $BASE and $OTHER in its pages.
//
// A page that loads /log.js tells what happened to it with log("…"), so that no verdict rests
// on reins itself. Any address takes ?delay=MS, ?status=N, ?header=Name:value (sent in the
// reply), ?echo=Name (logs "FILE Name: value" from the request) and ?stream (never ends).
type Site struct {
	Base, Other string

	folder string
	server *httptest.Server
	mu     sync.Mutex
	log    []string
}

// NewSite starts serving.
func NewSite(folder string) *Site {
	site := &Site{folder: folder}
	site.server = httptest.NewUnstartedServer(site)
	site.Base = "http://" + site.server.Listener.Addr().String()
	site.Other = strings.Replace(site.Base, "127.0.0.1", "localhost", 1)
	site.server.Start()
	return site
}

// Close ends the requests that are being held, too.
func (s *Site) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

// Log returns the entries so far.
func (s *Site) Log() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.log)
}

func (s *Site) record(entry string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log = append(s.log, entry)
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, query := path.Clean(r.URL.Path)[1:], r.URL.Query()
	sent, _ := io.ReadAll(r.Body)
	if name == "log" {
		s.record(string(sent))
		return
	}
	for _, header := range query["echo"] {
		s.record(name + " " + header + ": " + r.Header.Get(header))
	}
	delay, _ := strconv.Atoi(query.Get("delay"))
	select {
	case <-time.After(time.Duration(delay) * time.Millisecond):
	case <-r.Context().Done():
		return
	}
	body, status := s.read(name)
	if query.Has("status") {
		status, _ = strconv.Atoi(query.Get("status"))
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	if kind := mime.TypeByExtension(path.Ext(name)); kind != "" {
		w.Header().Set("Content-Type", kind)
	}
	for _, header := range query["header"] {
		key, value, _ := strings.Cut(header, ":")
		w.Header().Set(key, value)
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
	if query.Has("stream") {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
}

func (s *Site) read(name string) (body string, status int) {
	if name == "log.js" {
		return logScript, http.StatusOK
	}
	data, err := os.ReadFile(filepath.Join(s.folder, name))
	if err != nil {
		return "", http.StatusNotFound
	}
	return strings.NewReplacer("$BASE", s.Base, "$OTHER", s.Other).Replace(string(data)), http.StatusOK
}
