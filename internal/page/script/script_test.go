package script

import (
	"strings"
	"testing"
)

func TestAPartIsFoundByAnyOfItsMethods(t *testing.T) {
	if part := Part("signInFields"); part == "" || part != Part("typeConfined") ||
		!strings.Contains(part, "typeConfined") {
		t.Errorf("the methods of login.js do not lead to one part: %.80q", part)
	}
	if part := Part("signIn"); part != "" {
		t.Errorf("the start of a method's name gave a part: %.80q", part)
	}
}

func TestTheCoreStaysSmall(t *testing.T) {
	const most = 130_000
	if len(Main) > most {
		t.Errorf("every frame parses %d bytes; make what is seldom used a part", len(Main))
	}
}
