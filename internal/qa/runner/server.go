package runner

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/ring"
)

func describeOutput(output string) string {
	if output == "" {
		return "it printed nothing"
	}
	return "it printed:\n  " + strings.ReplaceAll(output, "\n", "\n  ")
}

// StartServer runs a shell command and waits until the plan's base address answers. stop ends every process
// that the command started.
func (p *Plan) StartServer(ctx context.Context, line string, timeout time.Duration) (stop func(), err error) {
	const pause, grace = 50 * time.Millisecond, 5 * time.Second
	if len(p.Bases) == 0 || !strings.HasPrefix(p.Bases[0], "http") {
		return nil, fault.New(fault.Usage, "--server needs a base address to wait for").
			WithHint("give the suite a `url:`, or pass --url")
	}
	base, shown := p.Bases[0], p.secrets.Hide(redactURL(p.Bases[0]))
	if answers(ctx, base) {
		return nil, fault.New(fault.Failed, "%s answers already, so the cases would not test what --server starts", shown).
			WithHint("stop that server, or leave out --server")
	}
	output := ring.Tail{Bytes: 2000}
	cmd := shellCommand(line)
	// A program that the command leaves behind may hold its output open.
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, grace
	if err := cmd.Start(); err != nil {
		return nil, fault.New(fault.Failed, "cannot run the --server command: %s", err).
			WithHint("it is run by the system's shell")
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // Its state is read below.
		close(exited)
	}()
	release, err := killOnExit(cmd.Process)
	if err != nil {
		stopTree(cmd.Process, grace)
		return nil, fault.New(fault.Failed, "cannot watch the --server command: %s", err).WithHint("start the app yourself")
	}
	stop = func() {
		stopTree(cmd.Process, grace)
		release()
		<-exited
	}
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for ended := exited; !answers(waiting, base); {
		select {
		case <-time.After(pause):
			continue
		case <-ended:
			// A command such as `docker compose up -d` succeeds before its server is ready.
			if ended = nil; cmd.ProcessState.Success() {
				continue
			}
			err = fault.New(fault.Failed, "the --server command ended (%s) before %s answered", cmd.ProcessState, shown)
		case <-waiting.Done():
			if err = ctx.Err(); err == nil {
				err = fault.New(fault.Timeout, "%s did not answer within --server-timeout, %s", shown, timeout)
			}
		}
		stop()
		return nil, fault.From(err).WithHint("%s", p.secrets.Hide(describeOutput(output.String())))
	}
	return stop, nil
}

// answers reports whether a server is up. Any status counts, except those of a proxy whose app has not started yet.
func answers(ctx context.Context, address string) bool {
	const timeout = 30 * time.Second
	client := http.Client{
		Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return false
	}
	request.Close = true
	response, err := client.Do(request)
	if err != nil {
		// Whether its certificate will do is for the browser to say.
		_, isListening := errors.AsType[*tls.CertificateVerificationError](err)
		return isListening
	}
	defer response.Body.Close()
	return response.StatusCode < http.StatusBadGateway || response.StatusCode > http.StatusGatewayTimeout
}
