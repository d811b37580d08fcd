package files

import (
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/fault"
)

func TestALaterVersionIsNotTakenForDamage(t *testing.T) {
	format := Format{What: "a list", Repair: "delete it", Version: 1}
	var list struct{ Items []string }
	for text, want := range map[string]string{
		`{"items": {"a": 1}, "version": 2}`: "is of version 2, and this reins reads version 1\nhint: update reins",
		`{"items": {"a": 1}, "version": 1}`: "hint: delete it",
		`{"items": []}`:                     "a.json is not a list: it has no version",
		`<<<<<<< HEAD`:                      "a.json:1:1: this is not valid JSON, so it is not a list",
	} {
		if err := format.Decode("a.json", []byte(text), &list); err == nil || !strings.Contains(fault.From(err).Text(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
	if err := format.Decode("a.json", []byte(`{"version": 1, "items": ["a"]}`), &list); err != nil || len(list.Items) != 1 {
		t.Errorf("the list is %q, %v", list.Items, err)
	}
}
