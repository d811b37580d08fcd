package command

import (
	"cmp"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// URL is an absolute address. Parse also takes a bare host and a local file.
type URL string

// ReadPath is the absolute path of a file that exists.
type ReadPath string

// ReadTree is a ReadPath that may also be a folder, and then stands for all that is in it.
type ReadTree string

// WritePath is the absolute path of a file to write.
type WritePath string

// Duration is a time as people write it: 500 (milliseconds), 2s, 1m.
type Duration string

// Value is 0 for a duration that was not given.
func (d Duration) Value() time.Duration {
	value, _ := config.ParseDuration(string(d)) // Decode has checked it.
	return value
}

// Validate refuses an address that does not name a page.
func (u URL) Validate() error {
	const longest = 2 << 20
	if len(u) > longest {
		return fault.New(fault.TooLarge, "an address may have at most %d bytes", longest).
			WithHint("put long content in a file, and open that")
	}
	scheme, rest, _ := strings.Cut(string(u), ":")
	switch strings.ToLower(scheme) {
	case "data", "about", "file", "chrome", "blob", "view-source":
		return nil
	case "http", "https":
		// Only the host is checked: Go is stricter about paths than any browser.
		host, _, _ := strings.Cut(strings.NewReplacer("?", "/", "#", "/").Replace(strings.TrimPrefix(rest, "//")), "/")
		if parsed, err := url.Parse("http://" + host); err == nil && parsed.Hostname() != "" {
			if port, _ := strconv.Atoi(parsed.Port()); port <= 65535 {
				return nil
			}
		}
	}
	return fault.New(fault.Usage, "%q is not an address that can be opened", u).
		WithHint("write it as https://example.com/path, localhost:3000 or ./page.html")
}

// Validate refuses a file that cannot be read.
func (p ReadPath) Validate() error {
	info, err := os.Stat(string(p))
	if err == nil && !info.Mode().IsRegular() {
		return fault.New(fault.Invalid, "%s is not a regular file", p).WithHint("name the files themselves")
	}
	if err == nil {
		var file *os.File
		if file, err = os.Open(string(p)); err == nil {
			return file.Close()
		}
	}
	return fault.New(fault.Invalid, "cannot read %s: %s", p, files.Cause(err)).
		WithHint("a relative path starts from the current folder")
}

// Validate refuses a folder with a file that cannot be read.
func (t ReadTree) Validate() error {
	within, err := files.Within(string(t))
	for _, path := range within {
		err = cmp.Or(err, ReadPath(path).Validate())
	}
	return err
}

// Validate refuses what is not a duration.
func (d Duration) Validate() error {
	_, err := config.ParseDuration(string(d))
	return err
}

// parse turns a word of a command line into the parameter's value on the wire. It resolves
// paths against the caller's folder, which the daemon does not know.
func (p Param) parse(word, folder string) (any, error) {
	switch {
	case p.IsURL():
		return ResolveURL(word, folder)
	case p.IsPath():
		if word == "" {
			return nil, fault.New(fault.Usage, "%s is empty", p.Label())
		}
		return config.ResolvePath(word, folder), nil
	}
	var value any = word
	var err error
	switch p.Element().Kind() {
	case reflect.Int:
		value, err = strconv.Atoi(word)
	case reflect.Float64:
		if value, err = strconv.ParseFloat(word, 64); strings.ContainsAny(word, "nN") {
			err = strconv.ErrSyntax
		}
	case reflect.Bool:
		if value, err = strconv.ParseBool(word); err != nil {
			return nil, fault.New(fault.Usage, "%s: %.60q is neither true nor false", p.Label(), word).WithHint("%s", p.Help)
		}
	default:
		if lower := strings.ToLower(word); slices.Contains(p.Choices, lower) {
			value = lower
		}
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "%s must be a number, not %q", p.Label(), word).WithHint("%s", p.Help)
	}
	return value, nil
}
