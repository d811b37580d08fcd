package doctor

import (
	"context"
	"maps"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

func TestTheProbeBlamesTheRightCheckAndAlwaysCloses(t *testing.T) {
	type replies = map[string]command.Response
	crashed := fault.New(fault.Launch, "it exited").WithHint("`reins doctor` examines the machine")
	for _, each := range []struct {
		name          string
		replies       replies
		daemon, fonts Status
		fix           string
	}{
		{"healthy", nil, OK, OK, ""},
		{"no browser", replies{"open": {Error: crashed}}, Failed, Skipped, "`reins install` gets another browser"},
		{"no scripts", replies{"get title": {Text: "waiting"}}, Failed, Skipped, "allow JavaScript"},
		{"cannot close", replies{"close": {Error: crashed}}, Failed, OK, "reins install"},
		{"no emoji", replies{"eval": {Text: `["emoji","CJK"]`}}, OK, Warning, "install fonts-noto-color-emoji fonts-noto-cjk"},
		{"no Latin", replies{"eval": {Text: `["Latin"]`}}, OK, Failed, "fonts-liberation"},
	} {
		answers := replies{"get title": {Text: "clicked"}, "status": {Data: []byte(`{}`)}, "eval": {Text: "[]"}}
		maps.Copy(answers, each.replies)
		last := ""
		checks := probe{runner: command.RunnerFunc(func(_ context.Context, request command.Request) command.Response {
			last = request.Command
			return answers[last]
		})}.run(t.Context())
		if checks[0].Status != each.daemon || checks[1].Status != each.fonts || last != "close" ||
			!strings.Contains(checks[0].Fix+checks[1].Fix, each.fix) {
			t.Errorf("%s: %+v, ending with %s", each.name, checks, last)
		}
	}
}

func TestOnlyFailedChecksFailTheReport(t *testing.T) {
	report := Report{[]Check{{"vault", Warning, "open\nto all", "chmod"}, skipped("fonts", "daemon")}}
	if err := report.Failure(); err != nil {
		t.Error(err)
	}
	const want = `warning  vault      open
                    to all
                    to mend: chmod
skipped  fonts      the daemon check must pass first`
	if got := report.Text(); got != want {
		t.Error(got)
	}
	report.Checks = append(report.Checks, Check{Name: "browser", Status: Failed}, Check{"sockets", Failed, "", "free 10% of it"})
	if got := fault.From(report.Failure()); got.Code != fault.Launch || got.Message != "2 of 4 checks failed: browser, sockets" || got.Hint != "free 10% of it" {
		t.Errorf("%+v", got)
	}
}
