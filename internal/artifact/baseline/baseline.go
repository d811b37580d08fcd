// Package baseline compares a screenshot with an approved one, and stores both. A screenshot may have a map of its
// elements, by which parts are masked and a difference is put into words.
package baseline

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
)

const (
	// Suffix follows a suite's whole name, and names the folder of its baselines.
	Suffix = ".baselines"
	// BuildsFolder lies in the project's folder.
	BuildsFolder = ".reins-visual"
	// ReviewPage is the path at which a server has the page on which people decide.
	ReviewPage = "/ui/review.html"
)

// Slug makes a name fit for any file system.
func Slug(name string) string {
	const longest = 60
	words := strings.FieldsFunc(strings.ToLower(name),
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slug := strings.Join(words, "-")
	if slug = strings.ToValidUTF8(slug[:min(len(slug), longest)], ""); slug == "" {
		return "unnamed"
	}
	return slug
}

// Platform names what decides how a page is drawn: the system with its fonts, and the browser without its version.
func Platform(browser, given string) string {
	system := given
	if system == "" {
		system = runtime.GOOS
		release, _ := os.ReadFile("/etc/os-release") // Only Linux has one.
		for line := range strings.Lines(string(release)) {
			if name, ok := strings.CutPrefix(line, "ID="); ok {
				system += " " + name
			}
		}
	}
	product, _, _ := strings.Cut(browser, "/")
	return Slug(system + " " + product)
}

// IsReviewed reports whether a path lies among a suite's baselines or the builds.
func IsReviewed(file string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(filepath.ToSlash(file)), "/"), func(part string) bool {
		// Windows drops these from the end of a name.
		part = strings.TrimRight(part, ". ")
		return part == BuildsFolder || strings.HasSuffix(part, Suffix) && part != Suffix
	})
}

// IsReviewPage goes by the path alone, since a server may have any name.
func IsReviewPage(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && strings.HasSuffix(path.Clean(parsed.Path), ReviewPage)
}

// markAt is the end of a PNG's signature and header.
const markAt = 33

func mark() []byte {
	const kind, text = "tEXt", "Comment\x00reins baseline"
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(text))), kind+text...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE([]byte(kind+text)))
}

// Marked adds a chunk to a PNG that identifies it as a baseline, for baselines that are stored
// outside a suite's folder.
func Marked(png []byte) []byte { return slices.Concat(png[:markAt], mark(), png[markAt:]) }

// IsOwn reports whether a file is a marked PNG, or a suite that has baselines.
func IsOwn(file string) bool {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	} else if _, err := os.Stat(file + Suffix); err == nil {
		return true
	}
	opened, err := os.Open(file)
	if err != nil {
		return false
	}
	defer opened.Close()
	head := make([]byte, markAt+len(mark()))
	_, err = io.ReadFull(opened, head)
	return err == nil && bytes.HasSuffix(head, mark())
}
