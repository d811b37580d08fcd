package shot

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/device"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/steps"
	"github.com/reins/reins/internal/inspect"
)

// Screenshot is a job's outcome.
type Screenshot struct {
	// Path is empty if no screenshot was written.
	Path     string          `json:"path"`
	URL      string          `json:"url"`
	Viewport device.Viewport `json:"viewport"`
	// Problems lists the console errors and failed requests.
	Problems []string        `json:"trouble"`
	Notes    []string        `json:"notes"`
	Layout   *inspect.Layout `json:"layout,omitempty"`
}

// Take runs the job. After a failure the screenshot still holds the problems seen until then.
func (j Job) Take(ctx context.Context, runner command.Runner) (Screenshot, error) {
	screenshot := j.screenshot
	screenshot.Path, screenshot.Problems, screenshot.Notes = "", []string{}, []string{}
	results, failure := steps.Run(ctx, j.requests, func(ctx context.Context, request command.Request) command.Response {
		request.JSON = true
		return runner.Do(ctx, request)
	})
	var busy []string
	for i, result := range results {
		// Only the layout check follows the screenshot, and its findings are a failure that comes with data.
		if screenshot.Path != "" && result.Data != nil {
			err := json.Unmarshal(result.Data, &screenshot.Layout)
			return screenshot, err
		}
		var data struct {
			URL     string   `json:"url"`
			Caveats []string `json:"caveats"`
			Busy    []string `json:"busy"`
		}
		_ = json.Unmarshal(result.Data, &data) // A failure has none.
		screenshot.Problems = append(screenshot.Problems, result.Problems...)
		screenshot.Notes = append(screenshot.Notes, data.Caveats...)
		if len(result.Files) == 0 {
			busy = data.Busy
		}
		if len(result.Files) > 0 {
			if screenshot.Path = j.screenshot.Path; len(busy) > 0 && len(data.Caveats) == 0 {
				screenshot.Notes = append(screenshot.Notes, inspect.StillChanging(busy))
			}
		} else if from, to := place(screenshot.URL), place(data.URL); i == 0 && result.Error == nil && from != to &&
			from != "" {
			screenshot.Notes = append(screenshot.Notes,
				fmt.Sprintf("%s redirected to %s; if it needs a sign-in, set REINS_COOKIE or REINS_HEADER", from, to))
		}
	}
	if failure != nil {
		return screenshot, j.steps[len(results)-1].Blame(failure.Reworded(hints))
	}
	return screenshot, nil
}

// place returns an HTTP address without its query, which may hold a token, and without a trailing slash.
func place(address string) string {
	origin := engine.Origin(address)
	if origin == "" {
		return ""
	}
	route := pathAndQuery(address)
	if end := strings.IndexAny(route, "?#"); end >= 0 {
		route = route[:end]
	}
	if plain, err := url.PathUnescape(route); err == nil {
		route = plain
	}
	return display.Address(origin + strings.TrimSuffix(route, "/"))
}

func withoutLogin(address string) string {
	if origin := engine.Origin(address); origin != "" {
		return origin + pathAndQuery(address)
	}
	return address
}

// Label names the page and the width.
func (p Screenshot) Label() string {
	label := place(p.URL)
	if label == "" {
		label = display.Address(display.Shorten(p.URL, 80))
	}
	if p.Viewport != device.DefaultViewport {
		label += " (" + strings.Join(strings.Fields(string(p.Viewport)), " ") + ")"
	}
	return label
}

// Markdown is an image link to the screenshot.
func (p Screenshot) Markdown() string {
	var alt strings.Builder
	for _, r := range p.Label() {
		if strings.ContainsRune("\\[]<>`*_&!|~$", r) {
			alt.WriteByte('\\')
		}
		alt.WriteRune(r)
	}
	segments := strings.Split(filepath.ToSlash(p.Path), "/")
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(url.QueryEscape(segment), "+", "%20")
	}
	return "![" + alt.String() + "](" + strings.Join(segments, "/") + ")"
}

// Label names the page and the width of the job's screenshot.
func (j Job) Label() string { return j.screenshot.Label() }
