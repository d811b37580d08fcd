package page

import (
	"context"
	"time"

	"github.com/reins/reins/internal/artifact/video"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// StartFilm records whichever tab is current, and returns once the film has its first picture.
func (p *Page) StartFilm(ctx context.Context, path string, rate int) error {
	b := p.browser
	if running := b.film.Load(); running != nil {
		return fault.New(fault.Rejected, "%s is being recorded already", running.Path()).WithHint("end it with `record stop`")
	}
	filmer, err := capability[engine.Filmer](p.tab.Tab, "record")
	if err != nil {
		return err
	}
	film, err := video.Start(path, rate)
	if err != nil {
		return err
	}
	film.Point(engine.PointerEvent{At: p.tab.pointer})
	b.film.Store(film)
	ctx, cancel := p.bounded(ctx)
	defer cancel()
	if err = filmer.Film(ctx, true); err == nil {
		select {
		case <-film.Painted():
			return nil
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	_, _ = p.endFilm(film) // The first failure is the one to tell.
	return err
}

// StopFilm finishes the film.
func (p *Page) StopFilm(ctx context.Context) (video.Film, error) {
	film := p.browser.film.Load()
	if film == nil {
		return video.Film{}, fault.New(fault.Rejected, "nothing is being recorded").WithHint("begin with `record start PATH`")
	}
	// What the last action did may not have been drawn yet, and a screenshot makes the tab draw it.
	ctx, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	_, _ = p.tab.Screenshot(ctx, engine.Shot{Format: "jpeg"})
	return p.endFilm(film)
}

func (p *Page) endFilm(film *video.Recorder) (video.Film, error) {
	p.browser.film.Store(nil)
	p.tab.film(false)
	return film.Stop()
}

// moveCamera makes a film follow the current tab.
func (b *Browser) moveCamera(from, to *tab) {
	if film := b.film.Load(); film != nil && from != to {
		from.film(false)
		film.Point(engine.PointerEvent{At: to.pointer})
		to.film(true)
	}
}

// film does not insist: where a tab is stuck or lost, the film stays on its last picture.
func (t *tab) film(on bool) {
	if filmer, ok := t.Tab.(engine.Filmer); ok {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = filmer.Film(ctx, on)
	}
}
