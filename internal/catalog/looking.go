package catalog

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/config"
	"github.com/reins/reins/internal/engine"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/files"
	"github.com/reins/reins/internal/page"
)

func looking() command.Family {
	return command.Family{Title: "Look", Group: "values", Commands: []*command.Command{snapshotPage, find, readPage, extract, screenshot, highlight, pdf, layout, wait}}
}

type snapshotArgs struct {
	Target      page.Target `json:"target" arg:"optional" help:"print only this part of the page"`
	Interactive bool        `json:"interactive" short:"i" help:"keep only the controls"`
	All         bool        `json:"all" help:"print everything, however long"`
	URLs        bool        `json:"urls" short:"u" help:"add the address of each link"`
}

var snapshotPage = command.Define(command.Spec{
	Name:     "snapshot",
	Summary:  "Print the page as text, with a ref for each control",
	Details:  "A page that fits the budget is printed whole. Otherwise it is the viewport, then as much below as fits, then a line on what was left out.",
	Effect:   command.Read,
	Examples: []string{`snapshot`, `snapshot -i`, `snapshot main --urls`, `snapshot --budget 2000`},
}, func(ctx context.Context, env command.Env, args snapshotArgs) (page.Snapshot, error) {
	current, asked := pageFor(env, args.All), page.SnapshotOptions{Target: args.Target, ControlsOnly: args.Interactive, URLs: args.URLs}
	taken, err := current.Snapshot(ctx, asked)
	if err == nil {
		current.Keep(taken, asked)
	}
	return taken, err
})

func pageFor(env command.Env, all bool) *page.Page {
	if all {
		return env.Page.Unlimited()
	}
	return env.Page
}

type findArgs struct {
	Text string `json:"text" public:"true" arg:"required" help:"the text to look for, in any letter case"`
}

func (a findArgs) Validate() error {
	const longest = 1000
	if strings.TrimSpace(a.Text) == "" || len(a.Text) > longest {
		return fault.New(fault.Usage, "TEXT must have from 1 to %d bytes", longest)
	}
	return nil
}

var find = command.Define(command.Spec{
	Name:     "find",
	Summary:  "Print the lines that hold a text, anywhere on the page",
	Details:  "Each comes with its row or card and the heading above it. No match is an error.",
	Effect:   command.Read,
	Examples: []string{`find 'Invoice 101'`},
}, func(ctx context.Context, env command.Env, args findArgs) (page.Found, error) {
	return env.Page.Find(ctx, args.Text)
})

type screenshotArgs struct {
	Path     command.WritePath `json:"path" arg:"optional" help:"a .png, .jpg or .webp file, or a folder"`
	Full     bool              `json:"full" short:"f" help:"the whole page, not only the viewport"`
	Target   page.Target       `json:"target" help:"only this element"`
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
	return map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}[strings.ToLower(filepath.Ext(string(a.Path)))]
}

func (a screenshotArgs) Validate() error {
	switch {
	case a.Full && a.Target != "":
		return fault.New(fault.Usage, "--full and --target cannot both be given")
	case a.format() == "":
		return fault.New(fault.Usage, "%s does not end in .png, .jpg or .webp", a.Path).WithHint("for a picture of one element use --target; end a folder with /")
	case a.Annotate && a.format() != "png":
		return fault.New(fault.Usage, "--annotate writes a .png")
	}
	return nil
}

// Saved is a file that a command wrote.
type Saved struct {
	Path   string `json:"path"`
	Legend string `json:"legend,omitempty"`
	// Caveats name what may be missing from a picture.
	Caveats []string `json:"caveats,omitempty"`
	// Trouble has come since the last action. The next action reports it too.
	Trouble []string `json:"trouble,omitempty"`
}

// IsOwn tells that the reply is a bare path.
func (s Saved) IsOwn() bool { return s.Legend == "" && len(s.Caveats)+len(s.Trouble) == 0 }

// Notice gives the caveats.
func (s Saved) Notice() string { return strings.Join(s.Caveats, "; ") }

// Text begins with the path, on a line of its own.
func (s Saved) Text() string { return strings.TrimSuffix(s.Path+"\n"+s.Legend, "\n") }

