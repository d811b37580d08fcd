package policy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func hosts(t *testing.T, text string) Hosts {
	t.Helper()
	parsed, err := ParseHosts(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestHostsMatchWholeNamesAndPorts(t *testing.T) {
	list := hosts(t, "Example.com, *.shop.test,localhost:3000,https://secure.test/,[::1]:80")
	for address, want := range map[string]bool{
		"https://example.com/a": true, "wss://EXAMPLE.com.:8443": true, "http://a.b.shop.test": true, "http://localhost:3000?a": true,
		"https://secure.test": true, "http://[::1]/": true, "http://user:p@ss@example.com": true,
		"https://www.example.com": false, "https://notexample.com": false, "https://example.com.other.test": false, "http://shop.test": false,
		"http://myshop.test": false, "http://localhost:30000": false, "http://localhost": false, "http://secure.test": false,
		"http://example.com@other.test": false, `http://other.test\@example.com`: false, "http://other.test#@example.com": false,
		"file://example.com/a": false, "ftp://example.com": false,
	} {
		if list.Match(address) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
	for _, bad := range []string{"", "a..b", "a*.test", "a.test:70000", "a.test/path", "bücher.test", "a;b", "<-loopback>"} {
		if parsed, err := ParseHosts(bad); err == nil {
			t.Errorf("%q gave %v", bad, parsed)
		}
	}
}

func TestRestrictOnlyNarrows(t *testing.T) {
	var guards Guards
	guards.Restrict(hosts(t, "*.a.test,b.test:80"), nil)
	guards.Restrict(hosts(t, "x.a.test:1,b.test,c.test"), hosts(t, "*"))
	if pages, all := strings.Join(guards.Pages.Strings(), ","), guards.Reachable; pages != "x.a.test:1,b.test:80" ||
		all.Match("http://c.test") {
		t.Errorf("got %s and %v", pages, all)
	}
	if guards.Restrict(hosts(t, "d.test"), nil); guards.RefuseRequest("http://d.test", ForPage) == "" {
		t.Error("lists with nothing in common must allow nothing")
	}
}

func TestVersion1OfTheFile(t *testing.T) {
	path, _ := filepath.Abs("../../../testdata/policy/v1.yaml")
	var guards Guards
	if err := guards.Load(path, []string{"tab new", "eval"}, true); err != nil || guards.Expiry != 2*time.Minute {
		t.Fatal(err, guards.Expiry)
	}
	const shop, bank = "https://shop.example.com", "https://bank.example.com"
	for act, want := range map[Act]Verdict{
		{"click", Input, shop}: Allow, {"click", Input, bank}: Confirm, {"click", Input, "https://other.test"}: Deny,
		{"eval", Script, shop}: Allow, {"eval", Script, bank}: Confirm, {"eval", Script, "https://other.test"}: Deny,
		{"open", Navigate, bank}: Allow, {"tab new", Navigate, shop}: Deny, {"upload", Upload, shop}: Confirm, {"cookies", Storage, shop}: Deny,
	} {
		if got := guards.Decide(act); got.Verdict != want {
			t.Errorf("%v gave %v", act, got)
		}
	}
	folder := filepath.Dir(path)
	if guards.RefusePath(folder+"/out/new/a.png", true) != "" ||
		guards.RefusePath(folder+"/out/../v1.yaml", false) == "" ||
		guards.RefusePath(folder+"/outer", true) == "" || guards.RefusePath(folder+"/fixtures/a", true) == "" {
		t.Error("the folders do not hold")
	}
}

func TestAFileThatIsNotUnderstoodIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "is empty",
		"deny: [skript]":                     `:1:8: "skript" is neither`,
		"deny: [read]\ndeny: []":             ":2:1: deny is given twice",
		"deny: [{actions: [read]}]":          "needs both",
		"deny: [{action: read, origin: []}]": "needs both",
		"deny: []\n---\ndeny: [read]":        "more after",
		"files: {wirte: []}":                 "unknown field",
		"version: 2":                         "version 1",
		"- deny":                             "not a set of fields",
		"allow: &a [read]\ndeny: *a":         "a word is needed",
	} {
		path := filepath.Join(t.TempDir(), "policy.yaml")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if err := new(Guards).Load(path, nil, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
