package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/snapshot"
)

// axeRun is an audit by axe-core, which runs in the page script's world and so never meets the page's own copy.
type axeRun struct {
	*audit
	// partials are the results of the inner frames, depth first, with nil for one that did not answer.
	partials []json.RawMessage
	// reached finds a document by the selectors that lead to it, one on each line.
	reached map[string]engine.Document
}

type axePartial struct {
	Partial json.RawMessage `json:"partial"`
	Frames  []struct {
		Frame    string          `json:"frame"`
		Selector string          `json:"selector"`
		Context  json.RawMessage `json:"context"`
	} `json:"frames"`
}

type axeRule struct {
	Violation `json:",inline"`
	Tags      []string `json:"tags"`
	Nodes     []struct {
		Path   []string `json:"path"`
		Detail string   `json:"detail"`
	} `json:"nodes"`
}

func (a *audit) withAxe(ctx context.Context) error {
	run := axeRun{audit: a, reached: map[string]engine.Document{}}
	own, err := run.examine(ctx, a.where.Document, page.Args{"record": a.where.Node.Record})
	if err == nil {
		err = run.descend(ctx, a.where.Document, "", own)
	}
	if err == nil {
		err = run.finish(ctx)
	}
	if thrown, ok := errors.AsType[*engine.ScriptError](err); ok {
		return fault.New(fault.Invalid, "%s does not run: %s", a.AxeName, display.QuoteBriefly(thrown.Message)).
			WithHint("name axe.min.js of the npm package axe-core, or use --builtin")
	} else if r, ok := page.Refused(err, fault.Invalid, fault.Usage); ok {
		r.Subject = a.AxeName
	} else if errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Timeout, "axe-core did not finish in %s", a.Options().Navigation).
			WithHint("raise --timeout, narrow with --selector, or use --builtin")
	}
	return err
}

func (r *axeRun) examine(ctx context.Context, document engine.Document, with page.Args) (axePartial, error) {
	// Remove any earlier axe, so that it cannot stand in for a file that defines none.
	if err := document.Load(ctx, "delete globalThis.axe;\n"+r.Axe); err != nil {
		return axePartial{}, err
	}
	with["tags"] = r.Tags
	return page.Call(ctx, document, jsAxePartial(with))
}

func (r *axeRun) descend(ctx context.Context, document engine.Document, path string, own axePartial) error {
	r.reached[path] = document
	for _, child := range own.Frames {
		var inner axePartial
		err := engine.ErrDocumentGone
		frame := r.where.Frame(document, child.Frame)
		if frame != nil {
			limited, cancel := page.FrameContext(ctx, r.Options().Timeout)
			inner, err = r.examine(limited, frame, page.Args{"context": child.Context})
			cancel()
		}
		if r.partials = append(r.partials, inner.Partial); page.FrameFailed(ctx, err) {
			r.silent++
			continue
		}
		if err == nil {
			err = r.descend(ctx, frame, path+child.Selector+"\n", inner)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *axeRun) finish(ctx context.Context) error {
	type outcome struct {
		Version  string    `json:"version"`
		Unjudged int       `json:"unjudged"`
		Rules    []axeRule `json:"rules"`
	}
	result, err := page.Call(ctx, r.where.Document, jsAxeFinish[outcome](append([]json.RawMessage{}, r.partials...),
		r.Tags, r.mostNamed()))
	if err != nil {
		return err
	}
	r.engine, r.unjudged = "axe-core "+display.Address(result.Version), result.Unjudged
	for _, rule := range result.Rules {
		rule.WCAG = criteriaOf(rule.Tags)
		for _, node := range rule.Nodes {
			found, err := r.find(ctx, node.Path)
			if err != nil {
				return err
			}
			found.detail = node.Detail
			rule.found = append(rule.found, found)
		}
		r.violations = append(r.violations, rule.Violation)
	}
	return nil
}

// find takes the selectors of the frames and then of the element. One that has gone meanwhile keeps only its selector.
func (r *axeRun) find(ctx context.Context, path []string) (finding, error) {
	type place struct {
		Element *frameElement `json:"element"`
		Frame   string        `json:"frame"`
	}
	last := len(path) - 1
	found := finding{document: r.reached[strings.Join(append(path[:last:last], ""), "\n")]}
	found.element = frameElement{snapshot.Node{Role: "generic"}, strings.Trim(path[last], `"`)}
	located, err := page.CallInner(ctx, r.Page, found.document, jsAxeLocate[place](path[last]))
	if located != nil && located.Element != nil {
		found.element, found.frame = *located.Element, located.Frame
	}
	return found, err
}
