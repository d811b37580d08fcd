package config

import (
	"encoding/binary"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/reins/reins/internal/base/fault"
)

func read(t *testing.T, content []byte) (Values, error) {
	path, values := filepath.Join(t.TempDir(), "reins.yaml"), Values{}
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	return values, values.readFile(path, false)
}

func TestVersion1ReadsTheSameHoweverItWasSaved(t *testing.T) {
	sample, err := os.ReadFile("../../../testdata/config/v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	windows := "\ufeff" + strings.ReplaceAll(string(sample), "\n", "\r\n")
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(windows)))
	want := Values{"session": "shop", "timeout": "5s", "settle": "1.5s", "budget": "4000", "quiet": "true"}
	for name, content := range map[string][]byte{"plain": sample, "BOM and CRLF": []byte(windows), "UTF-16": wide} {
		if got, err := read(t, content); err != nil || !maps.Equal(got, want) {
			t.Errorf("%s gives %v, %v", name, got, err)
		}
	}
}

func TestABadFileIsRefusedWithItsPlace(t *testing.T) {
	for content, want := range map[string]string{
		"version: 2":                 `:1:1: this reins reads version 1`,
		"quiet: true\nQuiet: false":  `:2:1: quiet is set twice`,
		"\ntimeout: [1]":             `:2:1: timeout takes one value`,
		"budget: lots":               `:1:1: budget: "lots" is not a whole number`,
		"- timeout":                  `:1:1: this is not a list of settings`,
		"args: --evil":               `may not set args`,
		"session: caf\xe9":           `:1: the text is not UTF-8`,
		strings.Repeat("#", 100_000): `larger than the limit`,
	} {
		if _, err := read(t, []byte(content)); err == nil || !strings.Contains(err.Error(), want) ||
			fault.From(err).Code.Exit() != 2 {
			t.Errorf("%.40q gives %v", content, err)
		}
	}
}
