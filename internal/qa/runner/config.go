package runner

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/artifact/coverage"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/glob"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/suite"
	"github.com/reins/reins/internal/session/host"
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
	Shard           report.Shard
	Workers         int
	Retries         int
	FailFast        bool
	UpdateBaselines bool
	// Out is the folder for the reports.
	Out string

	// Only, if set, narrows the cases further.
	Only func(*suite.Case) bool
	// OnScreenshot, if set, gets the screenshots, from several goroutines. A difference then fails no step.
	OnScreenshot func(Taken) error
	// OnCoverage, if set, gets what ran in each browser context, from several goroutines. A setup and a teardown have
	// no name.
	OnCoverage func(suite, name string, passed bool, evidence *coverage.Evidence)
	// Confined binds the steps of a run that a tool has asked for.
	Confined *command.Confinement
	// System, if set, names this system in the baselines' paths. It separates two systems that reins would
	// take for the same.
	System string
	// Repeat is how often each case runs, if more than once.
	Repeat int
	// Debug, if set, gives each user of the one case an ordinary session, which a failure leaves open.
	Debug func(user string) (name string, session command.Runner)
	// SharedTab, if set, says how to reach a tab that a person shares on a page, or nothing.
	SharedTab func(ctx context.Context, address string) string

	// Probe is set for a run that heals.
	Probe *Probe
}

// Selects reports whether a case has one of the names and tags that the run was given.
func (c *Config) Selects(each *suite.Case) bool {
	named := func(pattern string) bool {
		return glob.Matches(pattern, each.Name) || strings.EqualFold(pattern, each.Title) ||
			strings.EqualFold(pattern, each.Written)
	}
	tagged := func(tag string) bool {
		return slices.ContainsFunc(each.Tags, func(own string) bool { return strings.EqualFold(own, tag) })
	}
	return (c.Only == nil || c.Only(each)) && (len(c.Names) == 0 || slices.ContainsFunc(c.Names, named)) &&
		(len(c.Tags) == 0 || slices.ContainsFunc(c.Tags, tagged))
}

const (
	mostWorkers = 64
	mostRetries = 10
	mostRepeats = 1000
	mostUsers   = 10
	// stepBudget is about what a report keeps of a step's reply, so the page is not read further.
	stepBudget = 1200
)

// ValidCounts refuses a number of workers or retries that is out of range.
func (c *Config) ValidCounts() error {
	switch {
	case c.Workers < 1 || c.Workers > mostWorkers:
		return fault.New(fault.Usage, "--workers must be from 1 to %d", mostWorkers).WithHint("past one machine, use --shard")
	case c.Retries < 0 || c.Retries > mostRetries:
		return fault.New(fault.Usage, "--retries must be from 0 to %d", mostRetries).WithHint("1 or 2 is usual")
	case c.Repeat < 0 || c.Repeat > mostRepeats:
		return fault.New(fault.Usage, "--repeat must be from 1 to %d", mostRepeats).WithHint("10 shows most flaky cases")
	}
	return nil
}

// UsualWorkers is one for a headed browser, since windows on top of each other are hard to watch.
func UsualWorkers(h *host.Host) int {
	if h.Settings.Switch("headed") || h.HasOneBrowser() {
		return 1
	}
	return min(runtime.GOMAXPROCS(0), 4)
}

// Complete adds what a host's settings and environment decide.
func (c *Config) Complete(h *host.Host) error {
	c.Workers = cmp.Or(c.Workers, UsualWorkers(h))
	c.SharedTab, c.System, c.LookupEnv = h.SharedTab, os.Getenv("REINS_PLATFORM"), os.LookupEnv
	c.Launch = func(ctx context.Context) (Browser, error) { return h.StartOwn(ctx) }
	if c.Options = command.OptionsFrom(h.Settings); !h.Settings.Has("budget") {
		c.Options.Budget = stepBudget
	}
	// A short --timeout is meant to make checks fail sooner, not pages.
	c.Options.Quiet, c.Options.Navigation = false, max(c.Options.Navigation, page.Defaults.Navigation)
	if c.URL != "" {
		var err error
		if c.URL, err = suite.ResolveURL(c.URL, h.Root); err != nil {
			return fault.From(err).Prefixed("--url: ")
		}
	}
	return c.ValidCounts()
}
