package shot

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/steps"
	"github.com/reins/reins/internal/page"
)

// Picture is a job's outcome.
type Picture struct {
	// Path is empty if no picture was written.
	Path     string        `json:"path"`
	URL      string        `json:"url"`
	Viewport page.Viewport `json:"viewport"`
	// Trouble is the console errors and failed requests.
	Trouble []string     `json:"trouble"`
	Notes   []string     `json:"notes"`
	Layout  *page.Layout `json:"layout,omitempty"`
}

// Take runs the job. After a failure the picture still holds the problems seen until then.
func (j Job) Take(ctx context.Context, runner command.Runner) (Picture, error) {
	picture := j.picture
	picture.Path, picture.Trouble, picture.Notes = "", []string{}, []string{}
	results, failure := steps.Run(ctx, j.requests, func(ctx context.Context, request command.Request) command.Response {
		request.JSON = true
		return runner.Do(ctx, request)
	})
	for i, result := range results {
		// Only the layout check follows the screenshot, and its findings are a failure that comes with data.
		if picture.Path != "" && result.Data != nil {
			err := json.Unmarshal(result.Data, &picture.Layout)
			return picture, err
		}
		var data struct {
			URL     string   `json:"url"`
			Caveats []string `json:"caveats"`
		}
		_ = json.Unmarshal(result.Data, &data) // A failure has none.
		picture.Trouble, picture.Notes = append(picture.Trouble, result.Problems...), append(picture.Notes, data.Caveats...)
		if len(result.Files) > 0 {
			picture.Path = j.picture.Path
		} else if from, to := place(picture.URL), place(data.URL); i == 0 && result.Error == nil && from != to && from != "" {
			picture.Notes = append(picture.Notes, fmt.Sprintf("%s redirected to %s; if it needs a sign-in, set REINS_COOKIE or REINS_HEADER", from, to))
		}
	}
	if failure != nil {
		return picture, j.steps[len(results)-1].Blame(failure.Reworded(hints))
	}
	return picture, nil
}

// place is an HTTP address without its query, which may hold a token, and without a last slash.
func place(address string) string {
	origin := engine.Origin(address)
	if origin == "" {
		return ""
	}
	route := afterHost(address)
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
		return origin + afterHost(address)
	}
	return address
}

// Label names the page and the width.
func (p Picture) Label() string {
	label := place(p.URL)
	if label == "" {
		label = display.Address(display.Shorten(p.URL, 80))
	}
	if p.Viewport != page.DefaultViewport {
		label += " (" + strings.Join(strings.Fields(string(p.Viewport)), " ") + ")"
	}
	return label
}

// Markdown is an image link to the picture.
func (p Picture) Markdown() string {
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

// Label names the page and the width of the job's picture.
func (j Job) Label() string { return j.picture.Label() }
