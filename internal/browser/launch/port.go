package launch

import (
	"context"
	"fmt"
	"net"
	"regexp"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
)

// vetPort checks that the port is free, since Chrome silently runs without a port that it cannot bind.
func vetPort(port int) error {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return fault.New(fault.Launch, "--port %d cannot be used: %s", port, cdp.WithoutAddress(err, "")).
			WithHint("choose another, or 0 for a free one")
	}
	return listener.Close()
}

// awaitAddress returns the first group of a match in what the process writes, or "" if none comes.
func (p *process) awaitAddress(ctx context.Context, pattern string) string {
	announcement := regexp.MustCompile(pattern)
	for {
		if match := announcement.FindStringSubmatch(p.output.String()); match != nil {
			return match[1]
		}
		select {
		case <-time.After(5 * time.Millisecond):
		case <-p.exited:
			return ""
		case <-ctx.Done():
			return ""
		}
	}
}
