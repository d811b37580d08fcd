package review

import (
	"context"
	"fmt"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/host"
)

type buildArgs struct {
	Suite   []string `json:"suite" arg:"optional" help:"suites or folders of them, within the project; by default qa"`
	Name    []string `json:"name" help:"only cases with this name, with * for anything"`
	Tag     []string `json:"tag" help:"only cases with one of these tags"`
	URL     string   `json:"url" shell:"true" help:"the base address, in the place of each suite's own"`
	Server  string   `json:"server" shell:"true" help:"a shell command that starts the app; it is stopped afterwards"`
	Workers int      `json:"workers" shell:"true" help:"how many cases run at once; by default one for each core, up to 4"`
	Retries int      `json:"retries" shell:"true" help:"try a failed case again this often"`
	Keep    int      `json:"keep" shell:"true" help:"how many builds stay on disk; by default $REINS_KEEP_BUILDS, or 20"`
	Update  bool     `json:"update-baselines" shell:"true" help:"approve every difference unseen"`
}

type pendingArgs struct {
	Build int `json:"build" help:"by default the latest"`
	Skip  int `json:"skip" help:"leave out this many groups"`
}

type diffArgs struct {
	ID    string `json:"id" arg:"required" help:"a check such as c1, a group, or a failed case such as f1"`
	Build int    `json:"build" help:"by default the latest"`
}

type recompareArgs struct {
	Build int `json:"build" help:"by default the latest"`
}

type proposeArgs struct {
	Group    string `json:"group" arg:"required" help:"the group, or one of its checks"`
	Decision string `json:"decision" arg:"required" choices:"approve,reject" help:"what the reviewer should do"`
	Reason   string `json:"reason" arg:"required" help:"why"`
	Build    int    `json:"build" help:"by default the latest"`
}

func (a proposeArgs) Validate() error { return validNote("reason", a.Reason) }

type healArgs struct {
	Case  string `json:"case" arg:"optional" help:"the failed case, by its name or as f1; by default the first"`
	Build int    `json:"build" help:"by default the latest"`
	Model string `json:"model" help:"let this model choose among the candidates"`
	URL   string `json:"url" shell:"true" help:"the base address, in the place of the suite's own"`
}

type evidenceArgs struct {
	Note       string             `json:"note" arg:"required" help:"plain text for the reviewer"`
	Screenshot []command.ReadPath `json:"picture" help:"a PNG, JPEG or WebP file"`
	Link       []string           `json:"link" help:"the link of a picture, as another tool has returned it"`
	Group      string             `json:"group" help:"the group that it is about; by default the whole build"`
	Build      int                `json:"build" help:"by default the latest"`
}

func (a evidenceArgs) Validate() error {
	if len(a.Screenshot)+len(a.Link) > mostScreenshots {
		return fault.New(fault.TooLarge, "a note may have at most %d pictures", mostScreenshots).
			WithHint("publish another note")
	}
	return validNote("note", a.Note)
}

type approveArgs struct {
	ID    []string `json:"id" arg:"optional" help:"groups or checks; by default all that await a decision"`
	Build int      `json:"build" help:"by default the latest"`
	Note  string   `json:"note" value:"TEXT" shell:"true" help:"a remark for the record"`
}

func spec(verb, summary, details string, effect command.Effect, examples ...string) command.Spec {
	for i := range examples {
		examples[i] = "visual " + verb + examples[i]
	}
	return command.Spec{
		Name:     "visual " + verb,
		Family:   command.Review,
		Runs:     command.OnHost,
		Summary:  summary,
		Details:  details,
		Effect:   effect,
		Examples: examples,
	}
}

func define[A any, R command.Result](
	spec command.Spec, method func(*Host, context.Context, A) (R, error),
) *command.Command {
	return command.Define(spec, func(ctx context.Context, process *host.Host, args A) (R, error) {
		return method(hostOf(process), ctx, args)
	})
}

