package catalog

import (
	"cmp"
	"context"
	"time"

	"github.com/reins/reins/internal/artifact/har"
	"github.com/reins/reins/internal/artifact/timeline"
	"github.com/reins/reins/internal/artifact/video"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

// Started is a recording that has begun.
type Started struct {
	What string `json:"recording"`
	stop string
}

// IsOwn reports that the text holds nothing from a page.
func (Started) IsOwn() bool { return true }

// Text tells how to end it.
func (s Started) Text() string { return "recording " + s.What + " until `" + s.stop + "`" }

// pathOr names a file in the session's folder, if no path was given.
func pathOr(env command.Env, given command.WritePath, name, extension string) string {
	return cmp.Or(string(given), env.Session.NewFile(name+time.Now().Format("-20060102-150405.000")+extension))
}

type videoArgs struct {
	Path command.WritePath `json:"path" arg:"required" help:"a .webm or .mp4 file, which needs ffmpeg, or a .gif"`
	FPS  *int              `json:"fps" help:"the most frames a second, up to 60; 25 by default, and 10 for a GIF"`
}

func (a videoArgs) Validate() error {
	if video.Format(string(a.Path)) == "" {
		return fault.New(fault.Usage, "%s does not end in .webm, .mp4 or .gif", a.Path)
	} else if a.FPS != nil && (*a.FPS < 1 || *a.FPS > 60) {
		return fault.New(fault.Usage, "--fps must be from 1 to 60, not %d", *a.FPS)
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name: "record start", Family: command.Debugging, Traits: command.Everywhere | command.NeedsFiles,
	Summary: "Begin a video of the current tab, in real time and with the pointer", Effect: command.Read,
	Details:  "It follows navigations and changes of tab. `close` finishes it too.",
	Examples: []string{`record start demo.webm`, `record start bug.gif --fps 5`},
}, func(ctx context.Context, env command.Env, args videoArgs) (Started, error) {
	return Started{
		What: string(args.Path),
		stop: "record stop",
	}, env.Page.StartVideo(ctx, string(args.Path), *cmp.Or(args.FPS, new(0)))
})

var _ = command.Define(command.Spec{
	Name: "record stop", Family: command.Debugging, Traits: command.Everywhere | command.NeedsFiles,
	Summary: "Finish the video and print its path", Effect: command.Read, Examples: []string{`record stop`},
}, func(ctx context.Context, env command.Env, _ command.NoArgs) (video.Video, error) {
	return env.Page.StopVideo(ctx)
})

// A full trace holds response headers, so it has the wider effect.
var (
	_ = traceStarter(page.FullTrace, command.Network,
		"Begin to trace the tab's scripts, rendering and requests, with screenshots")
	_ = traceStopper(page.FullTrace, command.Network, "trace.json")
	_ = traceStarter(page.Profile, command.Read, "Begin to sample the scripts of the tab, its frames and its workers")
	_ = traceStopper(page.Profile, command.Read, "profile.json", "search.cpuprofile")
)

func traceStarter(kind page.TraceKind, effect command.Effect, summary string) *command.Command {
	name := string(kind) + " start"
	spec := command.Spec{
		Name:     name,
		Family:   command.Debugging,
		Traits:   command.Everywhere | command.NeedsFiles,
		Summary:  summary,
		Effect:   effect,
		Examples: []string{name},
	}
	return command.Define(spec, func(ctx context.Context, env command.Env, _ command.NoArgs) (Started, error) {
		what := map[page.TraceKind]string{page.FullTrace: "a trace", page.Profile: "a profile"}[kind]
		return Started{What: what, stop: string(kind) + " stop PATH"}, env.Page.StartTrace(ctx, kind)
	})
}

type stopTraceArgs struct {
	Path command.WritePath `json:"path" arg:"optional" help:"a .json, .json.gz or .cpuprofile file; by default one in the session's folder"`
}

func traceStopper(kind page.TraceKind, effect command.Effect, paths ...string) *command.Command {
	spec := command.Spec{
		Name:    string(kind) + " stop",
		Family:  command.Debugging,
		Traits:  command.Everywhere | command.NeedsFiles,
		Summary: "Write a file for Chrome DevTools, and print the longest tasks and hottest functions",
		Effect:  effect,
	}
	for _, path := range paths {
		spec.Examples = append(spec.Examples, spec.Name+" "+path)
	}
	return command.Define(spec, func(ctx context.Context, env command.Env, args stopTraceArgs) (timeline.Summary, error) {
		return env.Page.StopTrace(ctx, kind, pathOr(env, args.Path, string(kind), ".json"))
	})
}

type archiveArgs struct {
	Content string `json:"content" choices:"text,all,none" help:"which answers keep their bodies; text by default"`
	Reveal  bool   `json:"reveal" help:"keep cookies, tokens and passwords"`
}

var _ = command.Define(command.Spec{
	Name: "network har start", Family: command.Debugging, Traits: command.Everywhere | command.NeedsFiles,
	Needs: engine.Requests, Summary: "Begin to record requests as an HTTP Archive", Effect: command.Network,
	Examples: []string{`network har start`, `network har start --content all`},
}, func(_ context.Context, env command.Env, args archiveArgs) (Started, error) {
	return Started{
		What: "a HAR",
		stop: "network har stop PATH",
	}, env.Page.StartArchive(har.Options{Content: args.Content, Reveal: args.Reveal})
})

type stopArchiveArgs struct {
	Path command.WritePath `json:"path" arg:"optional" help:"a .har file; by default one in the session's folder"`
}

var _ = command.Define(command.Spec{
	Name: "network har stop", Family: command.Debugging, Traits: command.Everywhere | command.NeedsFiles,
	Summary: "Write the HTTP Archive and print its path", Effect: command.Network,
	Details: "If the file cannot be written, the recording goes on.", Examples: []string{`network har stop checkout.har`},
}, func(ctx context.Context, env command.Env, args stopArchiveArgs) (har.Saved, error) {
	return env.Page.StopArchive(ctx, pathOr(env, args.Path, "network", ".har"), env.Session.Info().Version)
})
