package visual

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/baseline"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/config"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/policy"
	"github.com/reins/reins/internal/qa"
	"github.com/reins/reins/internal/tools"
)

// Host is what the commands are given for one caller. The store's root is the current folder.
type Host struct {
	Store
	Box *tools.Box
	By  string
	// Server is the address of the one that has the review page.
	Server string
	// Link gives a picture an address, and Linked finds the picture of one, or nothing.
	Link, Linked func(string) string
	// Prepare completes what a run is given, and Progress watches one for the shell.
	Prepare  func(*qa.Config) error
	Progress func(cases int) qa.Progress
	Model    func(name string) (*agent.Agent, error)
	// RefuseRead says why the guards keep a file from being read, or nothing.
	RefuseRead func(path string) string
}

const usualBuildsKept = 20

// running lets one caller at a time start browsers in a server.
var running = make(chan struct{}, 1)

func takeTurn(ctx context.Context) (end func(), err error) {
	select {
	case running <- struct{}{}:
		return func() { <-running }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (h *Host) isRemote() bool { return h.Box.Folder == "" }

// author keeps a local agent's words from being taken for its user's.
func (h *Host) author() string {
	if h.Box.Shell || h.isRemote() {
		return h.By
	}
	return "an agent of " + h.By
}

func (h *Host) review(build int) string {
	return fmt.Sprintf("%s%s#build=%d", h.Server, baseline.ReviewPage, build)
}

// load reads suites that lie in the project, by their paths from its folder.
func (h *Host) load(named []string) ([]*qa.Suite, error) {
	if len(named) == 0 {
		named = []string{"qa"}
	}
	paths := make([]string, len(named))
	for i, name := range named {
		whole := config.ResolvePath(name, h.Root)
		paths[i], _ = filepath.Rel(h.Root, whole) // It is empty where there is no way.
		if !filepath.IsLocal(paths[i]) {
			return nil, fault.New(map[bool]fault.Code{true: fault.Usage, false: fault.Denied}[h.Box.Shell], "%.200q lies outside the folder in which reins was started", name).
				WithHint("builds are kept in that folder, so name a suite below it, such as qa/")
		} else if err := h.admit(paths[i]); err != nil {
			return nil, err
		}
	}
	suites, err := qa.Load(paths)
	for _, suite := range suites {
		err = cmp.Or(err, h.admit(suite.Path))
	}
	return suites, err
}

// admit keeps a tool from having any other file read as a suite, whose errors would quote it.
func (h *Host) admit(path string) error {
	whole := filepath.Join(h.Root, path)
	info, err := os.Stat(whole)
	isHidden := slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(part string) bool { return len(part) > 1 && part[0] == '.' })
	isSuite := err != nil || info.IsDir() || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
	if !h.Box.Shell && (isHidden || !isSuite || !policy.Holds(policy.Resolve(h.Root), policy.Resolve(whole))) {
		return fault.New(fault.Denied, "%.200q is not a suite that a tool may run", path).WithHint("name a folder, or a .yaml, .yml or .json file, in the project")
	}
	return nil
}

func (h *Host) configure(given *qa.Config, env command.Env) error {
	if err := h.Prepare(given); err != nil || h.Box.Shell {
		return err
	}
	given.Options.Timeout, given.Options.Settle = env.Options.Timeout, env.Options.Settle
	given.Confined = h.Box.Confinement()
	if h.isRemote() {
		given.Confined.Read = []string{h.Root}
	}
	lookup := given.LookupEnv
	given.LookupEnv = func(name string) (string, bool) {
		isOwn := func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(name), prefix) }
		if slices.ContainsFunc([]string{"REINS_", "ANTHROPIC_", "OPENAI_"}, isOwn) {
			return "", false
		}
		return lookup(name)
	}
	return nil
}

func buildsKept(given int) (int, error) {
	text := os.Getenv("REINS_KEEP_BUILDS")
	if given == 0 && text != "" {
		given, _ = strconv.Atoi(text) // It is 0 for what is no number.
	} else if given == 0 {
		given = usualBuildsKept
	}
	if given < 1 {
		return 0, fault.New(fault.Usage, "--keep and REINS_KEEP_BUILDS are a number from 1").WithHint("it is how many builds stay on disk")
	}
	return given, nil
}

