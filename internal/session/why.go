package session

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect/source"
	"github.com/reins/reins/internal/page"
)

// callExplaining is call, and with --why adds which of the app's code ran, in a third of the budget.
func (p *execution) callExplaining(ctx context.Context, call command.Call, env command.Env) command.Response {
	if !env.Options.Why || !p.declared.IsAction() {
		return p.call(ctx, call, env)
	}
	share := env.Options.Budget / 3
	if share > 0 {
		env.Page = env.Page.Budgeted(max(env.Options.Budget-share, page.MinBudget))
	}
	recorder, err := source.Record(ctx, env.Page, len(p.access.Targets) == 0)
	if err != nil {
		return command.Failure(p.explain(env.Page, err))
	}
	defer recorder.Close()
	response := p.call(ctx, call, env)
	why := recorder.Explain(ctx, share)
	if response.Error != nil && len(why.Events) == 0 {
		return response
	}
	if p.own = false; !p.request.JSON {
		response.Text = strings.TrimPrefix(response.Text+"\n"+why.Text(), "\n")
		return response
	}
	added, _ := command.Marshal(map[string]source.Why{"why": why}) // It is plain data.
	if data := bytes.TrimSpace(response.Data); len(data) > len("{}") && data[0] == '{' {
		added = slices.Concat(data[:len(data)-1], []byte(","), added[1:])
	}
	response.Data = added
	return response
}
