package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func bindRequest(ts *testscript.TestScript, _ bool, args []string) {
	id := regexp.MustCompile(`(?m)^r\d+`).FindString(lastOutput(ts))
	if id == "" {
		ts.Fatalf("no request in the output")
	}
	ts.Setenv(args[0], id)
}

// oracle runs a program that judges a file without reins. `make test` installs them.
func oracle(ts *testscript.TestScript, program string, args ...string) []byte {
	var complaints bytes.Buffer
	command := exec.CommandContext(context.Background(), program, args...)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil || complaints.Len() > 0 {
		ts.Fatalf("%s: %v\n%s", program, err, complaints.String())
	}
	return output
}

func validHAR(ts *testscript.TestScript, _ bool, args []string) {
	validator, err := filepath.Abs("../../.cache/har/node_modules/har-validator")
	ts.Check(err)
	const script = `require(process.argv[1]).har(JSON.parse(fs.readFileSync(process.argv[2]))).catch((failure) => console.error(failure.errors))`
	oracle(ts, "node", "--no-deprecation", "-e", script, validator, ts.MkAbs(args[0]))
}

func checkVideo(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	about := strings.Fields(
		string(
			oracle(ts, "ffprobe", "-v", "error", "-show_entries", "stream=codec_name:format=duration", "-of", "csv=p=0", path),
		),
	)
	length, _ := strconv.ParseFloat(about[1], 64)
	if least, _ := strconv.ParseFloat(args[2], 64); about[0] != args[1] || length < least {
		ts.Fatalf("the film is %v", about)
	}
	var frame image.Image
	for _, probe := range args[3:] {
		if flags, isFrame := map[string][]string{"first": {"-frames:v", "1"}, "last": {"-vsync", "passthrough", "-enc_time_base", "1:1000"}}[probe]; isFrame {
			// Each frame overwrites the one before.
			oracle(
				ts,
				"ffmpeg",
				append(append([]string{"-v", "error", "-y", "-i", path}, flags...), "-update", "1", path+".png")...)
			data, err := os.ReadFile(path + ".png")
			ts.Check(err)
			frame, _, err = image.Decode(bytes.NewReader(data))
			ts.Check(err)
			continue
		}
		var x, y int
		var want [3]int
		_, err := fmt.Sscanf(probe, "%d,%d=%02x%02x%02x", &x, &y, &want[0], &want[1], &want[2])
		ts.Check(err)
		r, g, b, _ := frame.At(x, y).RGBA()
		for i, got := range []uint32{r >> 8, g >> 8, b >> 8} {
			const tolerance = 70
			if max(int(got)-want[i], want[i]-int(got)) > tolerance {
				ts.Fatalf("the pixel at %d,%d is %02x%02x%02x", x, y, r>>8, g>>8, b>>8)
			}
		}
	}
}
