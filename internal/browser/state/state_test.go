package state

import (
	"reflect"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
)

func TestEveryFormGivesTheSameCookies(t *testing.T) {
	exported := []engine.Cookie{
		{Name: "session", Value: "a=b!%20c", Domain: "example.com", Path: "/", Expires: -1, HTTPOnly: true, Secure: true},
		{Name: "theme", Domain: ".example.com", Path: "/app", Expires: 4070908800},
	}
	sent := []engine.Cookie{
		{Name: "session", Value: "a=b!%20c", Domain: "example.com", Path: "/", Expires: -1, Secure: true},
		{Name: "theme", Domain: "example.com", Path: "/", Expires: -1, Secure: true},
	}
	for name, want := range map[string][]engine.Cookie{"cookies.txt": exported, "cookies.json": exported, "curl-bash.txt": sent, "curl-cmd.txt": sent} {
		text, _ := files.ReadFile("../../../testdata/state/"+name, Largest)
		for _, text := range []string{text, strings.ReplaceAll(text, "\t", "    ")} {
			if got, err := ParseCookies(name, text, "http://localhost"); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s gives %+v, %v", name, got, err)
			}
		}
	}
	if got, err := ParseCookies(
		"header", "Cookie: session=a=b!%20c; theme=\n", "https://example.com:8443/",
	); !reflect.DeepEqual(
		got, sent,
	) {
		t.Errorf("a header gives %+v, %v", got, err)
	}
}

func TestAFaultIsPlacedAndNoValueQuoted(t *testing.T) {
	for text, want := range map[string]string{
		"# empty\n": "f has no cookies",
		"# a\nexample.com\tMAYBE\t/\tTRUE\t0\tid\thunter2":                      "f:2: this is not a line",
		`[{"name": "id", "value": "hunter2"}]`:                                  "f: cookie 1: it has no domain",
		`[{"name": "id", "domain": "a", "expires": "hunter2"}]`:                 "f: cookie 1: its expiry",
		"[\n{\"name\": \"hunter2\", \"secure\": \"yes\"}]":                      "f:2:35: a JSON string is wrong here",
		"curl https://a.example -b 'id=hunter2":                                 "unclosed quote",
		"curl https://a.example -b id=hunter2 ;\ncurl https://b.example -b a=1": "more than one",
	} {
		if _, err := ParseCookies("f", text, ""); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v", text, err)
		}
	}
	for text, want := range map[string]string{`{}`: "neither", `{"version": 2}`: "version 2", `{"origins": [{"origin": "file:///"}]}`: "origin 1"} {
		if _, err := Parse("f", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
