package command

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "my page.html"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(folder, "localhost"), 0o755); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]URL{
		"localhost:3000/login?next=a:b": "http://localhost:3000/login?next=a:b",
		"localhost":                     "http://localhost",
		":8080":                         "http://localhost:8080",
		"127.0.0.1/x":                   "http://127.0.0.1/x",
		"[::1]:3000":                    "http://[::1]:3000",
		"app.test":                      "http://app.test",
		"example.com/index.html":        "https://example.com/index.html",
		"HTTPS://Example.com/100%":      "HTTPS://Example.com/100%",
		"about:blank":                   "about:blank",
		"my page.html#top":              URL("file://" + folder + "/my%20page.html#top"),
	} {
		if got, err := ResolveURL(typed, folder); err != nil || got != want || got.Validate() != nil {
			t.Errorf("%s gives %s, %v, %v", typed, got, err, got.Validate())
		}
	}
	for _, typed := range []string{"", "absent.html", "/login", "javascript:alert(1)", "http://", "two words", "localhost:99999", "3000", "3000/login"} {
		if got, err := ResolveURL(typed, folder); err == nil && got.Validate() == nil {
			t.Errorf("%q was accepted as %s", typed, got)
		}
	}
}
