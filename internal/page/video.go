package page

import (
	"context"
	"time"

	"github.com/reins/reins/internal/artifact/video"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
)

// StartVideo records whichever tab is current, and returns once the video has its first screenshot.
func (p *Page) StartVideo(ctx context.Context, path string, rate int) error {
	b := p.browser
	if running := b.recording.Load(); running != nil {
		return fault.New(fault.Rejected, "%s is being recorded already", running.Path()).WithHint("end it with `record stop`")
	}
	source, err := engine.Recording.In(p.tab.Tab)
	if err != nil {
		return err
	}
	recording, err := video.Start(path, rate)
	if err != nil {
		return err
	}
	recording.Point(engine.PointerEvent{At: p.tab.pointer})
	b.recording.Store(recording)
	ctx, cancel := p.Bounded(ctx)
	defer cancel()
	if err = source.Video(ctx, true); err == nil {
		select {
		case <-recording.Painted():
			return nil
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	_, _ = p.endVideo(recording) // The first failure is the one to tell.
	return err
}

// StopVideo finishes the video.
func (p *Page) StopVideo(ctx context.Context) (video.Video, error) {
	recording := p.browser.recording.Load()
	if recording == nil {
		return video.Video{}, fault.New(fault.Rejected, "nothing is being recorded").
			WithHint("begin with `record start PATH`")
	}
	// What the last action did may not have been drawn yet, and a screenshot makes the tab draw it.
	ctx, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	_, _ = p.tab.Screenshot(ctx, engine.Shot{Format: "jpeg"})
	return p.endVideo(recording)
}

func (p *Page) endVideo(recording *video.Recorder) (video.Video, error) {
	p.browser.recording.Store(nil)
	p.tab.recording(false)
	return recording.Stop()
}

// moveCamera makes a video follow the current tab.
func (b *Browser) moveCamera(from, to *tab) {
	if recording := b.recording.Load(); recording != nil && from != to {
		from.recording(false)
		recording.Point(engine.PointerEvent{At: to.pointer})
		to.recording(true)
	}
}

// recording does not insist: where a tab is stuck or lost, the video stays on its last screenshot.
func (t *tab) recording(on bool) {
	if source, err := engine.Recording.In(t.Tab); err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = source.Video(ctx, on)
	}
}
