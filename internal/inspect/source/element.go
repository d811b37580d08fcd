package source

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/sourcemap"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

//go:embed probe.js
var probeScript string

// Element is where an element comes from.
type Element struct {
	Element   string `json:"element"`
	Framework string `json:"framework,omitempty"`
	// Rendered is the app's own line that made it.
	Rendered *Place `json:"rendered,omitempty"`
	// Components are the app's own, the innermost first.
	Components []Component `json:"components"`
	Handlers   []Handler   `json:"handlers"`
	// Unknown says what could not be found out, or was left out.
	Unknown []string `json:"unknown,omitempty"`
}

// Component is one of the app's components.
type Component struct {
	Name    string `json:"name"`
	Defined *Place `json:"defined,omitempty"`
	Used    *Place `json:"used,omitempty"`
}

func (c Component) String() string {
	text := words("in", word(c.Name))
	if c.Defined != nil {
		text += " " + c.Defined.String()
	}
	if c.Used != nil {
		text += ", used at " + c.Used.String()
	}
	return text
}

// Handler is one of the app's functions that listens for an event.
type Handler struct {
	Event    string `json:"event"`
	Function string `json:"function,omitempty"`
	Defined  *Place `json:"defined"`
	// On is the tag or the component around the element that holds it, or empty for the element itself.
	On string `json:"on,omitempty"`

	function engine.Function
}

func (h Handler) String() string {
	text := words(word(h.Event), word(h.Function), h.Defined.String())
	if h.On != "" {
		text += " on " + word(h.On)
	}
	return text
}

// Text has a line for each fact.
func (e Element) Text() string {
	lines := []string{e.Element}
	if e.Rendered != nil {
		lines = append(lines, "rendered at "+e.Rendered.String())
	}
	for _, each := range e.Components {
		lines = append(lines, "  "+each.String())
	}
	for _, each := range e.Handlers {
		lines = append(lines, "handler "+each.String())
	}
	if len(e.Handlers) == 0 {
		lines = append(lines, noHandler)
	}
	for _, each := range e.Unknown {
		lines = append(lines, "("+each+")")
	}
	return strings.Join(lines, "\n")
}

const noHandler = "no handler of the app is attached"

// facts is what probe.js finds. A Value counts from 1 in found.
type facts struct {
	markup
	Framework string
	// Inside is the tag of the ancestor that the frames are about, if the framework does not know the element itself.
	Inside string
	// Frames are the element, and then the component that wrote the tag of the one before.
	Frames   []frame
	Handlers []struct {
		Event, On string
		Value     int
	}

	found [][]engine.Function
}

type frame struct {
	Name string
	// File and Line, or else Stack, tell where its tag is written. Home is the file that defines it.
	File, Stack, Home string
	Line, Value       int
}

func (f *facts) functions(value int) []engine.Function {
	if value < 1 || value > len(f.found) {
		return nil
	}
	return f.found[value-1]
}

func jsLoad() page.ScriptCall[any] {
	return page.ScriptCall[any]{Method: "loadSource", With: page.Args{}}
}

// nodeOf takes an element without a record for the one that has the focus.
func nodeOf(element page.Element) engine.Node {
	return engine.Node{Document: element.Document, Method: "nodeOf", Args: page.Args{"record": element.Node.Record}}
}

func (f *finder) probe(ctx context.Context, node engine.Node) (*facts, error) {
	debugger, err := f.sources.Debugger(ctx)
	if err == nil {
		_, err = page.Call(ctx, node.Document, jsLoad())
	}
	if err != nil {
		return nil, err
	}
	text, found, err := debugger.Probe(ctx, node, probeScript)
	if err != nil {
		return nil, err
	}
	known := &facts{found: found}
	_ = json.Unmarshal(text, known) // A page may have put anything in a field, and the others still hold.
	return known, nil
}

// Of finds where an element comes from.
func Of(ctx context.Context, p *page.Page, target locator.Target) (result Element, err error) {
	f := newFinder(p)
	defer f.sources.Close()
	err = p.WithElement(ctx, target, page.EvenHidden, func(ctx context.Context, found page.Element) error {
		if _, err := page.Ask(ctx, found, jsLoad()); err != nil {
			return err
		}
		known, err := f.probe(ctx, nodeOf(found))
		if err == nil {
			result = f.describe(ctx, known)
			result.Element = p.Describe(found.Node)
		}
		return err
	})
	share := p.Options().Budget / 3
	components, handlers := fitting(result.Components, share), fitting(result.Handlers, share)
	if left := len(result.Components) - components + len(result.Handlers) - handlers; left > 0 {
		result.Components, result.Handlers = result.Components[:components], result.Handlers[:handlers]
		result.Unknown = append(result.Unknown, fmt.Sprint(left, " more not shown; raise --budget"))
	}
	return result, err
}

