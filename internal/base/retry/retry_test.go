package retry

import (
	"net/http"
	"testing"
	"time"
)

func TestTheServersWaitBeatsTheDoublingOne(t *testing.T) {
	for _, each := range []struct {
		header      http.Header
		least, most time.Duration
	}{
		{nil, 1500 * time.Millisecond, 2 * time.Second},
		{http.Header{"Retry-After": {"soon"}}, 1500 * time.Millisecond, 2 * time.Second},
		{http.Header{"Retry-After": {"0"}}, 0, 0},
		{http.Header{"Retry-After": {"7"}}, 7 * time.Second, 7 * time.Second},
		{http.Header{"Retry-After": {"7"}, "Retry-After-Ms": {"20"}}, 20 * time.Millisecond, 20 * time.Millisecond},
	} {
		if wait := Wait(each.header, 2); wait < each.least || wait > each.most {
			t.Errorf("with %v the third wait is %s", each.header, wait)
		}
	}
}
