package catalog

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

type targetArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"the element"`
}

type clickArgs struct {
	Target    locator.Target `json:"target" arg:"required" help:"the element"`
	Button    string         `json:"button" choices:"left,right,middle" help:"the mouse button"`
	Modifiers []string       `json:"modifiers" help:"keys to hold, such as Control,Shift"`
	At        string         `json:"at" help:"the point in it, as X,Y from its top left corner, in pixels or percent"`
	Count     int            `json:"count" help:"how many clicks in a row: 2 is a double click, 3 a triple click"`
}

func (a clickArgs) Validate() error {
	if a.Count < 0 || a.Count > 3 || a.Count > 1 && a.Button != "" && a.Button != "left" {
		return fault.New(fault.Usage, "--count is 1, 2 or 3, and more than 1 only for the left button")
	}
	_, err := spotAt(a.At)
	return err
}

func spotAt(text string) (*page.Spot, error) {
	spot, err := page.ParseSpot("--at", text)
	if !spot.IsInside() {
		return nil, fault.New(fault.Usage, "--at %s lies outside any element", text).
			WithHint("it counts from the top left corner, and up to 100%%")
	}
	return spot, err
}

type hoverArgs struct {
	Target locator.Target `json:"target" arg:"required" help:"the element"`
	At     string         `json:"at" help:"the point in it, as X,Y from its top left corner, in pixels or percent"`
}

func (a hoverArgs) Validate() error {
	_, err := spotAt(a.At)
	return err
}

var _ = command.Define(command.Spec{
	Name:      "click",
	Family:    command.Pointing,
	Traits:    command.Core | command.Common | command.TestTool,
	Record:    &command.Recording{Kind: "control", Presses: true},
	Summary:   "Click an element and print what changed",
	ForModels: "Click, double-click or right-click an element",
	Effect:    command.Input,
	Examples: []string{
		`click @e3`, `click 'button "Delete"' --in 'row "Invoice 101"'`, `click @e3 --button right`,
		`click @e3 --modifiers Shift`, `click canvas --at 25%,50%`,
	},
}, func(ctx context.Context, env command.Env, args clickArgs) (page.Acted, error) {
	at, _ := spotAt(args.At) // Validate has checked it.
	return env.Page.Click(ctx, args.Target,
		page.Click{Button: args.Button, Modifiers: args.Modifiers, Count: args.Count, At: at})
})

var _ = command.Define(command.Spec{
	Name: "dblclick", Family: command.Pointing, Traits: command.TestTool,
	Record:  &command.Recording{Kind: "control"},
	Summary: "Double-click an element", Effect: command.Input, Examples: []string{`dblclick text=Minutes`},
}, func(ctx context.Context, env command.Env, args targetArgs) (page.Acted, error) {
	return env.Page.Click(ctx, args.Target, page.Click{Count: 2})
})

var _ = command.Define(command.Spec{
	Name:     "hover",
	Family:   command.Pointing,
	Traits:   command.Core | command.TestTool | command.Harmless,
	Record:   &command.Recording{Kind: "control"},
	Summary:  "Move the pointer onto an element and leave it there",
	Effect:   command.Input,
	Examples: []string{`hover 'button "Tools"'`},
}, func(ctx context.Context, env command.Env, args hoverArgs) (page.Acted, error) {
	at, _ := spotAt(args.At) // Validate has checked it.
	return env.Page.Hover(ctx, args.Target, at)
})

type dragArgs struct {
	Source      locator.Target `json:"source" arg:"required" help:"the element to drag"`
	Destination locator.Target `json:"destination" arg:"optional" help:"the element to drop it on, or whose place in a list it takes"`
	Before      locator.Target `json:"before" help:"drop it before this item"`
	After       locator.Target `json:"after" help:"drop it after this item"`
	By          string         `json:"by" help:"move it by X,Y pixels"`
	At          string         `json:"at" rare:"true" help:"the point in the destination, as X,Y in pixels or percent"`
}

func (a dragArgs) parse() (drag page.Drag, err error) {
	drag = page.Drag{Source: a.Source, Destination: cmp.Or(a.Destination, a.Before, a.After)}
	given := slices.DeleteFunc([]string{string(a.Destination), string(a.Before), string(a.After), a.By},
		func(each string) bool { return each == "" })
	switch {
	case len(given) != 1:
		return drag, fault.New(fault.Usage, "drag takes one of DESTINATION, --before, --after and --by")
	case a.At != "" && a.Destination == "":
		return drag, fault.New(fault.Usage, "--at is a point in DESTINATION, which is missing")
	case a.Before != "":
		drag.Side = "before"
	case a.After != "":
		drag.Side = "after"
	}
	if drag.By, err = page.ParseSpot("--by", a.By); err == nil {
		drag.At, err = spotAt(a.At)
	}
	return drag, err
}

func (a dragArgs) Validate() error {
	_, err := a.parse()
	return err
}

var _ = command.Define(command.Spec{
	Name:    "drag",
	Family:  command.Pointing,
	Traits:  command.Core | command.Apart | command.TestTool,
	Record:  &command.Recording{Kind: "named"},
	Summary: "Drag one element onto another",
	Details: "It works with native drags and with those that a script follows. It takes an item by its grip, and " +
		"holds it first if the list waits for that. A drag that moved nothing fails. --nth counts among the sources.",
	Effect:   command.Input,
	Examples: []string{`drag @e4 @e9`, `drag text=Wash --after text=Fold`, `drag @e7 --by 120,0`},
}, func(ctx context.Context, env command.Env, args dragArgs) (page.Acted, error) {
	drag, _ := args.parse() // Validate has checked it.
	return env.Page.Drag(ctx, drag)
})

type scrollArgs struct {
	How    []string       `json:"how" arg:"optional" help:"down (the default), up, left, right, top or bottom; a distance in pixels; a pane"`
	Target locator.Target `json:"target" help:"the pane to scroll, or an element in it"`
	Until  string         `json:"until" help:"go on until this text is drawn, as in a feed or a virtual list"`
}

func (a scrollArgs) parse() (page.Scroll, error) {
	scroll := page.Scroll{Target: a.Target, Until: a.Until}
	for _, word := range a.How {
		pixels, err := strconv.Atoi(strings.TrimSuffix(word, "px"))
		isDirection := slices.Contains([]string{"up", "down", "left", "right", "top", "bottom"}, strings.ToLower(word))
		switch {
		case isDirection && scroll.Direction == "":
			scroll.Direction = strings.ToLower(word)
		case err == nil && pixels > 0 && scroll.Pixels == 0:
			scroll.Pixels = pixels
		case err != nil && !isDirection && scroll.Target == "":
			scroll.Target = locator.Target(word)
		default:
			return scroll, fault.New(fault.Usage,
				"%q is not expected: scroll takes a direction, a distance above 0 and a pane, each once", word)
		}
	}
	if scroll.Direction == "" {
		scroll.Direction = "down"
	}
	return scroll, nil
}

// paneApart records the pane as --target, and the direction even if it was left out, as the sentence has them.
func paneApart(step command.Invocation) []command.Invocation {
	scroll, _ := scrollArgs{How: step.Args["how"], Target: locator.Target(step.Text("target"))}.parse() // It is valid.
	how := []string{scroll.Direction}
	if scroll.Pixels > 0 {
		how = append(how, strconv.Itoa(scroll.Pixels))
	}
	if step = step.With("how", how...); scroll.Target != "" {
		step = step.With("target", string(scroll.Target))
	}
	return []command.Invocation{step}
}

func (a scrollArgs) Validate() error {
	_, err := a.parse()
	return err
}

var _ = command.Define(command.Spec{
	Name:    "scroll",
	Family:  command.Pointing,
	Traits:  command.Core | command.Common | command.TestTool | command.Harmless,
	Record:  &command.Recording{Kind: "named", Split: paneApart},
	Needs:   engine.Layout,
	Summary: "Scroll, and print what came into view",
	Details: "It moves the open modal, the page, or else the largest pane that scrolls, by most of a screen. At the " +
		"end it fails, so a loop can stop on it.",
	Effect:   command.Input,
	Examples: []string{`scroll`, `scroll up 300`, `scroll bottom --target @e12`, `scroll --until 'Invoice 4100'`},
}, func(ctx context.Context, env command.Env, args scrollArgs) (page.Acted, error) {
	how, _ := args.parse() // Validate has checked it.
	return env.Page.Scroll(ctx, how)
})

var _ = command.Define(command.Spec{
	Name: "scrollintoview", Family: command.Pointing, Traits: command.TestTool | command.Harmless,
	Record: &command.Recording{Kind: "named"},
	Needs:  engine.Layout, Aliases: []string{"scrollinto"}, Summary: "Scroll to an element, and print what came into view",
	Effect: command.Input, Examples: []string{`scrollintoview 'heading "Pricing"'`},
}, func(ctx context.Context, env command.Env, args targetArgs) (page.Acted, error) {
	return env.Page.ScrollIntoView(ctx, args.Target)
})

type downloadArgs struct {
	Target locator.Target    `json:"target" arg:"required" help:"the link or button"`
	Path   command.WritePath `json:"path" arg:"required" help:"the file to write, or a folder"`
}

var _ = command.Define(command.Spec{
	Name:    "download",
	Family:  command.Pointing,
	Record:  &command.Recording{Kind: "control"},
	Needs:   engine.Downloads,
	Summary: "Click an element and save the file that it sends",
	Details: "The file is whole when the command returns. A download that a plain click starts goes to the session's " +
		"folder, and the reply gives its path.",
	Effect:   command.Download,
	Examples: []string{`download 'link "Export"' orders.csv`},
}, func(ctx context.Context, env command.Env, args downloadArgs) (page.Acted, error) {
	return env.Page.Download(ctx, args.Target, string(args.Path))
})
