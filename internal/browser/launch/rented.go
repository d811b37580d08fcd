package launch

import (
	"context"

	"github.com/reins/reins/internal/browser/cloud"
	"github.com/reins/reins/internal/browser/engine"
)

// rented is a provider's browser.
type rented struct {
	*Joined
	lease *cloud.Lease
}

func rent(ctx context.Context, options Options, setup engine.Setup) (engine.Browser, error) {
	account := options.Cloud
	if err := options.RequireUnsealed("--provider " + account.Provider); err != nil {
		return nil, err
	}
	lease, err := account.Rent(ctx)
	if err != nil {
		return nil, err
	}
	// A browser that could not be released stays in the ledger, and Unreleased reports it.
	release := func() { _ = lease.Release() }
	socket, err := lease.Dial(ctx, options.Timeout)
	if err != nil {
		release()
		return nil, err
	}
	browser, err := Join(ctx, Host{
		Transport: socket, Exclusive: true, Remote: true, Release: release,
		BrowserInfo: BrowserInfo{Backend: account.Provider, LiveView: lease.LiveView},
	}, options, setup)
	if err != nil {
		return nil, err
	}
	// Some providers go on billing after the connection is lost.
	go func() {
		<-browser.Done()
		release()
	}()
	joined, _ := browser.(*Joined)
	return rented{joined, lease}, nil
}

// Close releases first: a provider may refuse that for a session that a hang-up has ended.
func (r rented) Close() {
	_ = r.lease.Release()
	r.Joined.Close()
}

// Unreleased is why the provider still has the browser after Close.
func (r rented) Unreleased() error { return r.lease.Release() }
