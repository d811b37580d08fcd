package visual

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/agent"
	"github.com/reins/reins/internal/agent/tools"
	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/qa"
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
	// Variables are all of the environment that a suite gets, if a tool runs it.
	Variables []string
	// Prepare completes what a run is given, and Progress watches one for the shell.
	Prepare  func(*qa.Config) error
	Progress func(cases int) qa.Progress
	Model    func(name string) (*agent.Agent, error)
	// RefuseRead says why the guards keep a file from being read, or nothing.
	RefuseRead func(path string) string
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
	if h.isRemote() && !h.Box.Grants.Has(keys.SharedTabs) {
		given.SharedTab = nil
	}
	lookup := given.LookupEnv
	given.LookupEnv = func(name string) (string, bool) {
		if !slices.Contains(h.Variables, name) {
			return "", false
		}
		return lookup(name)
	}
	return nil
}
