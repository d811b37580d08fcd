package vault

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"filippo.io/age"
	"github.com/gofrs/flock"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// Source is where a vault's key was put when the vault was made.
type Source string

// The sources.
const (
	InKeyring  Source = "keyring"
	InVariable Source = "variable"
	InFile     Source = "file"
)

const (
	formatVersion      = 1
	shortestPassphrase = 12
	// workFactor makes a guess at a passphrase cost 64 MB and about a fifth of a second.
	workFactor = 16
)

// label is the content of vault.json. It pins the key, so that a keyring that is briefly unavailable does not
// lead to a second key.
type label struct {
	Version   int    `json:"version"`
	Source    Source `json:"source"`
	Recipient string `json:"recipient"`
	// Sealed is the key under a passphrase.
	Sealed []byte `json:"sealed,omitempty"`
}

// KeyFile is where the key is kept if there is no keyring and no variable.
func (v Vault) KeyFile() string { return filepath.Join(v.Folder, "key.txt") }

func (v Vault) labelFile() string { return filepath.Join(v.Folder, "vault.json") }

// readLabel returns nil for a vault that has not been made.
func (v Vault) readLabel() (*label, error) {
	if v.Folder == "" {
		return nil, fault.New(fault.Launch, "there is no folder for the vault").
			WithHint("point REINS_HOME at a writable folder")
	}
	format := files.Format{
		What: "a vault's label", Repair: "put back a copy, or remove " + v.Folder + " to start afresh",
		Version: formatVersion, Mismatch: fault.Version,
	}
	var read label
	switch found, err := format.Read(v.labelFile(), &read); {
	case err != nil:
		return nil, err
	case found:
		return &read, nil
	case len(v.names(logins))+len(v.names(sessions)) > 0:
		return nil, fault.New(fault.Invalid, "cannot read %s: there is no such file", v.labelFile()).
			WithHint("%s", format.Repair)
	}
	return nil, nil
}

// Unlock makes sure that the key is available, and creates the vault if there is none.
func (v Vault) Unlock() error {
	_, err := v.key(true)
	return err
}

// Examine tries the key and returns its source, which is empty if there is no vault yet.
func (v Vault) Examine() (Source, error) {
	known, err := v.readLabel()
	if known == nil {
		return "", err
	}
	if _, err = v.key(false); v.Key != "" {
		return InVariable, err
	}
	return known.Source, err
}

// unlocked caches keys, so that a process derives each, or asks the keyring for it, only once.
var unlocked sync.Map

func (v Vault) key(create bool) (*age.X25519Identity, error) {
	known, err := v.readLabel()
	if err == nil && known == nil && create {
		known, err = v.create()
	}
	if err != nil {
		return nil, err
	}
	if known == nil {
		return nil, fault.New(fault.NotFound, "the vault is empty").WithHint("`reins auth save` adds a login")
	}
	asked := [2]string{known.Recipient, v.Key}
	cached, _ := unlocked.Load(asked)
	if key, ok := cached.(*age.X25519Identity); ok {
		return key, nil
	}
	text, err := v.fetchKey(known)
	if err != nil {
		return nil, err
	}
	key, err := age.ParseX25519Identity(strings.TrimSpace(text))
	if err != nil || key.Recipient().String() != known.Recipient {
		return nil, v.wrongKey(known)
	}
	unlocked.Store(asked, key)
	return key, nil
}

const restartHint = "a session that is running keeps the value that it started with"

func (v Vault) fetchKey(known *label) (string, error) {
	switch {
	case v.Key != "" && known.Sealed != nil && !isIdentity(v.Key):
		passphrase, _ := age.NewScryptIdentity(v.Key)                // It is not empty.
		text, _ := unseal(bytes.NewReader(known.Sealed), passphrase) // No text is the wrong key.
		return string(text), nil
	case v.Key != "":
		return v.Key, nil
	case known.Source == InVariable:
		return "", fault.New(fault.Invalid, "the vault in %s needs %s", v.Folder, KeyVariable).
			WithHint("set it; " + restartHint)
	case known.Source == InKeyring:
		return fromKeyring(known.Recipient)
	}
	text, err := os.ReadFile(v.KeyFile())
	if err != nil {
		return "", fault.New(fault.Invalid, "cannot read the vault's key in %s: %s", v.KeyFile(), files.Cause(err)).
			WithHint("put the file back, or its content into %s", KeyVariable)
	}
	return string(text), nil
}

func (v Vault) wrongKey(known *label) error {
	switch {
	case v.Key == "":
		return fault.New(fault.Invalid, "the key in the %s is not that of the vault in %s", known.Source, v.Folder).
			WithHint("put the right one into %s, or remove that folder to start afresh", KeyVariable)
	case known.Source == InVariable:
		return fault.New(fault.Invalid, "%s is not the key of the vault in %s", KeyVariable, v.Folder).
			WithHint("correct it; " + restartHint)
	}
	return fault.New(fault.Invalid, "%s is not the key of the vault in %s, which was made with a key in the %s",
		KeyVariable, v.Folder, known.Source).
		WithHint("unset it, or remove that folder to start afresh with it")
}

func isIdentity(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "AGE-SECRET-KEY-")
}

// create writes the label last, so that a kill leaves either a whole vault or none.
func (v Vault) create() (*label, error) {
	if err := makeFolder(v.Folder); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(v.Folder, "vault.lock"), flock.SetPermissions(0o600))
	if err := lock.Lock(); err != nil {
		return nil, fault.New(fault.Failed, "cannot lock %s: %s", lock.Path(), files.Cause(err)).
			WithHint("point REINS_HOME at a writable folder on a local disk")
	}
	defer lock.Close()
	if known, err := v.readLabel(); known != nil || err != nil {
		return known, err
	}
	key, err := age.GenerateX25519Identity()
	if isIdentity(v.Key) {
		if key, err = age.ParseX25519Identity(strings.TrimSpace(v.Key)); err != nil {
			err = fault.New(fault.Invalid, "%s is not a whole age key", KeyVariable).
				WithHint("copy the line that begins AGE-SECRET-KEY-1")
		}
	}
	if err != nil {
		return nil, err
	}
	made := &label{Version: formatVersion, Source: InVariable, Recipient: key.Recipient().String()}
	switch {
	case isIdentity(v.Key):
	case v.Key != "":
		made.Sealed, err = underPassphrase(key, v.Key)
	case v.Keyring && intoKeyring(made.Recipient, key.String()):
		made.Source = InKeyring
	default:
		made.Source, err = InFile, writePrivate(v.KeyFile(), []byte(key.String()+"\n"))
	}
	if err != nil {
		return nil, err
	}
	unlocked.Store([2]string{made.Recipient, v.Key}, key)
	return made, writePrivate(v.labelFile(), files.Format{Version: formatVersion}.Encode(made))
}

func underPassphrase(key *age.X25519Identity, passphrase string) ([]byte, error) {
	recipient, err := age.NewScryptRecipient(passphrase)
	if err != nil || len(passphrase) < shortestPassphrase {
		return nil, fault.New(fault.Invalid, "%s has fewer than %d characters", KeyVariable, shortestPassphrase).
			WithHint("make one with `openssl rand -hex 32`")
	}
	recipient.SetWorkFactor(workFactor)
	return seal([]byte(key.String()), recipient)
}
