package launch

import (
	"os"
	"os/exec"

	"github.com/reins/reins/internal/browser/cdp"
)

// startWithPipe starts a browser that is driven over a pipe. Chrome quits when that closes, so it cannot
// outlive a killed daemon.
func startWithPipe(command *exec.Cmd) (cdp.Transport, error) {
	theirInput, ourOutput, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirInput.Close()
	ourInput, theirOutput, err := os.Pipe()
	if err != nil {
		ourOutput.Close()
		return nil, err
	}
	defer theirOutput.Close()
	pipe := cdp.NewPipe(ourInput, ourOutput)
	if err := startInGroup(command, theirInput, theirOutput); err != nil {
		pipe.Close()
		return nil, err
	}
	return pipe, nil
}