var _ = []*command.Command{
	define(
		spec("build", "Run suites, and compare their pictures with the baselines",
			"It fails if a case does, or if any difference is undecided.", command.Input, ` qa/`,
			` qa/shop.yaml --server 'npm start'`),
		(*Host).build,
	),
	define(spec("pending", "List what awaits a decision, by group", "", command.Read, ``), (*Host).pending),
	define(spec("diff", "Describe one difference in words, with links to its pictures", "", command.Read, ` c3`),
		(*Host).diff),
	define(spec("recompare", "Compare a build again without a browser, as after a mask changes", "", command.Storage, ``),
		(*Host).compareAgain),
	define(
		spec("propose", "Propose a decision for a group, with a reason", "The reviewer sees it beside the pictures.",
			command.Storage, ` new approve 'The first baselines'`),
		(*Host).propose,
	),
	define(
		spec("heal", "Look for a patch with which a failed case passes", "It is offered, and never applied.", command.Input,
			` f1`),
		(*Host).heal,
	),
	define(
		spec("evidence", "Publish a note and pictures to a build", "", command.Storage,
			` 'As in the design' --picture design.png`),
		(*Host).evidence,
	),
	define(spec("help", "Explain the workflow of visual review", "", command.Read, ``),
		func(*Host, context.Context, command.NoArgs) (said, error) { return said{workflow}, nil }),
	define(
		spec("approve", "Make pictures the new baselines, which only a person at a terminal can",
			"As a tool or a route it always refuses, with a link to the review page.", command.Storage, ``, ` c3 c4`),
		(*Host).approve,
	),
	define(command.Spec{
		Name: "visual reject", Family: command.Review, Runs: command.AtTerminal,
		Summary:  "Record that differences are wrong, at a terminal",
		Examples: []string{`visual reject c3 --note 'The price is cut off'`},
	}, (*Host).reject),
}

func (h *Host) compareAgain(ctx context.Context, args recompareArgs) (*Summary, error) {
	build, err := h.recompare(ctx, args.Build, h.load)
	if err != nil {
		return nil, err
	}
	return h.verdictOn(build), nil
}

func (h *Host) approve(ctx context.Context, args approveArgs) (decided, error) {
	if !h.process.HasTerminal() {
		return decided{}, h.refuse(args.Build)
	}
	return h.askAndDecide(ctx, args, "Approve", Approved)
}

func (h *Host) reject(ctx context.Context, args approveArgs) (decided, error) {
	if err := h.process.RequireTerminal("visual reject"); err != nil {
		return decided{}, err
	}
	return h.askAndDecide(ctx, args, "Reject", Rejected)
}

type decided struct {
	Build   int      `json:"build"`
	Verdict string   `json:"verdict"`
	Checks  []string `json:"checks"`
}

func (decided) IsOwn() bool { return true }

func (d decided) Text() string {
	return fmt.Sprintf("%s %s of build %d", d.Verdict, display.Count(len(d.Checks), "check"), d.Build)
}

func (h *Host) askAndDecide(ctx context.Context, args approveArgs, verb, verdict string) (decided, error) {
	build, checks, err := h.open(args, verdict)
	if err != nil {
		return decided{}, err
	}
	question := fmt.Sprintf("%s\n%s %s of build %d?", build.Describe(checks), verb, display.Count(len(checks), "check"),
		build.ID)
	if yes, err := h.process.Ask(ctx, question); err != nil {
		return decided{}, err
	} else if !yes {
		return decided{}, fault.New(fault.Denied, "nothing was %s", verdict).
			WithHint("`reins visual review` shows the pictures")
	}
	ruling := build.RulingOn(checks, verdict)
	ruling.Note = args.Note
	_, err = h.Decide(ctx, ruling, UserName(), "terminal")
	return decided{build.ID, verdict, ruling.Checks}, err
}

func (h *Host) refuse(id int) error {
	link := h.Server + baseline.ReviewPage
	if build, err := h.Read(id); err == nil {
		link = h.review(build.ID)
	}
	return fault.New(fault.Denied, "only a person can approve a baseline").
		WithHint(
			"ask them to sign in at %s, which `reins visual review` serves, or to run `reins visual approve` at a terminal; "+
				"`visual propose` gives them your view",
			link,
		)
}
