package launch

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/chromium"
	"github.com/reins/reins/internal/browser/engine"
)

const (
	profileLock = "reins.lock"
	// sessionCookies is the file for the cookies of the last run. Chrome forgets those without an expiry when it quits,
	// and on a busy machine may quit before it has written the latest of the others.
	sessionCookies = "reins-session-cookies.json"
	// quitTimeout is how long the browser may take to write its profile.
	quitTimeout = 10 * time.Second
)

// keptProfile is a profile that outlives its browser.
type keptProfile struct {
	folder string
	lock   *flock.Flock
}

// claimProfile makes sure that no other browser uses the folder. The headless shell does not check that itself.
func claimProfile(folder string) (*keptProfile, error) {
	if err := vetProfile(folder); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, profileLock), flock.SetPermissions(0o600))
	locked, err := false, os.MkdirAll(folder, 0o700)
	if err == nil {
		locked, err = lock.TryLock()
	}
	if err == nil && !locked {
		return nil, fault.New(fault.Launch, "the profile %s is in use by another session", folder).
			WithHint("find it with `reins session list` and close it, or choose another folder")
	}
	if err == nil {
		err = writePreferences(folder)
	}
	if err != nil {
		_ = lock.Unlock()
		return nil, fault.New(fault.Launch, "cannot use %s as a profile: %s", folder, files.Cause(err)).
			WithHint("name a writable folder")
	}
	return &keptProfile{folder, lock}, nil
}

func vetProfile(folder string) error {
	entries, _ := os.ReadDir(folder) // A folder that is not there is made.
	has := func(names ...string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return slices.Contains(names, entry.Name()) })
	}
	if len(entries) > 0 && !has(profileLock, "Default", "Local State") {
		return fault.New(fault.Usage, "%s holds other files, and no browser profile", folder).
			WithHint("give --profile a new or empty folder")
	}
	if isEverydayProfile(folder) {
		return fault.New(fault.Usage,
			"%s is your everyday browser's profile, whose cookies would be lost without its keyring", folder).
			WithHint("give --profile a folder of its own, and sign in there once")
	}
	// Full Chrome links this to HOST-PID.
	holder, _ := os.Readlink(filepath.Join(folder, "SingletonLock"))
	host, _ := os.Hostname()
	if pid, err := strconv.Atoi(strings.TrimPrefix(holder, host+"-")); err == nil && pid > 0 && IsRunning(pid) {
		return fault.New(fault.Launch, "the profile %s is in use by the browser with pid %d", folder, pid).
			WithHint("quit that browser, or choose another folder")
	}
	return nil
}

func isEverydayProfile(folder string) bool {
	parent, err := os.UserConfigDir()
	inside, isInside := strings.CutPrefix(strings.ToLower(filepath.ToSlash(folder)),
		strings.ToLower(filepath.ToSlash(parent))+"/")
	return err == nil && isInside &&
		slices.ContainsFunc([]string{"google-chrome", "google/chrome", "chromium", "microsoft-edge", "microsoft edge"},
			func(name string) bool { return strings.HasPrefix(inside, name) })
}

// writePreferences writes the default preferences, unless the profile has its own.
func writePreferences(profile string) error {
	path := filepath.Join(profile, "Default", "Preferences")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// The password manager's bubbles take the focus away from the page. The others make Chrome call Google's hosts.
	const preferences = `{
		"credentials_enable_service": false,
		"profile": {"password_manager_leak_detection": false},
		"browser": {"enable_spellchecking": false},
		"spellcheck": {"dictionaries": [], "dictionary": ""},
		"safebrowsing": {"enabled": false},
		"search": {"suggest_enabled": false},
		"alternate_error_pages": {"enabled": false}
	}`
	return os.WriteFile(path, []byte(preferences), 0o600)
}

// resume gives the browser the cookies of its last run, once: after a crash they would be out of date.
func (k *keptProfile) resume(ctx context.Context, browser *chromium.Browser) error {
	path := filepath.Join(k.folder, sessionCookies)
	var saved engine.Storage
	if encoded, err := os.ReadFile(path); err != nil || json.Unmarshal(encoded, &saved) != nil {
		return nil
	}
	current := slices.DeleteFunc(saved.Cookies, func(cookie engine.Cookie) bool {
		return cookie.Expires > 0 && cookie.Expires <= float64(time.Now().Unix())
	})
	if _, err := browser.SetCookies(ctx, current); err != nil {
		return err
	}
	return os.Remove(path)
}

// quit closes the browser gracefully, so that it writes its profile. It gives up on one that is gone or stuck.
func (k *keptProfile) quit(browser *chromium.Browser, exited <-chan struct{}) {
	ctx, cancel := context.WithTimeout(context.Background(), quitTimeout)
	defer cancel()
	if cookies, err := browser.Cookies(ctx); err == nil {
		encoded, _ := json.Marshal(
			engine.Storage{Version: engine.StorageVersion, Cookies: cookies, Origins: []engine.OriginStorage{}})
		_ = files.Write(filepath.Join(k.folder, sessionCookies), encoded, files.Private)
	}
	browser.Quit()
	select {
	case <-exited:
	case <-ctx.Done():
	}
}

func (k *keptProfile) release() {
	if k != nil {
		_ = k.lock.Unlock()
	}
}
