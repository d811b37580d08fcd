package page

import (
	"context"
	"encoding/json"
	"math"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page/locator"
)

// Read asks an element for its text, html, outerHTML, value, attr, styles, enabled or checked.
// Names are the attribute or the style properties.
func Read[R any](
	ctx context.Context, p *Page, target locator.Target, what string, names ...string,
) (value R, err error) {
	err = p.WithElement(ctx, target, Lookup{hidden: true}, func(ctx context.Context, found Element) (err error) {
		value, err = Ask(ctx, found, jsReadElement[R](what, names))
		return err
	})
	return value, err
}

// Visible tells at once whether a target can be seen. What is not there is not visible.
func (p *Page) Visible(ctx context.Context, target locator.Target) (visible bool, err error) {
	err = p.Retry(ctx, func(ctx context.Context) error {
		found, err := p.Resolve(ctx, target, Lookup{Seen: true})
		if err == nil {
			visible, err = p.isVisible(ctx, found)
		}
		if _, absent := Refused(err, fault.NotFound, fault.Hidden); absent || isRemoved(err) {
			return nil
		}
		return err
	})
	return visible, err
}

func (p *Page) isVisible(ctx context.Context, found Element) (bool, error) {
	visible, err := Ask(ctx, found, jsReadState("visible"))
	return visible && FrameFit(ctx, found.Document) != HiddenFit, err
}

// isRemoved tells a ref whose element is gone from one that now stands for something else.
func isRemoved(err error) bool {
	r, stale := Refused(err, fault.Stale)
	return stale && r.Removed
}

// Count is how many elements match, hidden ones too.
func (p *Page) Count(ctx context.Context, target locator.Target) (count int, err error) {
	err = p.Retry(ctx, func(ctx context.Context) error {
		found, err := p.Search(ctx, target, Lookup{countOnly: true})
		if err == nil && target.IsRef() {
			_, err = Ask(ctx, found.Elements[0], jsCheck())
		}
		if count = found.total; isRemoved(err) {
			count, err = 0, nil
		}
		return err
	})
	return count, err
}

// About is what a page says of itself.
type About struct {
	Title      string `json:"title"`
	ReadyState string `json:"readyState"`
}

// OnTop makes a script call in the top document, and tries again if that document is replaced.
func OnTop[R any](ctx context.Context, p *Page, js ScriptCall[R]) (value R, err error) {
	err = p.Retry(ctx, func(ctx context.Context) error {
		documents, err := p.Documents(ctx)
		if err == nil {
			value, err = Call(ctx, documents[0], js)
		}
		return err
	})
	return value, err
}

// Title is the top document's title.
func (p *Page) Title(ctx context.Context) (string, error) {
	page, err := OnTop(ctx, p, jsAbout())
	return page.Title, err
}

// URL is the tab's address.
func (p *Page) URL(ctx context.Context) (string, error) {
	// The round trip flushes a route change that is on its way.
	if _, err := p.Title(ctx); err != nil {
		return "", err
	}
	state, _ := p.tab.State()
	return state.URL, nil
}

// Box is an element's bounding rectangle in the top viewport.
func (p *Page) Box(ctx context.Context, target locator.Target) (box engine.Rect, err error) {
	err = p.WithElement(ctx, target, Lookup{}, func(ctx context.Context, found Element) error {
		box, err = BoxOf(ctx, found)
		return err
	})
	return box, err
}

// BoxOf is an element's box in the top document's viewport.
func BoxOf(ctx context.Context, target Element) (engine.Rect, error) {
	corners, err := Ask(ctx, target, jsCornersOf())
	if err == nil {
		corners, err = ToTop(ctx, target.Document, corners)
	}
	return BoundsOf(corners), about(err, target.Node)
}

// ToTop maps points of a document's viewport to the top one.
func ToTop(ctx context.Context, inner engine.Document, points []engine.Point) (_ []engine.Point, err error) {
	for ; inner.Parent() != nil && err == nil; inner = inner.Parent() {
		points, err = Call(ctx, inner.Parent(), PointsThroughCall(inner.Frame(), points))
	}
	return points, err
}

// BoundsOf is the smallest rectangle that holds the points.
func BoundsOf(points []engine.Point) engine.Rect {
	if len(points) == 0 {
		return engine.Rect{}
	}
	low, high := points[0], points[0]
	for _, point := range points {
		low, high = engine.Point{
			X: min(low.X, point.X), Y: min(low.Y, point.Y),
		}, engine.Point{
			X: max(high.X, point.X), Y: max(high.Y, point.Y),
		}
	}
	round := func(value float64) float64 { return math.Round(value*100) / 100 }
	return engine.Rect{X: round(low.X), Y: round(low.Y), Width: round(high.X - low.X), Height: round(high.Y - low.Y)}
}

// Eval runs JavaScript in the top document and returns its awaited value as JSON. It does not settle.
func (p *Page) Eval(ctx context.Context, source string) (json.RawMessage, error) {
	ctx, cancel := p.Bounded(ctx)
	defer cancel()
	documents, err := p.Documents(ctx)
	if err != nil {
		return nil, err
	}
	return documents[0].Eval(ctx, source)
}
