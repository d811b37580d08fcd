package live

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	cdproto "github.com/chromedp/cdproto/cdp"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/dev/testkit"
)

// The test stands in for the server and makes calls that reins never would, so that only the extension can stop them.
func TestTheExtensionKeepsAServerToTheSharedTab(t *testing.T) {
	hub, site := NewHub(), httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>a page") }))
	defer site.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { hub.Admit(w, r, "") }))
	defer server.Close()
	folder := t.TempDir()
	if err := Unpack(filepath.Join(folder, "extension")); err != nil {
		t.Fatal(err)
	}
	person, err := testkit.NewPerson(filepath.Join(folder, "profile"), filepath.Join(folder, "extension"))
	if err != nil {
		t.Fatal(err)
	}
	defer person.Close()
	ids, err := person.InPanel(fmt.Sprintf(`(async (server, site) => {
		const until = async holds => { while (!await holds()) await new Promise(next => setTimeout(next, 10)); };
		await chrome.runtime.sendMessage({type: 'connect', server, key: 'reins_any'});
		const tabs = [await chrome.tabs.create({url: site + '/private'}), await chrome.tabs.create({url: site + '/shared#top'})];
		await until(async () => (await chrome.tabs.query({url: 'http://127.0.0.1/*', status: 'complete'})).length === 2);
		await until(async () => !(await chrome.runtime.sendMessage({type: 'share', tabId: tabs[1].id, on: true})).problem);
		const targets = await chrome.debugger.getTargets();
		return tabs.map(({id}) => targets.find(({tabId}) => tabId === id).id).join(' ');
	})(%q, %q)`, server.URL, site.URL))
	private, shared, _ := strings.Cut(ids, " ")
	if err != nil || !testkit.Eventually(func() bool { return hub.Shares(site.URL + "/shared") }) ||
		hub.Shares(site.URL+"/private") {
		t.Fatalf("the hub does not know what is shared: %v", err)
	}

	sharing, _ := hub.sharing(t.Context())
	conn, announced := cdp.New(sharing.begin()), make(chan string, 10)
	defer conn.Close()
	conn.Listen(func(event cdp.Event) {
		var attached struct{ SessionID string }
		if event.Method == "Target.attachedToTarget" && json.Unmarshal(event.Params, &attached) == nil {
			announced <- attached.SessionID
		}
	})
	call := func(session, method string, params map[string]any) (string, error) {
		result, err := cdp.Call(t.Context(), cdp.Session{Conn: conn, ID: session},
			cdproto.Command[map[string]any, map[string]any]{Method: method}, params)
		return fmt.Sprint(result), err
	}
	if _, err := call("", "Target.setAutoAttach", nil); err != nil || len(announced) != 1 {
		t.Fatalf("%d tabs were announced: %v", len(announced), err)
	}
	tab := <-announced
	if listed, _ := call("", "Target.getTargets", nil); !strings.Contains(listed, shared) ||
		strings.Contains(listed, private) {
		t.Errorf("it listed %s", listed)
	}
	refused := func(session, method string, params map[string]any) {
		result, err := call(session, method, params)
		if refusal, ok := errors.AsType[*cdp.Error](err); !ok || refusal.Code != -32403 {
			t.Errorf("%s %v in session %q gave %s, %v", method, params, session, result, err)
		}
	}
	for _, session := range []string{"", tab} {
		for method := range strings.FieldsSeq(`Target.attachToTarget Target.getTargetInfo Target.closeTarget Target.activateTarget Target.autoAttachRelated
			Target.attachToBrowserTarget Target.setDiscoverTargets Target.sendMessageToTarget Target.createBrowserContext Browser.close
			Storage.getCookies Network.getAllCookies Network.getCookies Network.clearBrowserCookies Network.loadNetworkResource
			DOMStorage.getDOMStorageItems DOM.setFileInputFiles Tracing.start Page.close Page.crash`) {
			refused(session, method, map[string]any{"targetId": private})
		}
		refused(session, "Target.closeTarget", map[string]any{"targetId": shared})
		for _, address := range []string{"file://" + folder, "chrome://version", strings.Replace(server.URL, "127.0.0.1", "localhost", 1)} {
			refused(session, "Page.navigate", map[string]any{"url": address})
			refused(session, "Target.createTarget", map[string]any{"url": address})
		}
	}
	refused(tab, "Target.getTargets", nil)
	if path, err := call(tab, "Runtime.evaluate",
		map[string]any{"expression": "location.pathname"}); !strings.Contains(path, "/shared") {
		t.Errorf("the shared tab answered %s, %v", path, err)
	}
}
