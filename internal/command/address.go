package command

import (
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
)

// ResolveURL completes what people type for an address. Without a folder it looks for no local file.
func ResolveURL(typed, folder string) (URL, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return "", fault.New(fault.Usage, "the address is empty")
	}
	scheme, rest, hasColon := strings.Cut(typed, ":")
	startsWithPort := rest != "" && rest[0] >= '0' && rest[0] <= '9'
	if hasColon && !startsWithPort && len(scheme) > 1 && !strings.ContainsAny(scheme, "/.[?") {
		return URL(typed), nil
	}
	if local, isLocal, err := localURL(typed, folder); isLocal {
		return local, err
	}
	// A browser would read a bare number as an IPv4 address: 3000 is 0.0.11.184.
	if port, _, _ := strings.Cut(typed, "/"); port != "" && strings.Trim(port, "0123456789") == "" {
		return "", fault.New(fault.Usage, "%.60q has no host", typed).
			WithHint("for a port of this machine write localhost:%.60s", typed)
	}
	if strings.HasPrefix(typed, ":") {
		typed = "localhost" + typed
	}
	host, _, _ := strings.Cut(typed, "/")
	name, port, err := net.SplitHostPort(host)
	if err != nil {
		name = host
	}
	// Development servers seldom speak TLS, and public ones nearly always do.
	local := !strings.Contains(name, ".") || net.ParseIP(name) != nil ||
		slices.Contains([]string{".localhost", ".test", ".local"}, filepath.Ext(name))
	if port != "443" && (local || port != "") {
		return URL("http://" + typed), nil
	}
	return URL("https://" + typed), nil
}

func localURL(typed, folder string) (address URL, isLocal bool, err error) {
	if folder == "" {
		return "", false, nil
	}
	path, suffix := typed, ""
	if at := strings.IndexAny(typed, "?#"); at > 0 && !exists(config.ResolvePath(typed, folder)) {
		path, suffix = typed[:at], typed[at:]
	}
	resolved := config.ResolvePath(path, folder)
	extension := strings.ToLower(filepath.Ext(path))
	explicit := filepath.IsAbs(path) || strings.HasPrefix(path, ".") || strings.HasPrefix(path, "~/") ||
		!strings.ContainsAny(path, "/:") && (extension == ".html" || extension == ".htm")
	// A folder that happens to be called localhost or example.com is not what was meant.
	if info, err := os.Stat(resolved); err == nil && (explicit || !info.IsDir()) {
		slashed := "/" + strings.TrimPrefix(filepath.ToSlash(resolved), "/")
		return URL((&url.URL{Scheme: "file", Path: slashed}).String() + suffix), true, nil
	}
	if explicit {
		return "", true, fault.New(fault.Navigation, "there is no file %s", resolved).
			WithHint("for a page on a server give its host too, as in localhost:3000/login")
	}
	return "", false, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
