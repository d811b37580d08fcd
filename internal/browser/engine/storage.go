package engine

import (
	"context"
	"encoding/json"
	"time"
)

// Isolator is a browser that can create isolated contexts.
type Isolator interface {
	// Isolate makes a browser without tabs that shares nothing with this one but the
	// process. Closing it leaves this one running.
	Isolate(ctx context.Context, setup Setup) (Browser, error)
}

// CookieJar is a browser whose cookies can be read and changed.
type CookieJar interface {
	Cookies(ctx context.Context) ([]Cookie, error)
	// SetCookies returns those that the browser did not take.
	SetCookies(ctx context.Context, cookies []Cookie) (refused []Cookie, err error)
	RemoveCookies(ctx context.Context, cookies []Cookie) error
}

// Storer is a browser whose signed-in state can be carried to another. Session storage is that of the given tab. The
// timeout applies to each origin, so that many origins cannot make a save fail.
type Storer interface {
	// Storage returns all cookies, and what is stored by the origins that tabs have been on.
	Storage(ctx context.Context, of Tab, timeout time.Duration) (Storage, error)
	// AddStorage keeps the items and databases that are there under other names.
	AddStorage(ctx context.Context, into Tab, origins []OriginStorage, timeout time.Duration) error
}

// Clipboard is a browser whose clipboard can be used without a page's help.
type Clipboard interface {
	ReadClipboard(ctx context.Context) (string, error)
	WriteClipboard(ctx context.Context, text string) error
}

// MostOrigins bounds the visited origins whose storage is carried. The latest are kept.
const MostOrigins = 200

// StorageVersion is the version of Storage's JSON. Playwright writes none, and ignores it.
const StorageVersion = 1

// Storage is a signed-in state. Its JSON is that of Playwright's storageState.
type Storage struct {
	Version int             `json:"version,omitempty"`
	Cookies []Cookie        `json:"cookies"`
	Origins []OriginStorage `json:"origins"`
	// Omitted says what could not be read.
	Omitted []string `json:"-"`
}

// Cookie is one cookie. Its Domain begins with a dot if subdomains get it too.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in Unix seconds, and -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	// SameSite is Strict, Lax or None.
	SameSite string `json:"sameSite"`
	// Partition is the top-level site that a partitioned cookie is confined to.
	Partition string `json:"partitionKey,omitempty"`
	CrossSite *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
	// Port keeps it from the host's other ports, in a browser that binds cookies to ports. 0 is any.
	Port int `json:"-"`
}

// OriginStorage is what one origin keeps.
type OriginStorage struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
	// SessionStorage is unknown to Playwright, which ignores it.
	SessionStorage []Item `json:"sessionStorage,omitempty"`
	// IndexedDB holds databases, which only the script that writes them looks into.
	IndexedDB []json.RawMessage `json:"indexedDB,omitempty"`
}

// Item is one entry of local or session storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Expired is true if a browser would drop the cookie.
func (c Cookie) Expired() bool { return c.Expires > 0 && c.Expires <= float64(time.Now().Unix()) }