// component reads a frame. Its Defined is nil unless it is the app's. Template is its text, if it has one.
func (f *finder) component(ctx context.Context, known *facts, frame frame) (component Component, template string) {
	component = Component{Name: frame.Name, Used: f.ownCall(ctx, engine.ParseStack(frame.Stack), time.Now())}
	if frame.File != "" && !sourcemap.IsLibrary(frame.File) {
		component.Used = f.inProject(frame.File, frame.Line)
	}
	if frame.Home != "" && !sourcemap.IsLibrary(frame.Home) {
		component.Defined = f.inProject(frame.Home, 0)
	}
	for _, function := range known.functions(frame.Value) {
		site, _ := f.sources.Origin(ctx, function.CallSite, time.Now())
		if frame.Home == "" && !site.Library {
			component.Name, component.Defined = cmp.Or(component.Name, site.Function), f.placeOf(site)
		} else if sourcemap.IsLibrary(site.URL) {
			component.Defined = nil
		} else if file := f.sources.File(ctx, site.URL, time.Now()); file.Map != nil {
			for _, source := range file.Map.Sources() {
				if strings.HasSuffix("/"+frame.Home, "/"+strings.TrimPrefix(source.Path, "/")) {
					template, component.Defined = source.Text, f.inProject(source.Path, 0)
				}
			}
		}
	}
	return component, template
}

func (f *finder) describe(ctx context.Context, known *facts) Element {
	result := Element{Framework: known.Framework, Components: []Component{}, Handlers: f.handlers(ctx, known)}
	unknown := func(text string) { result.Unknown = append(result.Unknown, text) }
	tag, wroteOwn := known.markup, false
	if known.Inside != "" {
		tag = markup{}
	}
	for i, frame := range known.Frames {
		component, template := f.component(ctx, known, frame)
		// A template leaves no record of its lines, so the tag is looked for in it.
		if template != "" {
			place := *component.Defined
			place.Line, place.Probable = tag.inTemplate(template)
			if last := len(result.Components) - 1; last < 0 {
				result.Rendered = &place
			} else {
				result.Components[last].Used = &place
			}
		}
		if i > 0 {
			tag = markup{Tag: frame.Name}
		}
		// A component that ran on the server has no function here, and is the app's if the app's line was in it.
		if component.Defined != nil || i > 0 && frame.Value == 0 && frame.Home == "" && wroteOwn {
			result.Components = append(result.Components, component)
		} else if len(result.Components) == 0 {
			result.Rendered = cmp.Or(result.Rendered, component.Used)
		}
		wroteOwn = component.Used != nil
	}
	switch {
	case known.Inside != "" && result.Rendered != nil:
		unknown("that line rendered the " + word(known.Inside) + " around it; " + known.Framework + " did not make it")
	case result.Rendered == nil && known.Framework != "":
		unknown("the line that rendered it is not known; " + known.Framework + " has no record of it, as in production")
	case result.Rendered == nil:
		if result.Rendered = f.inHTML(ctx, known.markup); result.Rendered == nil {
			unknown("the line that rendered it is not known; a script made or changed it, or the HTML has several like it")
		}
	case result.Rendered.Line == 0:
		unknown("its line is not known, since the template has no single tag like it")
	}
	return result
}

func textOf(source *sourcemap.Source) string {
	if source == nil {
		return ""
	}
	return source.Text
}

// handlers lists the app's own, each once, the nearest first.
func (f *finder) handlers(ctx context.Context, known *facts) []Handler {
	const mostWrappers = 30
	handlers, wrappers := []Handler{}, []Handler{}
	add := func(handler Handler, isNew func(known Handler) bool) (isOwn bool) {
		site, _ := f.sources.Origin(ctx, handler.function.CallSite, time.Now())
		if handler.Defined = f.placeOf(site); site.Function != handler.Event {
			handler.Function = site.Function
		}
		if !site.Library && !slices.ContainsFunc(handlers, func(known Handler) bool {
			return known.function.CallSite == handler.function.CallSite && !isNew(known)
		}) {
			handlers = append(handlers, handler)
		}
		return !site.Library
	}
	for _, each := range known.Handlers {
		for _, function := range known.functions(each.Value) {
			handler := Handler{Event: cmp.Or(each.Event, function.Event), On: each.On, function: function}
			// Around the element, only input can be about it.
			isAbout := each.On == "" || each.Event != "" || slices.ContainsFunc(inputEvents, func(part string) bool {
				return strings.HasPrefix(function.Event, part)
			})
			isOtherEvent := func(known Handler) bool {
				return known.On == handler.On && !strings.HasSuffix(strings.ToLower(known.Event), strings.ToLower(handler.Event))
			}
			if isAbout && !add(handler, isOtherEvent) && (each.On == "" || each.Event != "") {
				wrappers = append(wrappers, handler)
			}
		}
	}
	// A library may wrap the app's function, to debounce it or to validate a form first.
	debugger, _ := f.sources.Debugger(ctx) // The probe has used it.
	for _, wrapper := range wrappers[:min(len(wrappers), mostWrappers)] {
		own := slices.DeleteFunc(debugger.Enclosed(ctx, wrapper.function), func(each engine.Function) bool {
			site, _ := f.sources.Origin(ctx, each.CallSite, time.Now())
			return site.Library
		})
		if len(own) == 1 {
			wrapper.function = own[0]
			add(wrapper, func(Handler) bool { return false })
		}
	}
	return handlers
}

// inputEvents are the starts of their names.
var inputEvents = strings.Fields(`click dblclick contextmenu mouse pointer touch key input change submit focus
	drag drop`)
