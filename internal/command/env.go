package command

import (
	"context"
	"net/http"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/vault"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/signin"
)

// Env is what the handler of a session's command works with.
type Env struct {
	Page    *page.Page
	Options page.Options
	Session Session
	// TakeTurn lets a command that skipped the queue join it after all.
	TakeTurn func(context.Context) error
}

// Session is the session as its commands see it.
type Session interface {
	Info() SessionInfo
	Vault() vault.Vault
	SignIns() *signin.Bindings
	// Journal returns the steps that were recorded, and with forget starts a new recording.
	Journal(ctx context.Context, current *page.Page, forget bool) Result
	// NewFile is the path in the session's folder for a file that was given none.
	NewFile(name string) string
	// Keep saves the state for --restore and returns it, or nil for a session without that setting.
	Keep(ctx context.Context) (*engine.Storage, error)
	// Transport sends a request without a page.
	Transport() http.RoundTripper
	Close()
	// Unreleased is, after Close, why a provider still has the browser.
	Unreleased() error
}

// SessionInfo describes a running session.
type SessionInfo struct {
	Name       string `json:"name"`
	Version    string `json:"version,omitempty"`
	PID        int    `json:"pid,omitempty"`
	Browser    string `json:"browser,omitempty"`
	BrowserPID int    `json:"browser_pid,omitempty"`
	Executable string `json:"executable,omitempty"`
	Profile    string `json:"profile,omitempty"`
	Headed     bool   `json:"headed"`
	// Backend is empty for a Chrome that reins started.
	Backend string `json:"backend,omitempty"`
	// Debugging is the address that --port opened, and LiveView where a person can watch a remote browser.
	Debugging string `json:"debugging,omitempty"`
	LiveView  string `json:"live_view,omitempty"`
	// Files is the folder for downloads and screenshots that were given no path.
	Files string `json:"files,omitempty"`
	// Goroutines counts the goroutines of the session's process, which shows leaks.
	Goroutines int `json:"goroutines,omitempty"`
	// Busy is the command that is running, if any.
	Busy string `json:"busy,omitempty"`
}
