package ring

import (
	"fmt"
	"testing"
)

type line struct{ isVital bool }

func (line) Bytes() int    { return 40 }
func (line) Events() int   { return 1 }
func (l line) Vital() bool { return l.isVital }

const perLine = 40 + slotBytes

func TestAFloodDropsTheOldestAndSparesTheVital(t *testing.T) {
	log := New[int, line](3*perLine, perLine)
	log.Put(0, line{isVital: true})
	for key := 1; key <= 10; key++ {
		log.Put(key, line{})
	}
	for key, want := range map[int]bool{0: true, 7: false, 8: true, 10: true} {
		if _, found := log.Get(key); found != want {
			t.Errorf("line %d is kept: %t", key, found)
		}
	}
	if vital, all := log.Dropped(true, false), log.Dropped(false, true); vital != 0 || all != 7 {
		t.Errorf("%d vital lines were dropped, and %d in all", vital, all)
	} else if again := log.Dropped(false, false); again != 0 {
		t.Errorf("%d are counted after a reset", again)
	}
}

func TestAReplacedValueIsTheLastToBeDropped(t *testing.T) {
	log := New[string, line](2*perLine, 0)
	for _, key := range []string{"a", "b", "a", "c"} {
		log.Put(key, line{})
	}
	if _, found := log.Get("a"); !found || log.Dropped(false, false) != 1 {
		t.Errorf("a is kept: %t, with %d dropped", found, log.Dropped(false, false))
	}
}

func TestATailKeepsWholeCharacters(t *testing.T) {
	tail := &Tail{Bytes: 5}
	fmt.Fprint(tail, "start ")
	fmt.Fprint(tail, "ééé")
	if got := tail.String(); got != "éé" {
		t.Errorf("the tail is %q", got)
	}
}
