//go:build apps && unix

package main

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reins/reins/internal/dev/testkit"
)

// plant is a fault between the browser and an app, and what the case that it breaks must say.
type plant struct {
	inCase string
	// in matches the method and address. After "> " the request is changed, and otherwise the response's head and body.
	in, old, with string
	says          string
}

func (p *plant) change(request *http.Request, isRequest bool, text string) string {
	if p == nil || strings.HasPrefix(p.in, "> ") != isRequest ||
		!regexp.MustCompile(strings.TrimPrefix(p.in, "> ")).MatchString(request.Method+" "+request.URL.RequestURI()) {
		return text
	}
	return regexp.MustCompile(p.old).ReplaceAllString(text, p.with)
}

func (p *plant) changeBody(request *http.Request, isRequest bool, body io.ReadCloser) (io.ReadCloser, int64) {
	defer body.Close()
	text, _ := io.ReadAll(body) // The case then fails for another reason than the planted one.
	text = []byte(p.change(request, isRequest, string(text)))
	return io.NopCloser(bytes.NewReader(text)), int64(len(text))
}

// behindProxy serves an app with whichever fault is planted at the time.
func behindProxy(t *testing.T, app string, planted *atomic.Pointer[plant]) string {
	target, _ := url.Parse(app) // It is a test server's.
	server := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Host, r.Out.URL.RawQuery = r.In.Host, planted.Load().change(r.In, true, r.In.URL.RawQuery)
			if r.Out.Header.Del("Accept-Encoding"); r.Out.Body != nil {
				r.Out.Body, r.Out.ContentLength = planted.Load().changeBody(r.In, true, r.Out.Body)
			}
		},
		ModifyResponse: func(r *http.Response) error {
			if r.StatusCode == http.StatusSwitchingProtocols {
				return nil
			}
			r.Body, r.ContentLength = planted.Load().changeBody(r.Request, false, r.Body)
			if r.Header.Del("Content-Length"); r.Header.Get("Content-Disposition") != "" {
				r.Header.Set("Content-Disposition", planted.Load().change(r.Request, false, r.Header.Get("Content-Disposition")))
			}
			return nil
		},
	})
	t.Cleanup(server.Close)
	return server.URL
}

// runSuite runs a copy of an app's suite, $SUITE_RUNS times in a row, and then once for each fault.
func runSuite(t *testing.T, name, app string, faults []plant) {
	var planted atomic.Pointer[plant]
	folder, address := t.TempDir(), behindProxy(t, app, &planted)
	if err := os.CopyFS(folder, os.DirFS(filepath.Join("../../testdata", name))); err != nil {
		t.Fatal(err)
	}
	run := func(t *testing.T, more ...string) (string, error) {
		reins := exec.CommandContext(t.Context(), "reins",
			append([]string{"qa", "run", "qa", "--url", address, "--workers", "1"}, more...)...)
		reins.Dir, reins.Env = folder, append(os.Environ(), "REINS_HOME="+t.TempDir(),
			"REINS_EXECUTABLE_PATH="+testkit.Executable(t))
		output, err := reins.CombinedOutput()
		return string(output), err
	}
	t.Run("passes", func(t *testing.T) {
		runs, _ := strconv.Atoi(cmp.Or(os.Getenv("SUITE_RUNS"), "1"))
		for range max(runs, 1) {
			if output, err := run(t); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
		}
	})
	for i, fault := range faults {
		t.Run("fault-"+strconv.Itoa(i+1), func(t *testing.T) {
			planted.Store(&fault)
			if output, err := run(t, "--name", fault.inCase); err == nil ||
				!regexp.MustCompile(fault.says).MatchString(output) {
				t.Errorf("%s must fail with %s:\n%s", fault.inCase, fault.says, output)
			}
		})
	}
}

