package cloud

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
)

func inHeader(name, prefix string) func(*Account, *http.Request, []byte) error {
	return func(a *Account, request *http.Request, _ []byte) error {
		request.Header.Set(name, prefix+a.Key)
		return nil
	}
}

func browserbase() provider {
	const sessions = "/v1/sessions"
	return provider{
		base:          "https://api.browserbase.com",
		baseVariables: []string{"BROWSERBASE_BASE_URL"},
		keyVariables:  []string{"BROWSERBASE_API_KEY"},
		authorize:     inHeader("X-BB-API-Key", ""),
		complete: func(_ context.Context, a *Account) error {
			_, a.Project = firstVariable("BROWSERBASE_PROJECT_ID")
			return nil
		},
		create: func(ctx context.Context, a *Account, lease *Lease) error {
			var reply struct{ ID, ConnectURL string }
			err := a.call(ctx, http.MethodPost, a.Base+sessions, fields{
				"projectId": a.Project, "timeout": a.lifetimeIn(time.Second),
				// Browserbase accepts any certificate unless it is told not to.
				"browserSettings": map[string]bool{"ignoreCertificateErrors": a.IgnoreHTTPSErrors},
			}, &reply)
			lease.ID, lease.Endpoint = reply.ID, reply.ConnectURL
			return err
		},
		liveView: func(ctx context.Context, a *Account, id string) string {
			var reply struct{ DebuggerFullscreenURL string }
			// The browser is usable without a live view, so an error is ignored.
			_ = a.call(ctx, http.MethodGet, a.Base+sessions+"/"+url.PathEscape(id)+"/debug", nil, &reply)
			return reply.DebuggerFullscreenURL
		},
		release: func(ctx context.Context, a *Account, id string) error {
			return a.call(ctx, http.MethodPost, a.Base+sessions+"/"+url.PathEscape(id),
				fields{"status": "REQUEST_RELEASE", "projectId": a.Project}, nil)
		},
	}
}

func browserUse() provider {
	const browsers = "/api/v4/browsers"
	return provider{
		base:          "https://api.browser-use.com",
		baseVariables: []string{"BROWSER_USE_BASE_URL"},
		keyVariables:  []string{"BROWSER_USE_API_KEY"},
		authorize:     inHeader("X-Browser-Use-API-Key", ""),
		complete: func(_ context.Context, a *Account) error {
			a.Base, _, _ = strings.Cut(a.Base, "/api/v")
			return nil
		},
		create: func(ctx context.Context, a *Account, lease *Lease) error {
			var reply struct{ ID, CDPURL, LiveURL string }
			// Its paid proxy is on unless the country is null.
			wanted := fields{"timeout": a.lifetimeIn(time.Minute), "proxyCountryCode": json.RawMessage("null")}
			err := a.call(ctx, http.MethodPost, a.Base+browsers, wanted, &reply)
			lease.ID, lease.Endpoint, lease.LiveView = reply.ID, reply.CDPURL, reply.LiveURL
			return err
		},
		release: func(ctx context.Context, a *Account, id string) error {
			return a.call(ctx, http.MethodPatch, a.Base+browsers+"/"+url.PathEscape(id), fields{"action": "stop"}, nil)
		},
	}
}

func kernel() provider {
	return provider{
		base:          "https://api.onkernel.com",
		baseVariables: []string{"KERNEL_BASE_URL", "KERNEL_ENDPOINT"},
		keyVariables:  []string{"KERNEL_API_KEY"},
		authorize:     inHeader("Authorization", "Bearer "),
		create: func(ctx context.Context, a *Account, lease *Lease) error {
			if a.Lifetime != 0 {
				return fault.New(fault.Usage, "Kernel has no limit on a browser's life for --provider-timeout to set").
					WithHint("leave it out; --idle-timeout ends an unused session")
			}
			var reply struct {
				ID       string `json:"session_id"`
				Socket   string `json:"cdp_ws_url"`
				LiveView string `json:"browser_live_view_url"`
			}
			err := a.call(ctx, http.MethodPost, a.Base+"/browsers", fields{}, &reply)
			lease.ID, lease.Endpoint, lease.LiveView = reply.ID, reply.Socket, reply.LiveView
			return err
		},
		release: func(ctx context.Context, a *Account, id string) error {
			return a.call(ctx, http.MethodDelete, a.Base+"/browsers/"+url.PathEscape(id), nil, nil)
		},
	}
}

// browserless uses a session's stop URL, without the token, as the session's id.
func browserless() provider {
	return provider{
		base:          "https://production-sfo.browserless.io",
		baseVariables: []string{"BROWSERLESS_API_URL"},
		keyVariables:  []string{"BROWSERLESS_TOKEN", "BROWSERLESS_API_KEY"},
		authorize: func(a *Account, request *http.Request, _ []byte) error {
			query := request.URL.Query()
			query.Set("token", a.Key)
			request.URL.RawQuery = query.Encode()
			return nil
		},
		create: func(ctx context.Context, a *Account, lease *Lease) error {
			var reply struct{ Connect, BrowserWSEndpoint, Stop string }
			err := a.call(ctx, http.MethodPost, a.Base+"/session", fields{"ttl": cmp.Or(a.Lifetime, time.Hour).Milliseconds()},
				&reply)
			if stop, err := url.Parse(reply.Stop); err == nil && stop.Host != "" {
				query := stop.Query()
				query.Del("token")
				query.Set("force", "true")
				stop.RawQuery = query.Encode()
				lease.ID = stop.String()
			}
			lease.Endpoint = cmp.Or(reply.Connect, reply.BrowserWSEndpoint)
			return err
		},
		release: func(ctx context.Context, a *Account, stop string) error {
			return a.call(ctx, http.MethodDelete, stop, nil, nil)
		},
	}
}
