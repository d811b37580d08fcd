// Package keys keeps the bearer keys of the server. Only a hash of each is stored.
package keys

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// Key is what is known of one key.
type Key struct {
	Name string `json:"name"`
	// Groups are the groups of tools that the key may use. An empty list allows all.
	Groups []string `json:"groups,omitempty"`
	// Grants are empty unless they were asked for.
	Grants Grants `json:"grants,omitempty"`
	// Reviewer marks a person's sign-in to the review page, which is no key for tools or routes.
	Reviewer bool      `json:"reviewer,omitempty"`
	Created  time.Time `json:"created"`
	Expires  time.Time `json:"expires,omitzero"`
	// Hash needs no salt or stretching, since a key is 256 random bits.
	Hash string `json:"sha256,omitempty"`
}

// Expired reports whether the key's time is over.
func (k Key) Expired() bool { return !k.Expires.IsZero() && time.Now().After(k.Expires) }

type file struct {
	Version int   `json:"version"`
	Keys    []Key `json:"keys"`
}

const (
	fileVersion = 1
	mostKeys    = 1000
)

var fileFormat = files.Format{
	What: "a file of keys", Repair: "restore the file, or remove it and create new keys", Version: fileVersion,
}

// Store is the file of keys. It is read at each use, so a running server sees every change.
type Store struct {
	Path string
	// Reviewers, if set, is another store, whose reviewers are admitted too.
	Reviewers *Store
}

// Open returns the user's store.
func Open() (Store, error) {
	folder, err := config.DataFolder()
	return Store{Path: filepath.Join(folder, "keys.json")}, err
}

// List returns all keys.
func (s Store) List() ([]Key, error) {
	var stored file
	if _, err := fileFormat.Read(s.Path, &stored); err != nil {
		return nil, err
	}
	return stored.Keys, nil
}

func (s Store) update(ctx context.Context, change func([]Key) ([]Key, error)) error {
	unlock, err := files.Lock(ctx, s.Path)
	if err != nil {
		return err
	}
	defer unlock()
	list, err := s.List()
	if err == nil {
		list, err = change(list)
	}
	if err != nil {
		return err
	}
	return files.Write(s.Path, fileFormat.Encode(&file{Keys: list}), files.Private)
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func named(name string) func(Key) bool {
	return func(key Key) bool { return strings.EqualFold(key.Name, name) }
}

// Create stores a new key, and returns the text that is never shown again.
func (s Store) Create(ctx context.Context, key Key) (string, error) {
	if err := config.ValidateName("key", key.Name); err != nil {
		return "", err
	}
	text := "reins_" + strings.ToLower(rand.Text()+rand.Text())
	key.Hash, key.Created = hash(text), time.Now().UTC().Truncate(time.Second)
	return text, s.update(ctx, func(list []Key) ([]Key, error) {
		list = slices.DeleteFunc(list, func(old Key) bool { return named(key.Name)(old) && old.Expired() })
		if slices.ContainsFunc(list, named(key.Name)) {
			return nil, fault.New(fault.Usage, "there is a key %s already", key.Name).
				WithHint("choose another name, or `reins key revoke %s` first", key.Name)
		} else if len(list) >= mostKeys {
			return nil, fault.New(fault.TooLarge, "there may be at most %d keys", mostKeys).WithHint("revoke some")
		}
		return append(list, key), nil
	})
}

// Revoke removes a key.
func (s Store) Revoke(ctx context.Context, name string) error {
	return s.update(ctx, func(list []Key) ([]Key, error) {
		if !slices.ContainsFunc(list, named(name)) {
			return nil, fault.New(fault.NotFound, "there is no key %.70q", name).WithHint("`reins key list` shows them")
		}
		return slices.DeleteFunc(list, named(name)), nil
	})
}

// Verify returns the valid key that has this text.
func (s Store) Verify(text string) (Key, bool) { return s.find(hash(text)) }

// Holds reports whether a key is still valid.
func (s Store) Holds(key Key) bool {
	_, valid := s.find(key.Hash)
	return valid
}

func (s Store) find(wanted string) (Key, bool) {
	list, _ := s.List() // A store that cannot be read admits nobody.
	for _, key := range list {
		if subtle.ConstantTimeCompare([]byte(key.Hash), []byte(wanted)) == 1 && !key.Expired() {
			return key, true
		}
	}
	if s.Reviewers != nil {
		if key, valid := s.Reviewers.find(wanted); valid && key.Reviewer {
			return key, true
		}
	}
	return Key{}, false
}