var screenshot = command.Define(command.Spec{
	Name:     "screenshot",
	Needs:    engine.Layout,
	Summary:  "Save a picture of the page and print its path",
	Details:  "Without a path it goes to the session's folder, which `status` names.",
	Effect:   command.Read,
	Examples: []string{`screenshot`, `screenshot page.png --full`, `screenshot cart.png --target @e7`, `screenshot --annotate`, `screenshot baseline.png --stable`},
}, func(ctx context.Context, env command.Env, args screenshotArgs) (Saved, error) {
	picture, err := env.Page.Screenshot(ctx, page.Framing{Full: args.Full, Target: args.Target, Annotate: args.Annotate, Stable: args.Stable, Format: args.format()})
	if err != nil {
		return Saved{}, err
	}
	path := string(args.Path)
	if args.isFolder() {
		if path == "" {
			path = env.Session.Info().Files
		}
		path = filepath.Join(path, time.Now().Format("screenshot-20060102-150405.000")+".png")
	}
	return Saved{path, picture.Legend, picture.Caveats, picture.Trouble}, files.Write(path, picture.Data, 0o644)
})

type waitArgs struct {
	Target page.Target `json:"target" arg:"optional" help:"an element to become visible, or a time such as 500 or 2s"`
	Text   string      `json:"text" public:"true" help:"wait for this text to be visible"`
	URL    string      `json:"url" public:"true" help:"wait for the address to match: a part of it, a glob, or re:EXPRESSION"`
	Fn     string      `json:"fn" public:"true" help:"wait for this JavaScript expression to be truthy"`
	Gone   bool        `json:"gone" help:"wait for the target or text to disappear"`
	Load   bool        `json:"load" help:"wait for the page to load; may be followed by domcontentloaded or networkidle"`
}

func (a waitArgs) Validate() error {
	given := slices.DeleteFunc([]bool{a.Target != "" || a.Load, a.Text != "", a.URL != "", a.Fn != ""}, func(is bool) bool { return !is })
	state := strings.ToLower(string(a.Target))
	switch {
	case len(given) != 1:
		return fault.New(fault.Usage, "wait takes one of a target, a time, --text, --url, --fn and --load")
	case a.Gone && (a.Load || a.URL != "" || a.Fn != "" || a.isTime()):
		return fault.New(fault.Usage, "--gone goes with a target or --text")
	case a.Load && state != "" && !slices.Contains(page.LoadStates, state):
		return fault.New(fault.Usage, "--load cannot be %s", a.Target).Suggesting(state, page.LoadStates)
	case a.isTime():
		return command.Duration(a.Target).Validate()
	}
	return nil
}

func (a waitArgs) Reach(reach *command.Reach) {
	if a.Fn != "" {
		reach.Add(command.Script)
	}
}

// No selector begins with a digit.
func (a waitArgs) isTime() bool { return a.Target != "" && a.Target[0] >= '0' && a.Target[0] <= '9' }

var wait = command.Define(command.Spec{
	Name:     "wait",
	Summary:  "Wait for an element, a text, an address or a time",
	Details:  "Actions wait for their own consequences, so this is for what comes later or by itself.",
	Effect:   command.Read,
	Examples: []string{`wait --text 'Export ready'`, `wait --gone .spinner`, `wait --url '**/orders/*'`, `wait --fn 'window.ready'`, `wait --load networkidle`, `wait 2s`},
}, func(ctx context.Context, env command.Env, args waitArgs) (page.Waited, error) {
	switch {
	case args.Load && args.Target == "":
		return env.Page.WaitForLoad(ctx, "load")
	case args.Load:
		return env.Page.WaitForLoad(ctx, strings.ToLower(string(args.Target)))
	case args.URL != "":
		return env.Page.WaitForURL(ctx, args.URL)
	case args.Fn != "":
		return env.Page.WaitForScript(ctx, args.Fn)
	case args.Text != "":
		return env.Page.WaitFor(ctx, page.TextTarget(args.Text), args.Gone)
	case args.isTime():
		duration, _ := config.ParseDuration(string(args.Target)) // Validate has checked it.
		return env.Page.Sleep(ctx, duration)
	default:
		return env.Page.WaitFor(ctx, args.Target, args.Gone)
	}
})
