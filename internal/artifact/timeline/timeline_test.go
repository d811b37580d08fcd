package timeline

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/reins/reins/internal/artifact/logs"
)

const trace = `{"traceEvents": [
	{"name": "thread_name", "pid": 1, "tid": 1, "args": {"name": "CrRendererMain"}},
	{"name": "TracingStartedInBrowser", "ts": 1000000},
	{"name": "RunTask", "ph": "X", "pid": 1, "tid": 1, "ts": 1100000, "dur": 80000},
	{"name": "TimerFire", "ph": "X", "pid": 1, "tid": 1, "ts": 1101000, "dur": 70000},
	{"name": "RunTask", "ph": "X", "pid": 1, "tid": 2, "ts": 1200000, "dur": 800000}
], "metadata": {"note": "hunter2"}}`

func hide(data []byte) []byte { return bytes.ReplaceAll(data, []byte("hunter2"), []byte("***")) }

func TestATraceIsCopiedHiddenAndSummedUpForThePagesThread(t *testing.T) {
	var out bytes.Buffer
	timeline, err := Copy(&out, strings.NewReader(trace), hide)
	if err != nil || !json.Valid(out.Bytes()) || strings.Contains(out.String(), "hunter2") {
		t.Fatalf("the copy is %s, %v", &out, err)
	}
	const want = "t.json\n1.0s recorded; tasks over 50ms: 1\nlongest tasks\n  80ms at 0.10s timer"
	if got := timeline.Summary("t.json", false, logs.View{}).Text(); got != want {
		t.Errorf("the summary is %q", got)
	}
}

func TestATraceThatIsCutShortIsAnError(t *testing.T) {
	if _, err := Copy(io.Discard, strings.NewReader(trace[:len(trace)/2]), hide); err == nil {
		t.Error("half a trace was accepted")
	}
}
