package engine

import "testing"

func TestAnOriginIsSpelledAsABrowserSpellsIt(t *testing.T) {
	for address, want := range map[string]string{
		"https://Shop.Example:443/a%zz":        "https://shop.example",
		"http://user:pass@shop.example:8080?x": "http://shop.example:8080",
		`https://shop.example\@bank.example/`:  "https://shop.example",
		"http://[::1]:80/":                     "http://[::1]",
		"about:blank":                          "",
		"file:///srv/index.html":               "",
	} {
		if got := Origin(address); got != want {
			t.Errorf("%s has the origin %q, not %q", address, got, want)
		}
	}
}
