package launch

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// retryAfter keeps a machine that is offline from waiting for a download at every start.
const retryAfter = 24 * time.Hour

// Installer puts pinned builds into the user's cache.
type Installer struct {
	// Mirror stands in for Chrome for Testing's own host.
	Mirror string
	// Note receives messages for the user who is waiting.
	Note func(text string)
	// Progress, if set, is written each byte of a download. The size is -1 if it is not known.
	Progress func(size int64) io.WriteCloser
}

// Install downloads a build unless it is there, and reports whether this call downloaded it.
func (i Installer) Install(ctx context.Context, build Build) (downloaded bool, err error) {
	err = i.ifMissing(ctx, build, func() error {
		downloaded = true
		return i.install(ctx, build)
	})
	return downloaded, err
}

// Choose returns the browser to run, and downloads one if the machine has none that suits.
// If that fails, a system Chrome will do, with one note.
func (i Installer) Choose(ctx context.Context, wanted Wanted) (string, error) {
	if path, err := wanted.preferred(); path != "" || err != nil {
		return path, err
	}
	build, fallback := Build{Full: wanted.Full}, systemChrome()
	// The failure is recorded per URL, so that a new mirror is tried at once.
	failure := filepath.Join(browsersFolder(),
		fmt.Sprintf(".failed-%.8x", sha256.Sum256([]byte(i.Mirror+build.Archive()))))
	err := i.ifMissing(ctx, build, func() error {
		if info, err := os.Stat(failure); fallback != "" && err == nil && time.Since(info.ModTime()) < retryAfter {
			return nil
		}
		err := i.install(ctx, build)
		if fault.Is(err, fault.Launch) && fallback != "" {
			_ = files.Write(failure, nil, files.Private) // Without the record, the next start tries again.
		}
		return err
	})
	switch {
	case build.Installed():
		return build.Executable(), nil
	case err == nil:
		return fallback, nil
	case fallback == "" || ctx.Err() != nil || fault.Is(err, fault.Usage):
		return "", err
	}
	i.Note(
		fmt.Sprintf("%s; using %s, which starts more slowly (`%s` tries again)", fault.From(err).Message, fallback,
			build.command()),
	)
	return fallback, nil
}

// ifMissing runs work under a lock, unless another process has installed the build meanwhile.
func (i Installer) ifMissing(ctx context.Context, build Build, work func() error) error {
	if build.Installed() {
		return nil
	}
	if platform() == "" {
		return fault.New(fault.Unsupported, "Chrome for Testing has no build for %s on %s", runtime.GOOS, runtime.GOARCH).
			WithHint("install Chromium with the system's package manager")
	}
	// The cache may lie in the scratch folder, under a shared one, and what is put here will be run.
	for _, folder := range []string{config.ScratchFolder(), browsersFolder()} {
		if err := config.MakePrivate(folder); err != nil {
			return err
		}
	}
	lock := flock.New(filepath.Join(browsersFolder(), "."+build.product()+".lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		i.Note("waiting for another reins, which is downloading " + build.String())
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return cannotStore(err)
	}
	defer lock.Close()
	if build.Installed() {
		return nil
	}
	return work()
}

// install works beside the build's folder, so that one rename puts it in place.
func (i Installer) install(ctx context.Context, build Build) error {
	// The lock is held, so whatever is there was left by a process that was killed.
	staging := filepath.Join(browsersFolder(), "."+build.product()+".partial")
	_ = os.RemoveAll(staging)
	defer os.RemoveAll(staging)
	archive, unpacked := filepath.Join(staging, "download.zip"), filepath.Join(staging, "unpacked")
	if err := os.MkdirAll(unpacked, 0o755); err != nil {
		return cannotStore(err)
	}
	source, err := i.address(build)
	if err != nil {
		return err
	}
	i.Note(fmt.Sprintf("downloading %s from %s", build, source.Host))
	if err = i.download(ctx, source, archive); err == nil {
		err = unzip(ctx, archive, build.TopFolder(), unpacked)
	}
	if err == nil {
		err = makeRunnable(unpacked, build)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fault.New(fault.Launch, "cannot install %s from %s: %s", build, withoutSecrets(source), err).
			WithHint(
				"check the network and the free space, set REINS_DOWNLOAD_URL to a mirror, or name a browser with " +
					"--executable-path",
			)
	}
	// A folder that has lost its executable would be in the way.
	_ = os.RemoveAll(build.folder())
	if err := os.Rename(unpacked, build.folder()); err != nil {
		return cannotStore(err)
	}
	admitSandbox(ctx, build.folder())
	return nil
}

// makeRunnable fixes a zip that a mirror has repacked without its modes.
func makeRunnable(folder string, build Build) error {
	program := filepath.Join(folder, build.Program())
	if info, err := os.Stat(program); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("the zip holds no %s/%s", build.TopFolder(), build.Program())
	}
	return os.Chmod(program, 0o755)
}

func cannotStore(err error) error {
	return fault.New(fault.Launch, "cannot write in %s: %s", browsersFolder(), files.Cause(err)).
		WithHint("free some space, or point REINS_HOME at a writable folder")
}
