package runner

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/reins/reins/internal/base/files"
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
	home, source := t.TempDir(), &suite.Suite{Path: filepath.Join(t.TempDir(), "suite.yaml")}
	t.Setenv("REINS_HOME", home)
	sample, err := os.ReadFile("../../../testdata/visual/green-v1.json")
	name := fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(source.Path+"\x00pay")))
	if err := cmp.Or(err, files.Write(filepath.Join(home, "green", name), sample, files.Ordinary)); err != nil {
		t.Fatal(err)
	}
	saw := lastPassOf(source, "pay").of([]suite.Step{{Text: suite.Text{Value: `Click "Pay"`}}}, 0)["target"]
	if saw.Role != "button" || saw.Name != "Pay" || len(saw.Others) == 0 {
		t.Errorf("got %+v", saw)
	}
}
