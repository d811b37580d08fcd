package engine

import "context"

// Isolator is a browser that can hold others.
type Isolator interface {
	// Isolate makes a browser without tabs that shares nothing with this one but the
	// process. Closing it leaves this one running.
	Isolate(ctx context.Context, setup Setup) (Browser, error)
}

// Storer is a browser whose signed-in state can be carried to another.
type Storer interface {
	// Storage returns all cookies, and the local storage of the origins that tabs have been on.
	Storage(ctx context.Context) (Storage, error)
	// AddStorage keeps what is there under other names.
	AddStorage(ctx context.Context, storage Storage) error
}

// StorageVersion is the version of Storage's JSON. Playwright writes none, and ignores it.
const StorageVersion = 1

// Storage is a signed-in state. Its JSON is that of Playwright's storageState.
type Storage struct {
	Version int             `json:"version,omitempty"`
	Cookies []Cookie        `json:"cookies"`
	Origins []OriginStorage `json:"origins"`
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
}

// Item is one entry of local storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
