// Package config resolves settings, from flags, the environment and files, and names the
// folders in which reins keeps its state.
package config

import (
	"slices"
	"strings"
)

// Kind is the type of a setting's value.
type Kind int

// The kinds. A value of Text may be anything.
const (
	Text Kind = iota
	Switch
	Time
	Number
	// Path is made absolute. Paths is several, from a repeated flag, a list or commas.
	Path
	Paths
)

// Setting is something that a flag, a variable and a config file can all set.
type Setting struct {
	Name, Short string
	// Synonym is another tool's name for it.
	Synonym string
	Kind    Kind
	// Value is what help calls the value.
	Value   string
	Default string
	Help    string
	// AtLaunch settings are fixed when a session starts.
	AtLaunch bool
	// Trusted settings can run code, reach files or weaken TLS, so a project's file may not have them.
	Trusted bool
	// Guard settings in a project's file apply in addition to the user's own, so they can only tighten the policy.
	Guard bool
}

// LiveSession names the session in the tabs that a person shares.
const LiveSession = "live"

// All is every setting.
var All = []Setting{
	{Name: "session", Value: "NAME", Default: "default", Help: "the session, and so the browser, to use"},
	{Name: "live", Kind: Switch, Trusted: true, Help: "work in the tabs that a person shares through the extension"},
	{Name: "server", Value: "URL", Trusted: true, Help: "for --live, the server on another machine; its key is REINS_KEY"},
	{Name: "json", Kind: Switch, Help: "print one JSON object"},
	{Name: "quiet", Short: "q", Kind: Switch, Help: "after an action, print only trouble"},
	{
		Name: "timeout", Kind: Time, Value: "TIME",
		Help: "how long to wait for a target or a page (default 10s, and 30s for a navigation)",
	},
	{
		Name: "settle", Kind: Time, Value: "TIME", Default: "3s", Help: "the longest wait for an action's other consequences",
	},
	{Name: "real-time", Kind: Switch, Help: "sit through an action's timers and animations, and skip none"},
	{Name: "budget", Kind: Number, Value: "BYTES", Default: "8000", Help: "the most to print"},
	{Name: "headed", Kind: Switch, AtLaunch: true, Help: "show the browser's window"},
	{Name: "executable-path", Value: "PATH", AtLaunch: true, Trusted: true, Help: "the browser to run"},
	{
		Name: "channel", Value: "NAME", AtLaunch: true, Trusted: true,
		Help: "run an installed Chrome (stable, beta, dev or canary), chromium or msedge",
	},
	{
		Name: "cdp", Synonym: "browser-url", Value: "PORT|URL", AtLaunch: true, Trusted: true,
		Help: "attach to the running browser there (also --browser-url)",
	},
	{Name: "auto-connect", Kind: Switch, AtLaunch: true, Trusted: true, Help: "find a running Chrome and attach to it"},
	{
		Name: "take-tab", Value: "TEXT", AtLaunch: true, Trusted: true,
		Help: "on attaching, begin in the tab with this in its address or title, not in a new one",
	},
	{
		Name: "isolated", Kind: Switch, AtLaunch: true,
		Help: "share no cookies or storage with the attached browser; one that reins starts has none anyway",
	},
	{
		Name: "port", Value: "PORT", AtLaunch: true, Trusted: true,
		Help: "open a debugging port on 127.0.0.1 for other tools; 0 takes a free one",
	},
	{
		Name: "engine", Value: "NAME", Default: "chrome", AtLaunch: true, Trusted: true,
		Help: "chrome, firefox, webkit, lightpanda or obscura",
	},
	{
		Name: "provider", Short: "p", Value: "NAME", AtLaunch: true, Trusted: true,
		Help: "get the browser from browserbase, browserless, browseruse, kernel, agentcore or ios",
	},
	{
		Name: "provider-timeout", Kind: Time, Value: "TIME", AtLaunch: true, Trusted: true,
		Help: "have the provider end its browser after this long, whatever becomes of reins",
	},
	{
		Name: "webdriver", Value: "URL", AtLaunch: true, Trusted: true,
		Help: "get the browser from this W3C WebDriver endpoint or Selenium Grid",
	},
	{
		Name: "capabilities", Value: "JSON", AtLaunch: true, Trusted: true,
		Help: "what to ask a WebDriver for, as {\"browserName\":\"firefox\"}",
	},
	{
		Name: "device", Value: "NAME", AtLaunch: true, Trusted: true,
		Help: "with --provider ios, the simulator's name or UDID",
	},
	{Name: "download-url", Value: "URL", Trusted: true, Help: "a mirror from which to download the pinned browser"},
	{Name: "args", Value: "FLAGS", AtLaunch: true, Trusted: true, Help: "more flags for the browser, separated by commas"},
	{
		Name: "profile", Synonym: "user-data-dir", Kind: Path, Value: "FOLDER", AtLaunch: true, Trusted: true,
		Help: "keep the browser's whole profile in this folder (also --user-data-dir)",
	},
	{
		Name: "state", Kind: Path, Value: "FILE", AtLaunch: true, Trusted: true,
		Help: "start with the cookies and storage in this file",
	},
	{
		Name: "restore", Kind: Switch, AtLaunch: true, Trusted: true,
		Help: "start with the cookies and storage that this session last ended with",
	},
	{
		Name: "init-script", Kind: Paths, Value: "FILE", AtLaunch: true, Trusted: true,
		Help: "run this JavaScript in every page before its own; may be repeated",
	},
	{
		Name: "extension", Kind: Paths, Value: "FOLDER", AtLaunch: true, Trusted: true,
		Help: "load an unpacked extension, in full Chrome; may be repeated",
	},
	{Name: "coverage", Kind: Switch, AtLaunch: true,
		Help: "count which lines run and which style rules apply, for verify"},
	{Name: "download-path", Kind: Path, Value: "FOLDER", AtLaunch: true, Trusted: true, Help: "where downloads go"},
	{Name: "ignore-https-errors", Kind: Switch, AtLaunch: true, Trusted: true, Help: "accept any certificate"},
	{Name: "user-agent", Value: "TEXT", AtLaunch: true, Help: "the browser's User-Agent"},
	{
		Name: "idle-timeout", Kind: Time, Value: "TIME", AtLaunch: true,
		Help: "end the session after this long without a command; 0 is never (default 1h if headless, 10m in the cloud)",
	},
	{
		Name: "allowed-domains", Value: "HOSTS", AtLaunch: true, Guard: true,
		Help: "the only hosts that the browser may reach, as example.com,*.example.com,localhost:3000",
	},
	{Name: "allowed-resources", Value: "HOSTS", AtLaunch: true, Guard: true, Help: "more hosts, for subresources only"},
	{
		Name: "policy", Kind: Path, Value: "FILE", AtLaunch: true, Guard: true,
		Help: "what commands may do, and which files they may touch",
	},
	{Name: "read-only", Kind: Switch, AtLaunch: true, Guard: true, Help: "allow only going to pages and reading them"},
	{
		Name: "content-boundaries", Kind: Switch, AtLaunch: true, Guard: true,
		Help: "put text from pages between markers that a page cannot forge",
	},
	{
		Name: "audit-log", Kind: Path, Value: "FILE", AtLaunch: true, Trusted: true,
		Help: "append a redacted JSON line for each command",
	},
	{
		Name: "pass-env", Value: "NAMES", Trusted: true,
		Help: "for serve, mcp and ask: the only variables that a suite run by a tool may use, separated by commas",
	},
	{
		Name: "proxy", Value: "URL", AtLaunch: true, Trusted: true,
		Help: "a proxy, as http://user:password@host:3128, or off (default $HTTPS_PROXY, $HTTP_PROXY or $ALL_PROXY)",
	},
	{
		Name: "proxy-bypass", Value: "HOSTS", AtLaunch: true, Trusted: true,
		Help: "hosts that are reached without the proxy (default $NO_PROXY)",
	},
}

// Variable is the environment variable for the setting.
func (s Setting) Variable() string { return variableOf(s.Name) }

func variableOf(name string) string {
	return "REINS_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
}

// Proper turns a synonym into its setting's name, and leaves any other word as it is.
func Proper(name string) string {
	for i := range All {
		if All[i].Synonym == name && name != "" {
			return All[i].Name
		}
	}
	return name
}

// Cancelling returns the flag that cancels a setting given by a variable or a file.
func Cancelling(name string) string {
	if setting, _ := find(name); setting.Kind == Switch {
		return "--" + name + "=false"
	}
	return "--" + name + "=''"
}

func find(name string) (Setting, bool) {
	at := slices.IndexFunc(All, func(each Setting) bool { return each.Name == name })
	if at < 0 {
		return Setting{}, false
	}
	return All[at], true
}
