package launch

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/base/files"
)

const (
	mostEntries     = 20_000
	largestUnpacked = 4 << 30
	longestLink     = 4096
)

// unzip writes what the archive has in its one top folder. Every write goes through an
// os.Root, which no name and no link can lead out of.
func unzip(ctx context.Context, archive, top, folder string) error {
	reader, err := zip.OpenReader(archive)
	if err != nil {
		return fmt.Errorf("what arrived is not a whole zip file (%w)", err)
	}
	defer reader.Close()
	if err := vetEntries(reader.File, top); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	nameOf := func(entry *zip.File) string { return path.Join(".", strings.TrimPrefix(entry.Name, top+"/")) }
	for _, entry := range reader.File {
		if err := errors.Join(ctx.Err(), extract(root, entry, nameOf(entry))); err != nil {
			return fmt.Errorf("the entry %q: %w", entry.Name, files.Cause(err))
		}
	}
	// A link can be followed only once all the others are there.
	for _, entry := range reader.File {
		if _, err := root.Stat(nameOf(entry)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("the link %q leads nowhere inside the folder: %w", entry.Name, files.Cause(err))
		}
	}
	return nil
}

// vetEntries can trust the stated sizes, because archive/zip reads no more than they say.
func vetEntries(entries []*zip.File, top string) error {
	if len(entries) > mostEntries {
		return fmt.Errorf("the zip has more than the limit of %d entries", mostEntries)
	}
	var size uint64
	for _, entry := range entries {
		if inside, ok := strings.CutPrefix(entry.Name, top+"/"); !ok || inside != "" && !filepath.IsLocal(inside) {
			return fmt.Errorf("the entry %q lies outside the folder %s", entry.Name, top)
		}
		if size += min(entry.UncompressedSize64, largestUnpacked+1); size > largestUnpacked {
			return errors.New("the zip unpacks to more than the limit of 4 GiB")
		}
	}
	return nil
}

func extract(root *os.Root, entry *zip.File, name string) error {
	mode := entry.Mode()
	if mode.IsDir() {
		return root.MkdirAll(name, 0o755)
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if mode&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(io.LimitReader(content, longestLink))
		if err != nil {
			return err
		}
		return root.Symlink(string(target), name)
	}
	if !mode.IsRegular() {
		return errors.New("it is not a file, a folder or a link")
	}
	// The owner can always read and remove it, nobody else can write it, and no set-id bit is kept.
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm()&0o755|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	// After a power cut the rename must not have outrun the data.
	return errors.Join(err, file.Sync(), file.Close())
}
