package source

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/coverage"
	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/artifact/sourcemap"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
)

// loaded is what the page has of one file of the project.
type loaded struct {
	// text is the latest version that a source map holds, if any does.
	text string
	// request is the latest that asked for the file itself.
	request *logs.Record
}

// survey is how the page's code compares with the disk.
type survey struct {
	// stale files differ from what the page runs, and fresh ones were edited and have arrived.
	stale, fresh []string
	// unseen files were edited after the page last asked the server for anything, and no browser loads them.
	unseen []string
	known  int
	// edited is when a file of code last changed.
	edited time.Time
}

// WaitForUpdate waits until the page runs the files that are on disk, and reports what has changed in it.
func WaitForUpdate(ctx context.Context, p *page.Page) (page.Acted, error) {
	if p.Options().Folder == "" {
		return page.Acted{}, fault.New(fault.Denied, "--updated compares the page with files, which a remote caller has not").
			WithHint("run it in a shell, in the project's folder")
	} else if err := p.RequirePage(); err != nil {
		return page.Acted{}, err
	}
	var found survey
	files, began := &project{page: p}, time.Now()
	_, err := p.WaitForState(ctx, func(ctx context.Context, state engine.TabState) (_ string, err error) {
		if state.Navigating {
			return "", notYet("the page is still arriving", "check that the server answers")
		}
		f := &finder{page: p, sources: p.Sources(), view: p.View(), project: files}
		defer f.sources.Close()
		if found, err = f.survey(ctx); err != nil {
			return "", err
		}
		// An error from before the last edit may have been fixed by it.
		failure := p.CompileError()
		isPatient := time.Since(began) < min(p.Options().Settle, p.Options().Timeout/2)
		switch {
		case failure != nil && (failure.Time.After(found.edited) || !isPatient && len(found.stale) == 0):
			return "", fault.New(fault.Failed, "%s does not compile", f.inProject(failure.At.File, failure.At.Line)).
				WithHint("%s", display.QuoteBriefly(failure.Message))
		case len(found.stale) > 0:
			return "", notYet("the page still runs an older "+listOf(found.stale),
				"if the server sends no hot updates, build the app and `reload`")
		case (failure != nil || len(found.unseen) > 0) && isPatient:
			return "", notYet("the server has not yet sent an update", "--timeout waits longer")
		case found.known == 0:
			return "", fault.New(fault.NotFound, "none of the page's code was found in the current folder").
				WithHint("run this in the project's folder, on a build with source maps")
		}
		return "", nil
	})
	if err != nil {
		return page.Acted{}, err
	}
	done := []string{"the page runs what is on disk"}
	if len(found.fresh) > 0 {
		done[0] = "updated " + listOf(found.fresh)
	}
	if len(found.unseen) > 0 {
		done = append(done, "edited, but not loaded by the page: "+listOf(found.unseen))
	}
	return p.CatchUp(ctx, found.edited, done...)
}

func notYet(reason, hint string) error {
	return &page.Refusal{Code: fault.Timeout, Reason: reason, Hint: hint}
}

func listOf(files []string) string {
	const most = 5
	slices.Sort(files)
	var shown []string
	for _, each := range files[:min(len(files), most)] {
		shown = append(shown, display.Address(each))
	}
	if len(files) > most {
		shown = append(shown, "and "+display.Count(len(files)-most, "other file"))
	}
	return strings.Join(shown, ", ")
}

var codeExtensions = strings.Fields(".js .mjs .jsx .ts .tsx .vue .svelte .css .scss .sass .less .html")

func (f *finder) survey(ctx context.Context) (found survey, err error) {
	files, asked, err := f.loadedFiles(ctx)
	shown := f.page.LastShown()
	for _, name := range slices.Concat(slices.Collect(maps.Values(f.project.list()))...) {
		has := files[name]
		if has == nil && !slices.Contains(codeExtensions, path.Ext(name)) {
			continue
		}
		modified := f.project.modified(name)
		if modified.After(found.edited) && !modified.After(time.Now()) {
			found.edited = modified
		}
		if has != nil {
			found.known++
		}
		switch isEdited := modified.After(shown); {
		case has == nil && isEdited && modified.After(asked):
			found.unseen = append(found.unseen, name)
		case has != nil && !f.isCurrent(ctx, name, has, modified):
			found.stale = append(found.stale, name)
		case has != nil && isEdited:
			found.fresh = append(found.fresh, name)
		}
	}
	return found, err
}

// isCurrent goes by content where it can. A file that the server rewrites without a map counts as current if it
// was fetched after its last change.
func (f *finder) isCurrent(ctx context.Context, name string, has *loaded, modified time.Time) bool {
	text, request := f.project.read(name), has.request
	if has.text != "" && coverage.Normal(has.text) == text {
		return true
	} else if request == nil || !request.Ended || request.Failed() {
		return false
	}
	served := f.sources.Served(ctx, *request)
	if served != nil && coverage.Normal(served.Text) == text {
		return true
	}
	// A map that differs may be from just before the server noticed the edit. It proves nothing if it only repeats
	// the rewritten file, or if a part of the file, such as a component's styles, came alone.
	if served != nil && has.text != "" && coverage.Normal(has.text) != coverage.Normal(served.Text) &&
		!strings.Contains(request.URL, "&") {
		modified = modified.Add(time.Second)
	}
	return request.Started.After(modified) && request.Via == ""
}

// loadedFiles also tells when the page last asked the server for something that may be rendered there.
func (f *finder) loadedFiles(ctx context.Context) (files map[string]*loaded, asked time.Time, _ error) {
	files = map[string]*loaded{}
	entry := func(name string) *loaded {
		if name = f.project.find(name); files[name] == nil {
			files[name] = &loaded{}
		}
		return files[name]
	}
	note := func(file *sourcemap.File) {
		if file == nil || file.Map == nil {
			return
		}
		for _, source := range file.Map.Sources() {
			if source.Text != "" {
				entry(source.Path).text = source.Text
			}
		}
	}
	debugger, err := f.sources.Debugger(ctx)
	if err != nil {
		return nil, asked, err
	}
	since := f.page.Arrived()
	for _, record := range f.page.SelectRequests(func(each logs.Record) bool { return !each.Started.Before(since) }) {
		name := sourcemap.PathOf(record.URL)
		if record.Type == "document" && (name == "" || strings.HasSuffix(name, "/")) {
			name += "index.html"
		}
		if record.Status != 0 && (record.Type == "document" || record.Type == "fetch") {
			asked = record.Started
		}
		if page.IsCode(record) && !sourcemap.IsLibrary(record.URL) {
			if entry(name).request = &record; record.Type == "stylesheet" {
				note(f.sources.Served(ctx, record))
			}
		}
	}
	for _, script := range debugger.Scripts() {
		if script.MapURL != "" && !sourcemap.IsLibrary(script.URL) {
			note(f.sources.Loaded(ctx, script))
		}
	}
	delete(files, "")
	return files, asked, ctx.Err()
}
