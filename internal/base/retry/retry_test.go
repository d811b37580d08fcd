package retry

import (
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"
)

func TestTheServerSaysHowLongToWait(t *testing.T) {
	busy := errors.New("busy")
	for _, each := range []struct {
		header  http.Header
		mayPass bool
		waits   []time.Duration
		failure string
	}{
		{http.Header{"Retry-After": {"0"}}, true, []time.Duration{0, 0}, "busy"},
		{http.Header{"Retry-After": {"7"}, "Retry-After-Ms": {"2"}}, true, []time.Duration{2e6, 2e6}, "busy"},
		{http.Header{"Retry-After": {"3600"}}, true, nil, "busy, and asks for a wait of 1h0m0s"},
		{http.Header{"Retry-After": {"0"}}, false, nil, "busy"},
	} {
		var waits []time.Duration
		err := Policy{
			Retries: 2,
			MayPass: func(error) (bool, http.Header) { return each.mayPass, each.header },
			Waiting: func(_ error, wait time.Duration) { waits = append(waits, wait) },
		}.Do(t.Context(), func() error { return busy })
		if !errors.Is(err, busy) || err.Error() != each.failure || !slices.Equal(waits, each.waits) {
			t.Errorf("with %v it waited %v and ended with %v", each.header, waits, err)
		}
	}
}
