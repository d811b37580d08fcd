//go:build unix

package session_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/session"
	_ "github.com/reins/reins/internal/session/catalog"
)

// family is a parent session and a site for its children.
type family struct {
	*testing.T
	parent *session.Session
	site   string
}

func newFamily(t *testing.T) family {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user := r.URL.Query().Get("user"); user != "" {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: user, HttpOnly: true})
		}
		if r.URL.Path == "/file" {
			w.Header().Set("Content-Disposition", "attachment; filename=file.txt")
		}
		fmt.Fprintf(w, `<!doctype html><title>%s</title><a href="/file">File</a>`, r.Header.Get("Cookie"))
	}))
	t.Cleanup(server.Close)
	parent, err := session.Start(t.Context(), session.Config{Launch: testkit.Launch(t), Files: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(parent.Close)
	return family{t, parent, server.URL}
}

func (f family) child(storage *engine.Storage) *session.Session {
	child, err := f.parent.Isolate(f.Context(), storage)
	if err != nil {
		f.Fatal(err)
	}
	return child
}

func (f family) try(in command.Runner, name, param, value string) command.Response {
	args, _ := json.Marshal(map[string]string{param: value})
	return in.Do(f.Context(), command.Request{Command: name, Args: args, Options: page.Defaults})
}

func (f family) do(in command.Runner, name, param, value string) string {
	f.Helper()
	response := f.try(in, name, param, value)
	if response.Error != nil {
		f.Errorf("%s %s: %v", name, value, response.Error)
	}
	return response.Text
}

// expect checks the cookies that the server is sent, the local storage and the width.
func (f family) expect(in command.Runner, site, want string) {
	f.Helper()
	f.do(in, "open", "url", site)
	if got := f.do(in, "eval", "js", "[document.title, localStorage.token, innerWidth].join()"); got != `"`+want+`"` {
		f.Errorf("the page has %s, not %q", got, want)
	}
}

func TestChildrenShareNothing(t *testing.T) {
	f := newFamily(t)
	var group sync.WaitGroup
	for i := range 3 {
		child := f.child(nil)
		group.Go(func() {
			defer child.Close()
			f.expect(child, f.site, ",,1280")
			f.do(child, "set viewport", "size", fmt.Sprintf("70%dx500", i))
			f.do(child, "open", "url", fmt.Sprint(f.site, "?user=", i))
			f.do(child, "eval", "js", fmt.Sprint("localStorage.token = ", i))
			f.expect(child, f.site, fmt.Sprintf("user=%d,%[1]d,70%[1]d", i))
			if reply := f.do(child, "click", "target", "a"); strings.Count(reply, "download") != 1 {
				t.Errorf("child %d was not told of its own download alone: %s", i, reply)
			}
		})
	}
	group.Wait()
	f.expect(f.parent, f.site, ",,1280")
}

func TestChildStartsFromSavedState(t *testing.T) {
	f := newFamily(t)
	other := strings.Replace(f.site, "127.0.0.1", "localhost", 1)
	first := f.child(nil)
	for user, site := range map[string]string{"ada": f.site, "bob": other} {
		f.do(first, "open", "url", site+"?user="+user)
		f.do(first, "eval", "js", "localStorage.token = '"+user+"'")
	}
	saved, err := first.Storage(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	first.Close()
	encoded, _ := json.Marshal(saved)
	const cookie = `{"name":"user","value":"ada","domain":"127.0.0.1","path":"/","expires":-1,"httpOnly":true,"secure":false,"sameSite":"Lax"}`
	var restored engine.Storage
	if err := json.Unmarshal(encoded, &restored); err != nil || !strings.Contains(string(encoded), cookie) {
		t.Fatalf("%s: %v", encoded, err)
	}
	second := f.child(&restored)
	f.expect(second, f.site, "user=ada,ada,1280")
	f.expect(second, other, "user=bob,bob,1280")
	f.do(second, "eval", "js", "localStorage.clear()")
	f.expect(second, other, "user=bob,,1280")
	if tabs := second.Do(t.Context(), command.Request{Command: "tab list"}).Text; !strings.HasPrefix(tabs, "t1 ") ||
		strings.Contains(tabs, "\n") {
		t.Errorf("the tabs are %s", tabs)
	}
}

func TestCrashCostsOnlyTheChildrenThatRun(t *testing.T) {
	f := newFamily(t)
	lost := f.child(nil)
	if err := syscall.Kill(-f.parent.Info().BrowserPID, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	if !testkit.Eventually(lost.BrowserGone) {
		t.Fatal("the child did not notice")
	}
	if failure := f.try(lost, "eval", "js", "1").Error; failure == nil || failure.Code != fault.Crashed {
		t.Errorf("the child answered %v", failure)
	}
	lost.Close()
	f.expect(f.child(nil), f.site, ",,1280")
}

func TestClosedChildrenLeaveNothing(t *testing.T) {
	f := newFamily(t)
	before := runtime.NumGoroutine()
	for range 5 {
		child := f.child(nil)
		f.do(child, "open", "url", "data:text/html,<iframe></iframe>")
		child.Close()
		if f.try(child, "eval", "js", "1").Error == nil {
			t.Error("a closed child ran a command")
		}
	}
	if !testkit.Eventually(func() bool { return runtime.NumGoroutine() <= before }) {
		t.Errorf("%d goroutines became %d", before, runtime.NumGoroutine())
	}
}
