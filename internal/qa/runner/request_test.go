package runner

import (
	"testing"

	"github.com/reins/reins/internal/qa/suite"
)

func TestAddresses(t *testing.T) {
	for _, test := range [][3]string{
		{"http://h", "/a?b", "http://h/a?b"}, {"http://h/", "a.html", "http://h/a.html"}, {"http://h/app/", "/a", "http://h/app/a"},
		{"http://h/app", "/app/a", "http://h/app/a"}, {"http://h/app", "/apple", "http://h/app/apple"}, {"http://h/x.html?q", "/a", "http://h/a"},
		{"http://h.test", "#/a", "http://h.test#/a"}, {"http://h", "example.com/a", "https://example.com/a"},
		{"http://h", "http://own:1/a", "http://h/a"}, {"http://h", "http://own:12/a", "http://own:12/a"},
	} {
		b := binding{base: test[0], written: "http://own:1"}
		if got, err := b.address(test[1]); got != test[2] {
			t.Errorf("%v: got %s (%v)", test, got, err)
		}
	}
}

func TestALastPassOfVersionOneIsRead(t *testing.T) {
	saw := readLastPass("../../../testdata/visual/green-v1.json").of([]suite.Step{{Text: suite.Text{Value: `Click "Pay"`}}}, 0)["target"]
	if saw.Role != "button" || saw.Name != "Pay" || len(saw.Others) == 0 {
		t.Errorf("got %+v", saw)
	}
}
