// Package state reads and writes the files in which a sign-in travels: Playwright's
// storageState, cookies.txt, cookies as JSON, and cURL commands. No message quotes a value.
package state

import (
	"encoding/json"
	"slices"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/secret"
)

// The limits of a file.
const (
	Largest     = 64 << 20
	mostCookies = 10_000
	mostOrigins = 1000
)

var format = files.Format{
	What: "a signed-in state", Version: engine.StorageVersion, VersionOptional: true,
	Repair: "give a file from `reins state save` or Playwright's storageState; `cookies import` takes other forms",
}

// Read reads a state file.
func Read(path string) (engine.Storage, error) {
	text, err := files.ReadFile(path, Largest)
	if err != nil {
		return engine.Storage{}, err
	}
	return Parse(path, text)
}

// Parse reads a state. Unlike reins's own formats it may have unknown fields, since Playwright adds some.
func Parse(name, text string) (engine.Storage, error) {
	var file struct {
		Cookies []looseCookie          `json:"cookies"`
		Origins []engine.OriginStorage `json:"origins"`
	}
	err := format.Decode(name, []byte(text), &file)
	saved := engine.Storage{Origins: file.Origins}
	switch {
	case err != nil:
		return saved, err
	case file.Cookies == nil && file.Origins == nil:
		return saved, fault.New(fault.Invalid, "%s has neither cookies nor origins", name).WithHint("%s", format.Repair)
	case len(file.Origins) > mostOrigins:
		return saved, fault.New(fault.TooLarge, "%s has more than %d origins", name, mostOrigins).
			WithHint("keep only the origins that you need")
	}
	if at := slices.IndexFunc(
		file.Origins, func(each engine.OriginStorage) bool { return engine.Origin(each.Origin) == "" },
	); at >= 0 {
		return saved, fault.New(fault.Invalid, "%s: origin %d is not an http or https address", name, at+1).
			WithHint(`write it as "origin": "https://example.com"`)
	}
	saved.Cookies, err = tighten(name, file.Cookies, "")
	return saved, err
}

// Encode writes a state that Parse can read again.
func Encode(saved engine.Storage) ([]byte, error) {
	encoded := format.Encode(&saved)
	if len(encoded) > Largest {
		return nil, fault.New(fault.TooLarge, "the state has %d bytes, and the limit is %d", len(encoded), Largest).
			WithHint("--profile keeps any amount")
	}
	return encoded, nil
}

// Without removes whatever holds a secret, and lists it in Omitted. A value that was only masked would be taken
// for a valid one.
func Without(saved engine.Storage, secrets *secret.Set) engine.Storage {
	holds := func(what, text string) bool {
		found := secrets.Hide(text) != text
		if found {
			saved.Omitted = append(saved.Omitted, what+", which holds a secret from the vault")
		}
		return found
	}
	saved.Cookies = slices.DeleteFunc(saved.Cookies,
		func(cookie engine.Cookie) bool { return holds("the cookie "+cookie.Name, cookie.Name+"="+cookie.Value) })
	isSecret := func(item engine.Item) bool { return holds("the item "+item.Name, item.Name+"="+item.Value) }
	for i := range saved.Origins {
		origin := &saved.Origins[i]
		origin.LocalStorage, origin.SessionStorage =
			slices.DeleteFunc(origin.LocalStorage, isSecret), slices.DeleteFunc(origin.SessionStorage, isSecret)
		origin.IndexedDB = slices.DeleteFunc(origin.IndexedDB,
			func(database json.RawMessage) bool { return holds("a database of "+origin.Origin, string(database)) })
	}
	return saved
}
