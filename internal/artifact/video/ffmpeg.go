package video

import (
	"cmp"
	"context"
	"encoding/binary"
	"image"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
)

// ffmpegTimeout is how long ffmpeg may take over one frame, or to end.
const ffmpegTimeout = 30 * time.Second

// codecs lists the encoders for each format with their flags, the best first. Builds of ffmpeg differ
// in which they have.
var codecs = map[string][]string{
	"webm": {
		"libvpx -deadline realtime -cpu-used 8 -crf 8 -qmax 32 -b:v 4M",
		"libvpx-vp9 -deadline realtime -cpu-used 8 -crf 30 -b:v 0",
	},
	"mp4": {"libx264 -preset veryfast -bf 0 -crf 20", "libopenh264 -b:v 4M", "mpeg4 -q:v 3"},
}

// ffmpegFor returns the ffmpeg command line without the output path, or nil for a format that does not need ffmpeg.
func ffmpegFor(format string) ([]string, error) {
	const hint = "record to a .gif, which needs nothing, or install ffmpeg"
	if codecs[format] == nil {
		return nil, nil
	}
	program, err := exec.LookPath("ffmpeg")
	if err != nil {
		return nil, fault.New(fault.Unsupported,
			"a .%s needs ffmpeg, which is not on the PATH that the session was started with", format).
			WithHint(hint)
	}
	ctx, cancel := context.WithTimeout(context.Background(), ffmpegTimeout)
	defer cancel()
	listed, err := exec.CommandContext(ctx, program, "-hide_banner", "-encoders").Output()
	if err != nil {
		return nil, fault.New(fault.Unsupported, "%s does not run: %s", program, err).WithHint(hint + " again")
	}
	for _, codec := range codecs[format] {
		if flags := strings.Fields(codec); strings.Contains(string(listed), " "+flags[0]+" ") {
			input := strings.Fields(
				"-v error -y -f ivf -c:v rawvideo -i pipe:0 -vsync passthrough -enc_time_base 1:1000 -pix_fmt yuv420p -c:v")
			return slices.Concat([]string{program}, input, flags, []string{"-f", format}), nil
		}
	}
	return nil, fault.New(fault.Unsupported, "%s has no encoder for .%s", program, format).WithHint(hint + " in full")
}

// ffmpeg is fed raw frames in an IVF container, the plainest that gives each frame its own time.
type ffmpeg struct {
	process    *exec.Cmd
	input      io.WriteCloser
	complaints firstBytes
	last       *image.RGBA
}

// firstBytes keeps the start of what is written to it.
type firstBytes []byte

func (f *firstBytes) Write(data []byte) (int, error) {
	const most = 500
	*f = append(*f, data[:min(len(data), most-len(*f))]...)
	return len(data), nil
}

func startFFmpeg(command []string, output string) (f *ffmpeg, err error) {
	f = &ffmpeg{process: exec.CommandContext(context.Background(), command[0], append(command[1:], "file:"+output)...)}
	f.process.Stderr, f.process.WaitDelay = &f.complaints, time.Second
	if f.input, err = f.process.StdinPipe(); err == nil {
		err = f.process.Start()
	}
	return f, err
}

// watch kills an ffmpeg that hangs, unless the function that it returns is called in time.
func (f *ffmpeg) watch() func() bool {
	return time.AfterFunc(ffmpegTimeout, func() { _ = f.process.Process.Kill() }).Stop
}

func (f *ffmpeg) add(frame *image.RGBA, at time.Duration) error {
	defer f.watch()()
	order := binary.LittleEndian
	var head []byte
	if f.last == nil {
		// The version and the head's length; the size; a time base of 1/1000 s; an unknown number of frames.
		head = []byte("DKIF\x00\x00\x20\x00RGBA")
		head = order.AppendUint16(order.AppendUint16(head, uint16(frame.Rect.Dx())), uint16(frame.Rect.Dy()))
		head = order.AppendUint64(order.AppendUint32(order.AppendUint32(head, 1000), 1), 0)
	}
	f.last = frame
	head = order.AppendUint64(order.AppendUint32(head, uint32(len(frame.Pix))), uint64(at.Milliseconds()))
	if _, err := f.input.Write(head); err != nil {
		return err
	}
	_, err := f.input.Write(frame.Pix)
	return err
}

func (f *ffmpeg) finish(end time.Duration) (err error) {
	if f.last != nil {
		err = f.add(f.last, end)
	}
	defer f.watch()()
	_ = f.input.Close() // Wait tells how it went.
	if err = cmp.Or(f.process.Wait(), err); err != nil {
		return fault.New(fault.Failed, "ffmpeg failed (%s): %s", err, display.Quote(strings.TrimSpace(string(f.complaints)))).
			WithHint("check for free space, or record to a .gif")
	}
	return nil
}
