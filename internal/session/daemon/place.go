// Package daemon keeps a session alive between commands, behind a Unix socket.
package daemon

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/browser/launch"
)

// longestSocket is the shortest limit on a socket's path among the systems that reins runs on.
const longestSocket = 103

// Place is where one session keeps its files.
type Place struct {
	Lock    string `json:"lock"`
	Socket  string `json:"socket"`
	Log     string `json:"log"`
	Profile string `json:"profile"`
}

// PlaceOf names a session's files, and creates nothing.
func PlaceOf(session string) Place {
	stem := filepath.Join(config.RuntimeFolder(), session)
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(stem)))[:16]
	place := Place{Lock: stem + ".lock", Socket: stem + ".sock", Log: stem + ".log", Profile: stem + ".profile"}
	if config.ScratchFolder() != config.RuntimeFolder() {
		// Sessions of one name in two runtime folders share the scratch folder.
		place.Profile = filepath.Join(config.ScratchFolder(), session+"-"+digest+".profile")
	}
	if len(place.Socket) > longestSocket {
		place.Socket = filepath.Join(config.ShortFolder(), digest+".sock")
	}
	return place
}

func (p Place) makeFolders() error {
	return errors.Join(
		config.MakePrivate(filepath.Dir(p.Lock)),
		config.MakePrivate(filepath.Dir(p.Socket)),
		config.MakePrivate(filepath.Dir(p.Profile)),
	)
}

// Claim takes the lock that makes a process the place's only user, or returns nil if another has it.
func (p Place) Claim() (*flock.Flock, error) {
	if err := p.makeFolders(); err != nil {
		return nil, err
	}
	for {
		lock := flock.New(p.Lock, flock.SetPermissions(0o600))
		if locked, err := lock.TryLock(); err != nil || !locked {
			return nil, err
		}
		// The last holder removes the file as it leaves, and a lock on a removed file guards nothing.
		held, heldErr := lock.Stat()
		if named, err := os.Stat(p.Lock); heldErr == nil && err == nil && os.SameFile(held, named) {
			return lock, nil
		}
		if err := errors.Join(heldErr, lock.Unlock()); err != nil {
			return nil, err
		}
	}
}

// Vacate removes the place's files and releases its lock. A log that tells of a crash is kept.
func (p Place) Vacate(lock *flock.Flock) {
	launch.RemoveProfile(p.Profile)
	if info, err := os.Stat(p.Log); err == nil && info.Size() == 0 {
		_ = os.Remove(p.Log)
	}
	_ = os.Remove(p.Socket)
	held := os.Remove(p.Lock) != nil
	// Windows removes no file that is open, which also spares one that another process has just taken.
	if _ = lock.Unlock(); held && runtime.GOOS == "windows" {
		_ = os.Remove(p.Lock)
	}
}

// Sweep removes what a session left behind if it is no longer running, and tells whether it is.
func Sweep(session string) (running bool) {
	place := PlaceOf(session)
	if _, err := os.Stat(place.Lock); err != nil {
		return false
	}
	lock, err := place.Claim()
	if lock != nil {
		place.Vacate(lock)
	}
	return lock == nil && err == nil
}

// Sessions lists the running sessions, and sweeps up after the others.
func Sessions() []string {
	entries, _ := os.ReadDir(config.RuntimeFolder()) // No folder means no sessions.
	var names []string
	for _, entry := range entries {
		if name, isLock := strings.CutSuffix(entry.Name(), ".lock"); isLock && Sweep(name) &&
			config.ValidateName("session", name) == nil {
			names = append(names, name)
		}
	}
	return names
}