func (h *Host) build(ctx context.Context, env command.Env, args buildArgs) (*Summary, error) {
	keep, keepErr := buildsKept(args.Keep)
	suites, err := h.load(args.Suite)
	if err = cmp.Or(keepErr, err); err != nil {
		return nil, err
	}
	b := newBuilder(h.Store, &Build{
		Version: buildVersion, Revision: 1, Started: signed("").At, By: h.author(), Checks: []*Check{}, Failures: []Failure{}, Proposals: map[string]Proposal{}, Evidence: []Evidence{},
	}, suites)
	settings := &qa.Config{URL: args.URL, Tags: args.Tag, Names: args.Name, Workers: args.Workers, Retries: args.Retries, OnPicture: b.keep}
	if err := h.configure(settings, env); err != nil {
		return nil, err
	}
	plan, err := qa.NewPlan(ctx, settings, suites)
	if err == nil {
		err = plan.RequireVariables()
	}
	if err == nil {
		err = h.runBuild(ctx, b, plan, settings, args.Server)
	}
	if err != nil {
		return nil, err
	}
	h.prune(keep)
	build := b.Build
	if waiting := Awaiting(build.Checks); args.Update && len(waiting) > 0 {
		if build, err = h.Decide(ctx, build.RulingOn(waiting, Approved), h.By, "--update-baselines"); err != nil {
			return nil, err
		}
	}
	return h.verdictOn(build), nil
}

func (h *Host) runBuild(ctx context.Context, b *builder, plan *qa.Plan, settings *qa.Config, server string) error {
	const serverPatience = 2 * time.Minute
	end, err := takeTurn(ctx)
	if err != nil {
		return err
	}
	defer end()
	if server != "" {
		stop, err := plan.StartServer(ctx, server, serverPatience)
		if err != nil {
			return err
		}
		defer stop()
	}
	if settings.Out, err = os.MkdirTemp("", "reins-build-"); err != nil {
		return err
	}
	defer os.RemoveAll(settings.Out)
	if b.ID, err = h.reserve(ctx); err != nil {
		return err
	}
	var progress qa.Progress = unwatched{}
	if h.Box.Shell {
		progress = h.Progress(plan.Len())
	}
	if err = b.run(ctx, plan, settings, progress); err != nil {
		_ = os.RemoveAll(h.file(b.ID, "")) // Without build.json it is no build.
	}
	return err
}

// RulingOn is a decision on checks as this revision has them.
func (b *Build) RulingOn(checks []*Check, verdict string) Ruling {
	ruling := Ruling{Build: b.ID, Revision: b.Revision, Verdict: verdict}
	for _, check := range checks {
		ruling.Checks = append(ruling.Checks, check.ID)
	}
	return ruling
}

func (h *Host) verdictOn(build *Build) *Summary {
	summary := build.summarize(h.review(build.ID), 0)
	summary.isVerdict = true
	return summary
}

func (h *Host) heal(ctx context.Context, env command.Env, args healArgs) (*qa.Healing, error) {
	build, err := h.Read(args.Build)
	if err != nil {
		return nil, err
	}
	failure, isFailure := build.failure(cmp.Or(args.Case, "f1"))
	if !isFailure {
		return nil, fault.New(fault.NotFound, "build %d has no failed case %.60q", build.ID, cmp.Or(args.Case, "f1")).WithHint("`visual pending` lists those that failed")
	}
	suites, err := h.load([]string{failure.Suite})
	settings := &qa.Config{URL: args.URL, Only: func(each *qa.Case) bool { return each.Name == failure.Case }}
	if err = cmp.Or(err, h.configure(settings, env)); err != nil {
		return nil, err
	}
	if args.Model != "" && h.isRemote() {
		return nil, fault.New(fault.Denied, "a remote caller cannot use the server's model").WithHint("leave it out; healing needs none")
	} else if args.Model != "" {
		if settings.Model, err = h.Model(args.Model); err != nil {
			return nil, err
		}
	}
	end, err := takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer end()
	healing, err := qa.Heal(ctx, settings, suites[0])
	if err != nil {
		return nil, err
	}
	if healing.Patch != "" {
		_, err = h.publish(ctx, build.ID, "", healing.Text(), nil)
	}
	return healing, err
}

func (b *Build) failure(name string) (Failure, bool) {
	for _, each := range b.Failures {
		if strings.EqualFold(each.ID, name) || strings.EqualFold(each.Case, name) {
			return each, true
		}
	}
	return Failure{}, false
}
