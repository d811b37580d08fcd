package files

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/reins/reins/internal/base/fault"
)

// Lock keeps other processes from changing a file at the same time. The lock lies beside it while it is held.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	const timeout = 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	name := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock")
	for err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil; {
		lock := flock.New(name, flock.SetPermissions(Ordinary))
		if _, err = lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
			break
		}
		// The last holder may have removed the file after this process had opened it.
		held, _ := lock.Stat()
		if present, err := os.Stat(name); err == nil && os.SameFile(held, present) {
			return func() {
				_ = os.Remove(name) // Windows refuses, and the next holder uses it again.
				_ = lock.Close()
			}, nil
		}
		err = lock.Close()
	}
	return nil, fault.New(fault.Failed, "cannot lock %s: %s", name, Cause(err)).
		WithHint("it needs a writable folder on a local disk, and another reins may hold it")
}
