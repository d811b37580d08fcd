package chromium

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"

	"github.com/reins/reins/internal/browser/cdp"
)

// signInToProxy answers the proxy's challenge once, in a scratch tab. Chrome then sends the password with every request
// of the context, from workers and for WebSockets too, and it stands on no command line.
func (b *Browser) signInToProxy(ctx context.Context) error {
	if b.options.Proxy == nil {
		return nil
	}
	tab := &scratch{browser: b}
	if err := tab.open(ctx); err != nil {
		return err
	}
	defer tab.close()
	if _, err := cdp.Call(ctx, tab.session, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)}); err != nil {
		return err
	}
	arrival, err := cdp.Call(ctx, tab.session, page.Navigate, page.NavigateParams{URL: b.options.Proxy.Origin + "/"})
	if err == nil && arrival.ErrorText != "" {
		err = fmt.Errorf("the browser did not reach its proxy: %s", arrival.ErrorText)
	}
	return err
}

// isProxySignIn reports whether an address is the proxy sign-in, the only request of a scratch tab
// that reaches the network.
func (b *Browser) isProxySignIn(address string) bool {
	return b.options.Proxy != nil && address == b.options.Proxy.Origin+"/"
}
