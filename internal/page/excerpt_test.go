package page

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestExcerptsOfFailedResponses(t *testing.T) {
	for body, want := range map[string]string{
		" \n":                  "",
		"{\n  \"error\": 1\n}": ` "{ \"error\": 1 }"`,
		"\n<!doctype html><title>Q&amp;A\n is down</title><p>Sorry": ` "Q&A is down"`,
		"<html><title>Bad gateway":                                  ` "Bad gateway"`,
		"<title>Not found</title><p>Sorry":                          ` "Not found"`,
		"missing <title> tag":                                       ` "missing <title> tag"`,
		"a\xffb":                                                    ` "ab"`,
	} {
		if got := excerptOf(body); got != want {
			t.Errorf("%q gave %s", body, got)
		}
	}
	if got := excerptOf("\x1b" + strings.Repeat("é", 5000)); len(got) > 180 || !utf8.ValidString(got) || strings.Contains(got, "\x1b") {
		t.Errorf("a long body gave %q", got)
	}
}
