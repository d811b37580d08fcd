// Package video turns a tab's screenshots and mouse input into a video in real time.
package video

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
)

const (
	largestVideo = 1 << 30
	// heartbeat is the longest that a frame lasts, since players seek badly in longer ones.
	heartbeat = time.Second
	// lastFrame is how long the final frame stays on screen.
	lastFrame = 500 * time.Millisecond
)

// encoder takes frames of one size, each with the time at which it appears.
type encoder interface {
	add(frame *image.RGBA, at time.Duration) error
	// finish is always called. The last frame stays until end.
	finish(end time.Duration) error
}

// Recorder encodes as it goes, so memory stays flat. A slow machine skips frames and keeps the timing.
type Recorder struct {
	path, draft string
	encoder     encoder
	stop, done  chan struct{}
	painted     chan struct{}
	stopping    sync.Once

	mu    sync.Mutex
	state frameState

	// Set when done is closed.
	recording Video
	failure   error
}

// Video describes a finished recording.
type Video struct {
	Path    string  `json:"path"`
	Seconds float64 `json:"seconds"`
	Frames  int     `json:"frames"`
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	// Cut is true if the file reached its limit before the end.
	Cut bool `json:"cut,omitempty"`
}

// IsOwn reports that the text holds nothing from a page.
func (Video) IsOwn() bool { return true }

// Text begins with the path, on a line of its own.
func (f Video) Text() string {
	text := fmt.Sprintf("%s\n%.1fs, %dx%d, %d frames", f.Path, f.Seconds, f.Width, f.Height, f.Frames)
	if f.Cut {
		text += "\n! the film reached 1 GiB, so the end is missing"
	}
	return text
}

// Format is webm, mp4 or gif, or "" for a path that ends otherwise.
func Format(path string) string {
	return map[string]string{".webm": "webm", ".mp4": "mp4", ".gif": "gif"}[strings.ToLower(filepath.Ext(path))]
}

// Start begins a video with the first screenshot that it is given. A rate of 0 is the format's usual one.
func Start(path string, rate int) (*Recorder, error) {
	const usualRate, gifRate = 25, 10
	r := &Recorder{path: path, stop: make(chan struct{}), done: make(chan struct{}), painted: make(chan struct{})}
	command, err := ffmpegFor(Format(path))
	if err != nil {
		return nil, err
	}
	draft, err := files.Draft(path)
	if err != nil {
		return nil, err
	}
	if r.draft = draft.Name(); command == nil {
		r.encoder, rate = &gifEncoder{file: draft}, cmp.Or(rate, gifRate)
	} else {
		_ = draft.Close() // Nothing was written.
		if r.encoder, err = startFFmpeg(command, r.draft); err != nil {
			_ = os.Remove(r.draft)
			return nil, err
		}
	}
	go r.run(time.Second / time.Duration(cmp.Or(rate, usualRate)))
	return r, nil
}

// Path is where the video will be.
func (r *Recorder) Path() string { return r.path }

// Painted is closed once there is a screenshot.
func (r *Recorder) Painted() <-chan struct{} { return r.painted }

// Paint replaces the screenshot. It does not wait.
func (r *Recorder) Paint(screenshot engine.Painted) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.state.screenshot == nil {
		close(r.painted)
	}
	r.state.screenshot = &screenshot
}

// Point moves or presses the pointer. It does not wait.
func (r *Recorder) Point(event engine.PointerEvent) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.state.pointer = event.At; event.Action == engine.Press || event.Action == engine.Release {
		r.state.held, r.state.clicked, r.state.clickedAt = event.Action == engine.Press, time.Now(), event.At
	}
}

func (r *Recorder) run(interval time.Duration) {
	defer close(r.done)
	var length time.Duration
	select {
	case <-r.painted:
		length, r.failure = r.shoot(interval)
	case <-r.stop:
		r.failure = fault.New(fault.Failed, "the tab drew no picture").
			WithHint("check that the page is not stuck, and record again")
	}
	r.recording.Seconds = length.Round(time.Millisecond).Seconds()
	// The encoder's own complaint says more than the broken pipe that follows from it.
	if err := r.encoder.finish(length); err != nil && r.recording.Width > 0 {
		r.failure = err
	}
}

func (r *Recorder) shoot(interval time.Duration) (length time.Duration, err error) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var painter painter
	started, shown := time.Now(), time.Duration(0)
	for stopped := false; ; {
		r.mu.Lock()
		now := r.state
		r.mu.Unlock()
		at := time.Since(started)
		if r.recording.Frames == 0 {
			at = 0
		}
		changed, err := painter.paint(now)
		if err != nil {
			return at, err
		}
		if changed || at-shown >= heartbeat {
			r.recording.Width, r.recording.Height = painter.frame.Rect.Dx(), painter.frame.Rect.Dy()
			if err := r.encoder.add(painter.frame, at); err != nil {
				return at, err
			}
			shown, r.recording.Frames = at, r.recording.Frames+1
			info, err := os.Stat(r.draft)
			r.recording.Cut = err == nil && info.Size() >= largestVideo
		}
		if stopped || r.recording.Cut {
			return max(at, shown+lastFrame), nil
		}
		select {
		case <-ticker.C:
		case <-r.stop:
			stopped = true
		}
	}
}

// Stop finishes the video and puts it in its place.
func (r *Recorder) Stop() (Video, error) {
	r.stopping.Do(func() {
		close(r.stop)
		<-r.done
		defer os.Remove(r.draft)
		if r.failure != nil {
			r.failure = fault.From(r.failure).Prefixed("cannot record " + r.path + ": ")
			return
		}
		r.recording.Path, r.failure = r.path, files.Publish(r.draft, r.path, files.Ordinary)
	})
	return r.recording, r.failure
}
