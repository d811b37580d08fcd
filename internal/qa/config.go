package qa

import (
	"context"
	"slices"
	"strings"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/base/glob"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

// Config is what a run is given.
type Config struct {
	Options   page.Options
	LookupEnv func(name string) (string, bool)
	// Launch starts a browser. Each worker has its own, so that a crash costs one case.
	Launch func(ctx context.Context) (Browser, error)
	// Model, if set, takes the steps and judges the outcomes that the grammar does not understand.
	Model *agent.Agent
	// Frozen refuses a suite that has work left for a model.
	Frozen bool

	// URL replaces each suite's base address.
	URL             string
	Tags, Names     []string
	Shard           Shard
	Workers         int
	Retries         int
	FailFast        bool
	UpdateBaselines bool
	// Out is the folder for the reports.
	Out string

	// Only, if set, narrows the cases further.
	Only func(*Case) bool
	// OnScreenshot, if set, gets the screenshots, from several goroutines. A difference then fails no step.
	OnScreenshot func(Taken) error
	// Confined binds the steps of a run that a tool has asked for.
	Confined *command.Confinement
	// System, if set, names this one in the baselines' paths, for two that reins would take for the same.
	System string
	// LastPassFolder keeps what passing cases saw, for healing.
	LastPassFolder string
	// SharedTab, if set, says how to reach a tab that a person shares on a page, or nothing.
	SharedTab func(ctx context.Context, address string) string

	trial *trial
}

func (c *Config) selects(each *Case) bool {
	named := func(pattern string) bool {
		return glob.Matches(pattern, each.Name) || strings.EqualFold(pattern, each.Title)
	}
	tagged := func(tag string) bool {
		return slices.ContainsFunc(each.Tags, func(own string) bool { return strings.EqualFold(own, tag) })
	}
	return (c.Only == nil || c.Only(each)) && (len(c.Names) == 0 || slices.ContainsFunc(c.Names, named)) &&
		(len(c.Tags) == 0 || slices.ContainsFunc(c.Tags, tagged))
}