func TestAppDjangoSuite(t *testing.T) {
	const list, form = `GET /admin/library/book/\?`, "POST /admin/library/book/add/"
	runSuite(t, "django", testkit.Django(t), []plant{
		{"signed in", "GET /admin/$", "<title>Site", "<title>Our", `the title: expected "Site .*, actual "Our `},
		{"signed in", "GET /admin/$", "</body>", "<script>missing()</script>", `console errors: expected none, actual 1.*missing is not defined`},
		{"wrong password", "POST /admin/login/", `value="bob"`, "", `expected value "bob", actual ""`},
		{"first page", list, `<tr><td class="action-checkbox">.*>Book 13<.*</tr>`, "", `expected 25 rows, actual 24 rows`},
		{"first page", list, `nowrap">Calvino`, `nowrap">Calvin`, `expected text "Calvino", actual "Calvin"`},
		{"filter by Borges", "> " + list, "author__id__exact=2", "author__id__exact=3",
			`"Borges".*expected selected, actual not selected`},
		{"sort", "> " + list, `o=\d[\d.]*`, "o=1", `ascending order under "Copies", actual 25 rows: "7", "14"`},
		{"required fields", form, `(id_title_error"><li>)[^<]*`, "${1}Oops",
			`"text=This field is required.": expected 2, actual 1`},
		{"add a book [2]", "> " + form, "status=published", "status=draft",
			`books.0.status of GET .*expected "published", actual "draft"`},
		{"add a book [1]", "> " + form, "signed=on", "", `"Signed": expected checked, actual unchecked`},
		{"today", "DateTimeShortcuts.js", `d\.getDate\(\) \+ offset`, "d.getDate() + 1",
			`expected value "2031-03-04", actual "2031-03-05"`},
		{"author popup", "RelatedObjectLookups.js", `win\.close\(\)`, "", `the tabs: expected closed, actual 2 open`},
		{"edit in the list", "> POST /admin/library/book/", "copies=99", "copies=9", `expected value "99", actual "9"`},
		{"export", "POST /admin/library/book/", "books.csv", "data.csv", `"books.csv": expected one, actual "data.csv"`},
		{"export", "POST /admin/library/book/", "Borges", "Austen",
			`expected to contain "Book 07,Borges", actual "Book 07,Austen`},
		{"theme", "theme.js", `localStorage\.setItem`, "sessionStorage.setItem",
			`the item "theme": expected "dark", actual none`},
	})
}

func TestAppNodeREDSuite(t *testing.T) {
	const flows, deploy, editor = `GET /flows`, "> POST /flows", `red(\.min)?\.js`
	runSuite(t, "nodered", testkit.NodeRED(t), []plant{
		{"opens", `GET /($|theme)`, "Node-RED", "Editor", `the title: expected to contain "Node-RED", actual "Editor`},
		{"switch flows", flows, `"id":"g"`, `"id":"h"`, `expected to match "flow/g", actual \S+#flow/h`},
		{"palette filter func", editor, `searchBox\(\{delay:100,`, "searchBox({delay:9e6,",
			`"text=template": expected not visible, actual .*"template"`},
		{"a second*", "GET /locales/editor", "The flows on the server", "Flows", `have been updated": expected visible, actual none`},
		{"node properties", "GET /nodes", `<option value="time"[^>]*></option>`, "", `expected 4 rows, actual 3 rows`},
		{"debug properties [1]", flows, `"tosidebar":true`, `"tosidebar":false`, `expected checked, actual unchecked`},
		{"import", "GET /locales/editor", "select a file to import", "browse", `no element matches "file=select a file`},
		{"rename and deploy", deploy, `"name":"Nu`, `"name":"Xu`, `nodes.0.name of GET .*expected "Nu\w+", actual "Xu`},
		{"rename and deploy", deploy, `"rev":"`, `"rev":"0`, `"text=Successfully deployed": expected visible`},
		{"delete a node", "GET /flow/f", `"nodes":\[`, `"nodes":[{},`, `nodes.length of GET .*expected "1", actual "2"`},
		{"add a flow", deploy, `"Flow 2"`, `"Untitled"`, `body of GET .*expected to contain "Flow 2"`},
		{"debug message", "GET /flow/f", `"id":"i"`, `"id":"gone"`, `404 POST .*/inject/gone`},
		{"import", "GET /locales/editor", `"Import nodes"`, `"Bring in"`, `"dialog=Import nodes": expected visible`},
		{"export", editor, `"flows\.json"`, `"flows.txt"`, `"flows.json": expected one, actual "flows.txt"`},
		{"export", flows, `"tock"`, `"tack"`, `expected to contain "tock", actual `},
	})
}
