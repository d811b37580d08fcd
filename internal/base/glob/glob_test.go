package glob

import (
	"regexp"
	"testing"
)

func TestOnlyAStarIsSpecial(t *testing.T) {
	for pattern, want := range map[string]bool{
		"cart/add (2)?": true, "CART*": true, "*add*": true, "cart": false, "cart/ad? (2)?": false, "[c]art*": false,
	} {
		if Matches(pattern, "cart/add (2)?") != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}

func TestOneStarStopsAtASlashInAnAddress(t *testing.T) {
	for pattern, want := range map[string]bool{"/orders/*": false, "/orders/**": true, "/*/7/*": true} {
		if regexp.MustCompile("^"+AddressExpression(pattern)+"$").MatchString("/orders/7/pay") != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}
