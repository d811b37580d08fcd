package main

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/reins/reins/internal/browser/launch"
)

// standInProxy answers every request with a page, and returns a function that lists the hosts that were asked for.
func standInProxy(t *testing.T) (address string, hosts func() []string) {
	var seen sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen.Store(r.Host, true)
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write(
			[]byte(`<title>Shop</title><form method=post><textarea></textarea><input type=password><button>Go</button>`))
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), func() (hosts []string) {
		for host := range seen.Range {
			hosts = append(hosts, host.(string))
		}
		return hosts
	}
}

func TestFullChromeCallsOnlyThePagesHosts(t *testing.T) {
	s := newShell(t)
	full, err := launch.Find("", true)
	if err != nil {
		t.Fatal(err)
	}
	proxy, hosts := standInProxy(t)
	s.env = append(s.env, "REINS_EXECUTABLE_PATH="+full, "REINS_TIMEOUT=1m")
	s.expect(0, `Shop`, "open", "http://shop.test/", "--proxy", proxy)
	s.expect(0, ``, "type", "css=textarea", "a speling mistake ")
	s.expect(0, `Shop`, "fill", "css=input", "hunter22", "--submit")
	s.expect(0, ``, "close")
	if asked := hosts(); len(asked) != 1 || asked[0] != "shop.test" {
		t.Errorf("the browser asked for %q", asked)
	}
}

func TestTheRelayLendsTheProxysPasswordToTheBrowserAlone(t *testing.T) {
	s := newShell(t)
	proxy, hosts := standInProxy(t)
	s.expect(0, `Shop`, "open", "http://shop.test/", "--proxy", "http://ada:secret@"+proxy)
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(s.status().BrowserPID) + "/cmdline")
	relay, err := url.Parse(string(regexp.MustCompile(`http://127\.0\.0\.1:\d+`).Find(line)))
	if err != nil || relay.Host == "" || strings.Contains(string(line), "secret") {
		t.Fatalf("the browser's command line is %q", line)
	}
	other := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(relay), DisableKeepAlives: true}}
	response, err := other.Get("http://other.test/")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusProxyAuthRequired || len(hosts()) != 1 {
		t.Errorf("another program got %s, and the proxy was asked for %q", response.Status, hosts())
	}

	// Each case has a browser context of its own, which must sign in to the relay again.
	s.write("suite.yaml", `[{name: a, steps: &see [Should see "Go"]}, {name: b, steps: *see}]`)
	s.expect(0, `2 passed`, "qa", "run", "suite.yaml", "--url", "http://shop.test/", "--proxy", "http://ada:secret@"+proxy)
}

// The daemon writes the files, and it was started under another umask.
func TestFilesFollowTheCallersUmask(t *testing.T) {
	s := newShell(t)
	for _, step := range []struct {
		umask, file string
		want        os.FileMode
	}{{"022", "open.png", 0o644}, {"077", "new/private.png", 0o600}, {"002", "shared.png", 0o664}, {"022", "new/private.png", 0o600}} {
		cmd, output := s.command("sh", "-c", `umask $0 && reins open "$1" && reins screenshot $2`, step.umask, s.page,
			step.file)
		if err := cmd.Run(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		if info, err := os.Stat(s.folder + "/" + step.file); err != nil || info.Mode().Perm() != step.want {
			t.Errorf("under umask %s, %s is %v, %v", step.umask, step.file, info, err)
		}
	}
}
