package runner_test

import (
	"context"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reins/reins/internal/app/demo"
	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/runner"
	"github.com/reins/reins/internal/qa/suite"
	"github.com/reins/reins/internal/session"

	_ "github.com/reins/reins/internal/session/catalog"
)

func TestATerminalIsShownWhatIsRunning(t *testing.T) {
	shop := httptest.NewServer(demo.Handler())
	defer shop.Close()
	source, err := suite.Parse(filepath.Join(t.TempDir(), "s.yaml"),
		"- {name: a, steps: [Click Help], expected: Redirect to /help}\n- {name: b, steps: [Click Help]}")
	if err != nil {
		t.Fatal(err)
	}
	config := &runner.Config{
		Options: page.Defaults, URL: shop.URL, Out: t.TempDir(),
		Launch: func(ctx context.Context) (runner.Browser, error) {
			parent, err := session.Start(ctx, session.Config{Launch: testkit.Launch(t), Files: t.TempDir()})
			return parent, err
		},
	}
	plan, err := runner.NewPlan(config, []*suite.Suite{source})
	if err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	outcome, err := plan.Run(t.Context(), &report.Console{Out: &printed, Total: 2, Columns: 80})
	if err != nil || outcome.Findings[0].Status != report.Pass || outcome.Findings[1].Status != report.Error {
		t.Errorf("%v: %s", err, &printed)
	}
	if !strings.Contains(printed.String(), "\r\x1b[K1/2 running b\r\x1b[Kerror b") {
		t.Errorf("a terminal would be sent %q", &printed)
	}
}

func TestSavedStepsOfVersionOneAreRead(t *testing.T) {
	suites, err := suite.Load([]string{"../../../testdata/qa/free-words.yaml", "../../../testdata/qa/free-words.yaml.steps"})
	if err != nil {
		t.Fatal(err)
	}
	config := &runner.Config{Frozen: true, LookupEnv: func(string) (string, bool) { return "", false }}
	if plan, err := runner.NewPlan(config, suites); err != nil || len(plan.Unchecked) > 0 || len(plan.Unset) != 1 {
		t.Errorf("%v: %+v", err, plan)
	}
}
