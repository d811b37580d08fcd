package fault

import (
	"context"
	"errors"
	"fmt"
	"testing"
)

func TestEachKindOfFailureHasItsExitStatus(t *testing.T) {
	for want, codes := range map[int][]Code{
		1: {NotFound, Ambiguous, Stale, Timeout, Failed},
		2: {Usage, Invalid, TooLarge},
		3: {Launch, Crashed, Connection, Unsupported, Version},
		4: {Denied, Confirm},
	} {
		for _, code := range codes {
			if got := code.Exit(); got != want {
				t.Errorf("%s exits with %d, not %d", code, got, want)
			}
		}
	}
}

func TestAnyErrorGetsACode(t *testing.T) {
	for err, want := range map[error]Code{
		fmt.Errorf("wrapped: %w", New(Stale, "gone")):       Stale,
		fmt.Errorf("wrapped: %w", context.DeadlineExceeded): Timeout,
		errors.New("100% plain"):                            Failed,
	} {
		if got := From(err).Code; got != want {
			t.Errorf("%v has the code %s, not %s", err, got, want)
		}
	}
}

func TestRewordingKeepsTheListedElements(t *testing.T) {
	failure := New(Ambiguous, "2 match").Advising(NarrowTarget, "use a ref:\n@e1\n@e2").Prefixed("step 3: ")
	const want = "error: ambiguous: step 3: 2 match\nhint: name the row:\n@e1\n@e2"
	if got := failure.Reworded(map[Advice]string{NarrowTarget: "name the row"}).Text(); got != want {
		t.Errorf("the text is %q", got)
	}
}

func TestOnlyATypoGetsASuggestion(t *testing.T) {
	for word, want := range map[string]string{"clik": "click", "SNAPSHTO": "snapshot", "navigate": ""} {
		if got := Nearest(word, []string{"click", "snapshot"}); got != want {
			t.Errorf("%q suggests %q, not %q", word, got, want)
		}
	}
}
