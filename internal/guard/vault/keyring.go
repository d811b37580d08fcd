package vault

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/zalando/go-keyring"

	"github.com/reins/reins/internal/base/fault"
)

const keyringService = "reins vault"

// HasKeyring reports whether the system may have one. Without a session bus, asking would start a bus that never ends.
func HasKeyring() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != "" {
		return true
	}
	folder := os.Getenv("XDG_RUNTIME_DIR")
	_, err := os.Stat(filepath.Join(folder, "bus"))
	return folder != "" && err == nil
}

// askKeyring gives up on a locked keyring whose question nobody answers.
func askKeyring(ask func() (string, error)) (string, error) {
	const timeout = 30 * time.Second
	type answer struct {
		text string
		err  error
	}
	answered := make(chan answer, 1)
	go func() {
		text, err := ask()
		answered <- answer{text, err}
	}()
	select {
	case got := <-answered:
		return got.text, got.err
	case <-time.After(timeout):
		return "", errors.New("it was not unlocked in " + timeout.String())
	}
}

func fromKeyring(account string) (string, error) {
	key, err := askKeyring(func() (string, error) { return keyring.Get(keyringService, account) })
	if err != nil {
		return "", fault.New(fault.Launch, "the system's keyring did not give the vault's key: %s", err).
			WithHint("unlock it, or put its entry %q into %s", keyringService, KeyVariable)
	}
	return key, nil
}

// intoKeyring stores the key in the keyring, and reports whether it can be read back.
func intoKeyring(account, key string) bool {
	kept, err := askKeyring(func() (string, error) {
		if err := keyring.Set(keyringService, account, key); err != nil {
			return "", err
		}
		return keyring.Get(keyringService, account)
	})
	return err == nil && kept == key
}
