package catalog

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect"
	"github.com/reins/reins/internal/page/locator"
)

type screenshotArgs struct {
	Path     command.WritePath `json:"path" arg:"optional" help:"a .png, .jpg or .webp file, or a folder"`
	Full     bool              `json:"full" short:"f" help:"the whole page, not only the viewport"`
	Target   locator.Target    `json:"target" help:"only this element"`
	Annotate bool              `json:"annotate" help:"draw the refs on the picture, and list them"`
	Stable   bool              `json:"stable" help:"wait for fonts and images, finish animations and hide the caret, so that the pixels repeat"`
}

func (a screenshotArgs) isFolder() bool {
	info, err := os.Stat(string(a.Path))
	return a.Path == "" || os.IsPathSeparator(a.Path[len(a.Path)-1]) || err == nil && info.IsDir()
}

func (a screenshotArgs) format() string {
	if a.isFolder() {
		return "png"
	}
	return map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg",
		".webp": "webp"}[strings.ToLower(filepath.Ext(string(a.Path)))]
}

func (a screenshotArgs) Validate() error {
	switch {
	case a.Full && a.Target != "":
		return fault.New(fault.Usage, "--full and --target cannot both be given")
	case a.format() == "":
		return fault.New(fault.Usage, "%s does not end in .png, .jpg or .webp", a.Path).
			WithHint("for one element use --target, and for an address `shot URL`; end a folder with /")
	case a.Annotate && a.format() != "png":
		return fault.New(fault.Usage, "--annotate writes a .png")
	}
	return nil
}

// Saved is a file that a command wrote.
type Saved struct {
	Path   string `json:"path"`
	Legend string `json:"legend,omitempty"`
	// Caveats name what may be missing from a screenshot.
	Caveats []string `json:"caveats,omitempty"`
	// PendingProblems lists the problems since the last action. The next action reports them too.
	PendingProblems []string `json:"trouble,omitempty"`

	isScreenshot bool
}

// Files names the file.
func (s Saved) Files() []command.File { return []command.File{{Path: s.Path, Show: s.isScreenshot}} }

// Problems returns the pending problems.
func (s Saved) Problems() []string { return s.PendingProblems }

// IsOwn is true if the reply is a bare path.
func (s Saved) IsOwn() bool { return s.Legend == "" && len(s.Caveats)+len(s.PendingProblems) == 0 }

// Notice gives the caveats.
func (s Saved) Notice() string { return strings.Join(s.Caveats, "; ") }

// Text begins with the path, on a line of its own.
func (s Saved) Text() string { return strings.TrimSuffix(s.Path+"\n"+s.Legend, "\n") }

var _ = command.Define(command.Spec{
	Name:      "screenshot",
	Family:    command.Looking,
	Traits:    command.Core | command.Common | command.Harmless,
	Needs:     engine.Layout,
	Summary:   "Save a picture of the page and print its path",
	ForModels: "Take a screenshot",
	Details: "Without a path it goes to the session's folder, which `status` names, and is removed after a week or 200 " +
		"later ones.",
	Effect: command.Read,
	Examples: []string{
		`screenshot`, `screenshot page.png --full`, `screenshot cart.png --target @e7`, `screenshot --annotate`,
		`screenshot baseline.png --stable`,
	},
}, func(ctx context.Context, env command.Env, args screenshotArgs) (Saved, error) {
	screenshot, err := inspect.On(env.Page).Screenshot(
		ctx,
		inspect.Framing{
			Full: args.Full, Target: args.Target, Annotate: args.Annotate, Stable: args.Stable, Format: args.format(),
		},
	)
	if err != nil {
		return Saved{}, err
	}
	path := string(args.Path)
	if name := time.Now().Format("screenshot-20060102-150405.000") + ".png"; path == "" {
		path = env.Session.NewFile(name)
	} else if args.isFolder() {
		path = filepath.Join(path, name)
	}
	return Saved{
		path,
		screenshot.Legend,
		screenshot.Caveats,
		screenshot.Problems,
		true,
	}, files.Write(path, screenshot.Data, files.Ordinary)
})
