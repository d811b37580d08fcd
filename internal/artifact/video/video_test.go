package video

import (
	"image"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reins/reins/internal/base/fault"
)

func TestWithoutFFmpegOnlyAGIFStarts(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	if _, err := Start(filepath.Join(folder, "film.webm"), 0); !fault.Is(err, fault.Unsupported) ||
		!strings.Contains(fault.From(err).Hint, ".gif") {
		t.Errorf("a WebM gave %v", err)
	}
	recorder, err := Start(filepath.Join(folder, "film.GIF"), 0)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := recorder.Stop(); err == nil {
		t.Error("a film without a picture was saved")
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v was left behind", left)
	}
}

func TestAGIFHoldsEachFrameUntilTheNext(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "film.gif"))
	if err != nil {
		t.Fatal(err)
	}
	encoder, frame := &gifEncoder{file: file}, image.NewRGBA(image.Rect(0, 0, 8, 8))
	for i, at := range []time.Duration{0, 105, 1210} {
		frame.Pix[4*i] = 255
		if err := encoder.add(frame, at*time.Millisecond); err != nil {
			t.Fatal(err)
		}
	}
	if err := encoder.finish(2 * time.Second); err != nil {
		t.Fatal(err)
	}
	written, err := os.Open(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	defer written.Close()
	recording, err := gif.DecodeAll(written)
	if err != nil || !slices.Equal(recording.Delay, []int{10, 111, 79}) ||
		recording.Image[2].Rect != image.Rect(2, 0, 3, 1) {
		t.Fatalf("it gives %+v, %v", recording, err)
	}
}
