package launch

import (
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/ring"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/guard/vault"
)

// Spawn starts a browser and leaves the protocol to the caller, who is measuring what the browser alone costs.
func Spawn(options Options) (transport cdp.Transport, stop func(), err error) {
	started, transport, err := spawn(options)
	if err != nil {
		return nil, nil, err
	}
	return transport, started.stop, nil
}

type process struct {
	command  *exec.Cmd
	profile  string
	output   *ring.Tail
	exited   chan struct{}
	stopping sync.Once
}

func spawn(options Options) (*process, cdp.Transport, error) {
	p := &process{
		command: exec.Command(options.Executable, flags(options)...),
		profile: options.Profile,
		output:  newTail(),
		exited:  make(chan struct{}),
	}
	// Every process of the browser holds this pipe, so Wait returns when the last has gone.
	p.command.Stderr = p.output
	p.command.Env = append(vault.WithoutKey(os.Environ()), sandboxEnvironment()...)
	p.command.WaitDelay = time.Second
	adoptOrphans()
	transport, err := startWithPipe(p.command)
	if err != nil {
		return nil, nil, err
	}
	go func() {
		_ = p.command.Wait()
		close(p.exited)
	}()
	return p, transport, nil
}

// awaitExit lets a failing browser finish saying why.
func (p *process) awaitExit() {
	select {
	case <-p.exited:
	case <-time.After(time.Second):
	}
}

// stop kills rather than asks: a temporary profile has nothing worth saving.
func (p *process) stop() {
	p.stopping.Do(func() {
		killGroup(p.command.Process)
		<-p.exited
		reapGroup(p.command.Process.Pid)
		RemoveProfile(p.profile)
	})
}

func newTail() *ring.Tail { return &ring.Tail{Bytes: 16 << 10} }
