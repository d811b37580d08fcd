package page

import (
	"testing"
)

func TestURLPatterns(t *testing.T) {
	const url = "http://shop.test/orders/12?tab=paid"
	for pattern, want := range map[string]bool{
		"/orders": true, "/cart": false, "**/orders/*": true, "/orders/*": true, "/*": false, "**/orders": false,
		"http://shop.test/**": true, "*paid": true, `re:/\d+\?`: true, "re:^/orders": false,
	} {
		if matches, err := URLMatcher(pattern); err != nil || matches(url) != want {
			t.Errorf("%s should give %t (%v)", pattern, want, err)
		}
	}
}

func TestADownloadsNameStaysInItsFolder(t *testing.T) {
	for suggested, want := range map[string]string{
		"report.csv": "report.csv", "../../etc/passwd": "_.._etc_passwd", "..": "download", "a\nb\x1b.txt": "a_b_.txt", "-rf": "rf", ".bashrc": "bashrc",
	} {
		if got := safeFileName(suggested); got != want {
			t.Errorf("%q became %q", suggested, got)
		}
	}
}
