package cloud

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/cdp"
)

// releaseTimeout bounds the tries to give a browser back. After that the next command takes over.
const releaseTimeout = 20 * time.Second

// Lease is a rented browser.
type Lease struct {
	// ID and Endpoint may be secrets.
	ID, Endpoint string
	// LiveView is empty where the provider has none.
	LiveView string

	account   *Account
	entry     *entry
	releasing sync.Once
	failure   error
}

// Rent creates a browser, and notes it in the ledger.
func (a *Account) Rent(ctx context.Context) (*Lease, error) {
	noted, err := newEntry(a.Ledger)
	if err != nil {
		return nil, fault.New(fault.Launch, "cannot keep track of a rented browser in %s: %s", a.Ledger, files.Cause(err)).
			WithHint("point REINS_HOME at a writable folder")
	}
	lease, known := &Lease{account: a, entry: noted}, a.provider()
	// The request outlives ctx, since a browser whose id nobody learns could never be released.
	err = withRetries(ctx, isBusy, func() error { return known.create(context.WithoutCancel(ctx), a, lease) })
	if lease.ID != "" {
		err = errors.Join(
			err,
			noted.write(record{Version: recordFormat.Version, Provider: a.Provider, Base: a.Base, Project: a.Project,
				ID: lease.ID}),
		)
	}
	if err == nil && (lease.ID == "" || lease.Endpoint == "") {
		err = errors.New("its answer lacks the session's id or address")
	}
	if err != nil {
		_ = lease.Release() // The ledger keeps one that is left.
		return nil, a.explain(fault.Launch, "gave no browser", err)
	}
	if known.liveView != nil {
		lease.LiveView = known.liveView(ctx, a, lease.ID)
	}
	lease.LiveView = a.showable(lease.LiveView)
	return lease, nil
}

// showable drops a link that holds a key, or anything that could forge a line.
func (a *Account) showable(link string) string {
	const longest = 4096
	if !strings.HasPrefix(link, "http") || len(link) > longest || a.secrets().Hide(link) != link ||
		strings.ContainsFunc(link, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return ""
	}
	return link
}

// Dial connects to the browser. The timeout applies to each try.
func (l *Lease) Dial(ctx context.Context, timeout time.Duration) (socket *cdp.Socket, err error) {
	endpoint, err := url.Parse(l.Endpoint)
	if err != nil {
		return nil, l.account.explain(fault.Connection, "gave no usable browser", errors.New("its address is malformed"))
	}
	err = withRetries(ctx, isBusy, func() error {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		// What is signed is a plain GET of the same address.
		signed, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+endpoint.Host+endpoint.RequestURI(), nil)
		if known := l.account.provider(); err == nil && known.signsSocket {
			err = known.authorize(l.account, signed, nil)
		}
		if err == nil {
			socket, err = cdp.DialEndpoint(ctx, *endpoint, signed.Header)
		}
		return cdp.WithoutAddress(err, "")
	})
	if err != nil {
		return nil, l.account.explain(fault.Connection, "made a browser that cannot be reached", err)
	}
	return socket, nil
}

// Release gives the browser back, once. If that fails it stays in the ledger.
func (l *Lease) Release() error {
	l.releasing.Do(func() {
		var err error
		if l.ID != "" {
			ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
			defer cancel()
			err = l.account.release(ctx, l.ID)
		}
		if l.entry.close(err == nil); err != nil {
			l.failure = fault.From(
				l.account.explain(fault.Connection, "has not released its browser, which may still be billed", err)).
				WithHint("the next reins command tries again")
		}
	})
	return l.failure
}

func (a *Account) release(ctx context.Context, id string) error {
	mayPass := func(err error) bool {
		status := statusOf(err)
		return status == 0 || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests ||
			status >= http.StatusInternalServerError
	}
	err := withRetries(ctx, mayPass, func() error { return a.provider().release(ctx, a, id) })
	// It has ended by itself.
	if status := statusOf(err); status == http.StatusNotFound || status == http.StatusConflict ||
		status == http.StatusGone {
		return nil
	}
	return err
}
