package files

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/reins/reins/internal/fault"
)

// Lock keeps other processes from changing a file at the same time. The lock lies beside it.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	const patience = 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		_, err = lock.TryLockContext(ctx, 5*time.Millisecond)
	}
	if err != nil {
		return nil, fault.New(fault.Failed, "cannot lock %s: %s", lock.Path(), Cause(err)).WithHint("it needs a writable folder on a local disk, and another reins may hold it")
	}
	return func() { _ = lock.Close() }, nil
}
