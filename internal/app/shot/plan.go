// Package shot takes pictures of pages in one go: open, act, capture, check.
package shot

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

const (
	defaultFolder = "tmp/browse"
	mostPages     = 200
	mostActions   = 200
)

// Order is what the caller asks for.
type Order struct {
	// Words are addresses and actions. Every action runs on every page.
	Words     []string
	Viewports []page.Viewport
	// Out is a file or a folder. It and the addresses are relative to Folder.
	Out, Folder       string
	Target            locator.Target
	Full, Dark, Check bool
	// SignIn holds further arguments of open.
	SignIn  map[string]any
	Options page.Options
}

// Job is the commands for one picture.
type Job struct {
	picture Picture
	steps   []step
	options page.Options
}

// Plan checks an order, and needs no browser.
func Plan(order Order, catalog command.Catalog) ([]Job, error) {
	addresses, actions, err := order.read()
	if err != nil {
		return nil, err
	}
	var jobs []Job
	for _, address := range addresses {
		for _, viewport := range order.Viewports {
			path, err := order.pathOf(address, viewport, len(addresses))
			if err != nil {
				return nil, err
			}
			job := order.job(Picture{Path: path, URL: string(address), Viewport: viewport}, actions)
			for _, each := range job.steps {
				if _, err := catalog.Find(each.command).Decode(each.encoded()); err != nil {
					return nil, each.blame(fault.From(err))
				}
			}
			job.picture.URL = withoutLogin(job.picture.URL)
			jobs = append(jobs, job)
		}
	}
	return jobs, nil
}

func (o Order) read() (addresses []command.URL, actions []step, err error) {
	for _, word := range o.Words {
		if isAction(word) {
			action, err := parseAction(word)
			if err != nil {
				return nil, nil, err
			}
			actions = append(actions, action)
		} else if address, err := command.ResolveURL(word, o.Folder); err != nil {
			return nil, nil, err
		} else if !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
		if len(addresses) > mostPages || len(actions) > mostActions {
			return nil, nil, fault.New(fault.TooLarge, "shot takes at most %d addresses and %d actions", mostPages, mostActions).WithHint("run it several times")
		}
	}
	if len(addresses) == 0 {
		return nil, nil, fault.New(fault.Usage, "URL is missing: the page to take a picture of").WithHint("for example: reins shot localhost:3000/help")
	}
	return addresses, actions, nil
}

func (o Order) job(picture Picture, actions []step) Job {
	open := map[string]any{"url": picture.URL, "viewport": picture.Viewport, "dark": o.Dark}
	maps.Copy(open, o.SignIn)
	capture := step{command: "screenshot", args: map[string]any{"path": config.ResolvePath(picture.Path, o.Folder), "full": o.Full, "stable": true}}
	if o.Target != "" {
		capture.label, capture.args["target"] = "--target", o.Target
	}
	job := Job{picture: picture, options: o.Options, steps: slices.Concat([]step{{command: "open", args: open}}, actions, []step{capture})}
	if o.Check {
		job.steps = append(job.steps, step{label: "--check", command: "layout"})
	}
	job.options.Quiet, job.options.Nth = true, 1
	return job
}

// pathOf keeps a relative path relative, which is what a link in a report needs.
func (o Order) pathOf(address command.URL, viewport page.Viewport, pages int) (string, error) {
	out, suffix := cmp.Or(o.Out, defaultFolder), ""
	if strings.HasPrefix(out, "~/") {
		out = config.ResolvePath(out, o.Folder)
	}
	if viewport == page.PhoneViewport || viewport == page.DesktopViewport {
		suffix = "-" + string(viewport)
	}
	extension := filepath.Ext(out)
	info, err := os.Stat(config.ResolvePath(out, o.Folder))
	switch {
	case extension == "" || err == nil && info.IsDir():
		return filepath.Join(out, slug(address)+suffix+".png"), nil
	case !slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp"}, strings.ToLower(extension)):
		return "", fault.New(fault.Usage, "--out %s does not end in .png, .jpg or .webp", out).WithHint("end a folder with /")
	case pages > 1:
		return "", fault.New(fault.Usage, "--out names one file, and there are %d pages", pages).WithHint("name a folder")
	case len(o.Viewports) > 1:
		return strings.TrimSuffix(out, extension) + suffix + extension, nil
	default:
		return out, nil
	}
}

func (s step) encoded() json.RawMessage {
	encoded, _ := json.Marshal(s.args) // They are strings and switches.
	return encoded
}

// blame names the step, and replaces the hints that only make sense in a session.
func (s step) blame(failure *fault.Error) *fault.Error {
	switch {
	case failure.Code == fault.Dialog:
		failure = failure.WithHint("shot cannot answer a dialog; use `reins open`, `dialog accept` and `screenshot`")
	case strings.HasPrefix(failure.Hint, "usage: "):
		failure = failure.WithHint("see `reins shot --help`")
	case strings.Contains(failure.Hint, "snapshot"):
		failure = failure.WithHint("`reins open URL` prints what is on the page; --timeout waits longer")
	}
	if s.label == "" {
		return failure
	}
	return failure.Prefixed(s.label + ": ")
}
