package daemon

import (
	"context"
	"net"
	"os"
	"sync"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

// Host answers on a session's socket for a runner in this process, until stop is called.
// Of the plan it heeds the place, the session's name and version, and the settings.
func Host(ctx context.Context, plan Plan, runner command.Runner) (stop func(), err error) {
	lock, err := plan.Place.Claim()
	if err != nil {
		return nil, placeError(plan.Place.Lock, err)
	} else if lock == nil {
		return nil, fault.New(fault.Failed, "another process has the session %s", plan.Session.Name)
	}
	_ = os.Remove(plan.Place.Socket)
	listener, err := net.Listen("unix", plan.Place.Socket)
	if err != nil {
		plan.Place.Vacate(lock)
		return nil, placeError(plan.Place.Socket, err)
	}
	s := &server{plan: plan, runner: runner}
	var answering sync.WaitGroup
	answering.Go(func() { s.accept(ctx, listener, &answering) })
	return func() {
		_ = listener.Close()
		answering.Wait()
		plan.Place.Vacate(lock)
	}, nil
}
