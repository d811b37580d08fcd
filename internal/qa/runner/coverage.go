package runner

import (
	"context"

	"github.com/reins/reins/internal/artifact/coverage"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/qa/report"
)

// TakeCoverage asks a session what has run in it.
var TakeCoverage = command.Define(command.Spec{
	Name: "take coverage", Family: command.Testing, Traits: command.Internal | command.Everywhere, Effect: command.Read,
	WithoutSession: func(string) command.Result { return command.Partial{Err: page.NoCoverage()} },
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (taken, error) {
	evidence, err := env.Page.Coverage(ctx)
	return taken{evidence}, err
})

type taken struct{ *coverage.Evidence }

func (taken) Text() string { return "" }

// keepCoverage counts an attempt whose evidence is lost as one that failed, so that it is never skipped for it.
func (a *attempt) keepCoverage(ctx context.Context) {
	if a.config.OnCoverage == nil {
		return
	}
	for _, a.session = range a.users {
		var evidence coverage.Evidence
		isWhole := a.ask(ctx, TakeCoverage.Name, nil, &evidence)
		a.config.OnCoverage(a.Suite.Path, a.lastPassName(), isWhole && a.finding.Status == report.Pass, &evidence)
	}
}
