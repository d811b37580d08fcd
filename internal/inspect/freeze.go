package inspect

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
)

// freeze holds the changes that are made to a page for one screenshot, and undone after it.
type freeze struct {
	*Inspector
	// deadline ends the waiting for fonts and images.
	deadline time.Time
	caveats  []string
}

func (p *Inspector) freeze() *freeze { return &freeze{Inspector: p} }

// timeLeft returns what is left of the wait, which starts at the first call.
func (p *freeze) timeLeft() time.Duration {
	if p.deadline.IsZero() {
		p.deadline = time.Now().Add(min(p.Options().Settle, p.Options().Timeout/2))
	}
	return max(time.Until(p.deadline), 0)
}

// everywhere calls a method that may wait in every document.
func everywhere[R any](ctx context.Context, p *freeze, js page.ScriptCall[R]) (results []R, err error) {
	err = p.Retry(ctx, func(ctx context.Context) error {
		documents, err := p.Documents(ctx)
		if err != nil {
			return err
		}
		js := js.Plus("capMs", p.timeLeft().Milliseconds())
		results, err = page.InEachFor(
			ctx,
			p.timeLeft(),
			documents,
			func(ctx context.Context, document engine.Document) (R, error) {
				return page.Call(ctx, document, js)
			},
		)
		return err
	})
	return results, err
}

// awaitImages waits for fonts, images and frames: those in the viewport, or all.
func (p *freeze) awaitImages(ctx context.Context, all bool) error {
	type progress struct {
		Missing int `json:"missing"`
	}
	for {
		frames, err := everywhere(ctx, p, jsAwaitImages[progress](all))
		if err != nil {
			return err
		}
		// Only the browser knows of backgrounds, and of frames that have no document yet.
		state, changed := p.Tab().State()
		coming := slices.DeleteFunc(state.Requests, func(request engine.Request) bool {
			return !slices.Contains([]string{"image", "font", "stylesheet"}, request.Type) ||
				request.MIME == "multipart/x-mixed-replace"
		})
		missing := 0
		for _, frame := range frames {
			missing += frame.Missing
		}
		if missing = max(missing, len(coming)) + len(state.FramesNavigating); missing == 0 {
			return nil
		}
		if p.timeLeft() == 0 {
			p.caveats = append(p.caveats,
				fmt.Sprintf("%d of the fonts, images and frames had not loaded; --settle waits longer", missing))
			return nil
		}
		select {
		case <-changed:
		case <-time.After(p.timeLeft()):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// awaitRest waits for the page's own work. With sweep that includes what a scroll through all of it sets going.
func (p *freeze) awaitRest(ctx context.Context, sweep bool) error {
	busy, err := p.Settled(ctx, func() (err error) {
		if sweep {
			_, err = page.OnTop(ctx, p.Page, jsSweepPage())
		}
		return err
	})
	if len(busy) > 0 {
		p.caveats = append(p.caveats, StillChanging(busy))
	}
	return err
}

// StillChanging says that a page had not come to rest at the cap on settling.
func StillChanging(busy []string) string {
	return "the page was still changing (" + strings.Join(busy, ", ") + "); --settle waits longer"
}

// steady waits for pending fonts and images, and then stops animations.
func (p *freeze) steady(ctx context.Context, all bool) error {
	err := p.awaitImages(ctx, all)
	if err == nil {
		_, err = everywhere(ctx, p, jsFreeze())
	}
	return err
}

// release runs even for a cancelled command, which would otherwise leave the page stretched or frozen.
func (p *freeze) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), page.AnswerGrace)
	defer cancel()
	if documents, err := p.Documents(ctx); err == nil {
		_, _ = page.InEach(ctx, documents, func(ctx context.Context, document engine.Document) (any, error) {
			return page.Call(ctx, document, jsUnfreeze())
		})
	}
}
