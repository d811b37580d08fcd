// Package vault keeps logins and saved sessions encrypted with age. Each is a file of its
// own that is replaced whole, so writers need no lock and a kill loses nothing.
package vault

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"filippo.io/age"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// KeyVariable may hold the key: an age identity, or a passphrase.
const KeyVariable = "REINS_VAULT_KEY"

// Vault says where a vault is and where its key may be. Nothing is read until it is used.
type Vault struct {
	Folder string `json:"folder"`
	// Key is the value of KeyVariable.
	Key string `json:"key,omitempty"`
	// Keyring allows a new vault to keep its key in the system's keyring.
	Keyring bool `json:"keyring,omitempty"`
}

// WithoutKey takes KeyVariable out of an environment, where a process list would show it for as long
// as the process lives.
func WithoutKey(environment []string) []string {
	return slices.DeleteFunc(environment, func(entry string) bool { return strings.HasPrefix(entry, KeyVariable+"=") })
}

// section is one kind of content, and the name of its folder.
type section string

const (
	logins   section = "logins"
	sessions section = "sessions"

	suffix = ".age"
)

// path ignores letter case, as some file systems would.
func (v Vault) path(on section, name string) string {
	return filepath.Join(v.Folder, string(on), strings.ToLower(name)+suffix)
}

func (v Vault) names(on section) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(v.Folder, string(on))) // No folder means none.
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok && v.Folder != "" {
			names = append(names, name)
		}
	}
	return names
}

func (v Vault) has(on section, name string) bool {
	return slices.Contains(v.names(on), strings.ToLower(name))
}

func (v Vault) write(on section, name string, content []byte) error {
	key, err := v.key(true)
	if err != nil {
		return err
	}
	sealed, err := seal(content, key.Recipient())
	if err != nil {
		return err
	}
	return writePrivate(v.path(on, name), sealed)
}

func (v Vault) read(on section, name string) ([]byte, error) {
	key, err := v.key(false)
	if err != nil {
		return nil, err
	}
	path := v.path(on, name)
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.New(fault.Invalid, "cannot read %s: %s", path, files.Cause(err)).WithHint("make it readable")
	}
	defer file.Close()
	content, err := unseal(file, key)
	if err != nil {
		return nil, damaged(on, name, path)
	}
	return content, nil
}

func damaged(on section, name, path string) error {
	remove := map[section]string{logins: "auth delete", sessions: "state clear"}[on]
	return fault.New(fault.Invalid, "%s is damaged, or was encrypted with another key", path).
		WithHint("put back a copy, or remove it with `reins %s %s`", remove, name)
}

func (v Vault) remove(on section, name string) error {
	path := v.path(on, name)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.Failed, "cannot remove %s: %s", path, files.Cause(err)).WithHint("make its folder writable")
	}
	return nil
}

func seal(content []byte, recipient age.Recipient) ([]byte, error) {
	var sealed bytes.Buffer
	writer, err := age.Encrypt(&sealed, recipient)
	if err != nil {
		return nil, err
	}
	_, err = writer.Write(content)
	err = errors.Join(err, writer.Close())
	return sealed.Bytes(), err
}

func unseal(sealed io.Reader, identity age.Identity) ([]byte, error) {
	const largest = 256 << 20
	reader, err := age.Decrypt(io.LimitReader(sealed, largest), identity)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

func makeFolder(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return fault.New(fault.Failed, "cannot make the folder %s: %s", folder, files.Cause(err)).
			WithHint("point REINS_HOME at a writable folder")
	}
	return nil
}

func writePrivate(path string, content []byte) error {
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return files.WriteDurably(path, content, files.Private)
}

// Session returns what SaveSession last stored under a session's name, or nil.
func (v Vault) Session(name string) ([]byte, error) {
	if _, err := os.Stat(v.path(sessions, name)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return v.read(sessions, name)
}

// SaveSession stores a session's state.
func (v Vault) SaveSession(name string, state []byte) error { return v.write(sessions, name, state) }

// Sessions names the sessions whose state is stored. It needs no key.
func (v Vault) Sessions() []string { return v.names(sessions) }

// DeleteSession needs no key.
func (v Vault) DeleteSession(name string) error {
	if !v.has(sessions, name) {
		return fault.New(fault.NotFound, "no state is saved for session %q", name).
			WithHint("`reins state list` shows those that have one")
	}
	return v.remove(sessions, name)
}
