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

// reply is what is used of the replies to a job's commands.
type reply struct {
	URL     string   `json:"url"`
	Trouble []string `json:"trouble"`
	Caveats []string `json:"caveats"`
}

// Take runs the job. After a failure the picture still holds the trouble seen until then.
func (j Job) Take(ctx context.Context, runner command.Runner) (Picture, error) {
	picture := j.picture
	picture.Path, picture.Trouble, picture.Notes = "", []string{}, []string{}
	for _, next := range j.steps {
		response := runner.Do(ctx, command.Request{Command: next.command, Args: next.encoded(), Options: j.options, JSON: true})
		// A layout with findings is a failure that comes with its data.
		if next.command == "layout" && response.Data != nil {
			return picture, json.Unmarshal(response.Data, &picture.Layout)
		}
		if response.Error != nil {
			return picture, next.blame(response.Error)
		}
		var answer reply
		if err := json.Unmarshal(response.Data, &answer); err != nil {
			return picture, err
		}
		picture.Trouble, picture.Notes = append(picture.Trouble, answer.Trouble...), append(picture.Notes, answer.Caveats...)
		if next.command == "screenshot" {
			picture.Path = j.picture.Path
		} else if from, to := place(picture.URL), place(answer.URL); next.command == "open" && from != to && from != "" {
			picture.Notes = append(picture.Notes, fmt.Sprintf("%s redirected to %s; if it needs a sign-in, set REINS_COOKIE or REINS_HEADER", from, to))
		}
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
