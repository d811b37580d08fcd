package review

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/qa/report"
	"github.com/reins/reins/internal/qa/runner"
	"github.com/reins/reins/internal/qa/suite"
	"github.com/reins/reins/internal/session/host"
)

// UsualServer is where the review page is served, unless another address is given.
const UsualServer = "127.0.0.1:7346"

// Host is one caller's view of the builds in the current folder.
type Host struct {
	Store
	host.Remote
	process *host.Host
}

func hostOf(process *host.Host) *Host {
	if process.Remote != nil {
		return &Host{Store{Root: process.Root}, *process.Remote, process.WithoutKeptSignIn()}
	}
	local := host.Remote{
		Key: UserName(), Server: "http://" + UsualServer, Link: func(path string) string { return path },
		Linked: sessionScreenshot,
	}
	return &Host{Store{Root: process.Root}, local, process}
}

// sessionScreenshot is Linked on this machine, where a link is a path.
func sessionScreenshot(path string) string {
	if !policy.Holds(policy.Resolve(host.FilesOf("")), policy.Resolve(path)) {
		return ""
	}
	return path
}

// UserName is who decides at this machine's terminal.
func UserName() string {
	name := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"))
	if name == "" {
		if current, err := user.Current(); err == nil {
			name = filepath.Base(current.Username)
		}
	}
	return cmp.Or(name, "unknown")
}

// refuseRead says why the guards keep a file from being read, or nothing.
func (h *Host) refuseRead(path string) string {
	guards, err := h.process.Guards()
	if err != nil {
		return err.Error()
	}
	return guards.RefusePath(path, false)
}

// atTerminal shows progress at a terminal, and nothing in a pipe.
type atTerminal struct{ *report.Console }

func (a atTerminal) Ended(finding report.Finding) {
	if a.Columns > 0 {
		a.Console.Ended(finding)
	}
}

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

func (h *Host) isRemote() bool { return h.process.IsRemote() }

// author names who is writing, so that a local agent's notes are not taken for its user's.
func (h *Host) author() string {
	if h.process.Shell || h.isRemote() {
		return h.Key
	}
	return "an agent of " + h.Key
}

func (h *Host) review(build int) string {
	return fmt.Sprintf("%s%s#build=%d", h.Server, baseline.ReviewPage, build)
}

// load reads suites that lie in the project, by their paths from its folder.
func (h *Host) load(named []string) ([]*suite.Suite, error) {
	if len(named) == 0 {
		named = []string{"qa"}
	}
	paths := make([]string, len(named))
	for i, name := range named {
		whole := config.ResolvePath(name, h.Root)
		paths[i], _ = filepath.Rel(h.Root, whole) // It is empty where there is no way.
		if !filepath.IsLocal(paths[i]) {
			code := fault.Denied
			if h.process.Shell {
				code = fault.Usage
			}
			return nil, fault.New(code, "%.200q lies outside the folder in which reins was started", name).
				WithHint("builds are kept in that folder, so name a suite below it, such as qa/")
		} else if err := h.admit(paths[i]); err != nil {
			return nil, err
		}
	}
	suites, err := suite.Load(paths)
	for _, source := range suites {
		err = cmp.Or(err, h.admit(source.Path))
	}
	return suites, err
}

// admit keeps a tool from having any other file read as a suite, whose errors would quote it.
func (h *Host) admit(path string) error {
	whole := filepath.Join(h.Root, path)
	info, err := os.Stat(whole)
	isHidden := slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"),
		func(part string) bool { return len(part) > 1 && part[0] == '.' })
	isSuite := err != nil || info.IsDir() ||
		slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
	if !h.process.Shell && (isHidden || !isSuite || !policy.Holds(policy.Resolve(h.Root), policy.Resolve(whole))) {
		return fault.New(fault.Denied, "%.200q is not a suite that a tool may run", path).
			WithHint("name a folder, or a .yaml, .yml or .json file, in the project")
	}
	return nil
}

func (h *Host) configure(given *runner.Config) error {
	if err := cmp.Or(given.Complete(h.process), h.Recover(context.Background())); err != nil || h.process.Shell {
		return err
	}
	given.Options.Timeout, given.Options.Settle = h.process.Options.Timeout, h.process.Options.Settle
	given.Confined = h.process.Confinement()
	if h.isRemote() {
		given.Confined.Read = []string{h.Root}
	}
	if h.isRemote() && !h.process.Grants.Has(keys.SharedTabs) {
		given.SharedTab = nil
	}
	lookup := given.LookupEnv
	given.LookupEnv = func(name string) (string, bool) {
		if !slices.Contains(command.SplitCommas(h.process.Settings.Text("pass-env")), name) {
			return "", false
		}
		return lookup(name)
	}
	return nil
}
