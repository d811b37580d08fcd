package runner

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/sentence"
	"github.com/reins/reins/internal/qa/suite"
)

// binding turns the steps of one attempt into requests: it knows their variables, their base address and their folder.
type binding struct {
	*Config
	folder, unique string
	// base is the address that others start from, and written the one in the file, which --url may have replaced.
	base, written string
	// values are those that steps have remembered.
	values map[string]string
}

func (c *Config) bind(source *suite.Suite, first suite.Text, unique string) (*binding, error) {
	folder, err := filepath.Abs(filepath.Dir(source.Path))
	if err != nil {
		return nil, err
	}
	b := &binding{Config: c, folder: folder, unique: unique, base: c.URL}
	if source.URL.Value != "" {
		b.written, err = suite.ResolveURL(b.expand(source.URL.Value), folder)
		if err != nil && c.URL == "" {
			return nil, source.URL.Blame(err)
		}
	}
	// Without a base, a case that begins at a whole address stays on that site.
	b.base = cmp.Or(b.base, b.written)
	if address := b.expand(first.Value); b.base == "" && isAbsolute(address) {
		whole, _ := suite.ResolveURL(address, folder) // Its step reports the error.
		b.base = suite.OriginOf(whole)
	}
	return b, nil
}

func (b *binding) lookUp(name string) (string, bool) {
	if name == suite.UniqueName {
		return b.unique, true
	} else if value, known := b.values[name]; known {
		return value, true
	} else if name == suite.TodayName && b.getenv(name) == "" {
		return time.Now().Format(time.DateOnly), true
	}
	return b.getenv(name), suite.IsVariableName(name)
}

func (b *binding) getenv(name string) string {
	value, _ := b.LookupEnv(name)
	return value
}

func (b *binding) expand(text string) string { return command.Expand(text, b.lookUp) }

// isAbsolute reports whether an address has a scheme or a host, unlike a path such as /login or help.html.
func isAbsolute(address string) bool {
	first := address[:strings.IndexAny(address+"/", "/?#")]
	isPage := slices.Contains([]string{".html", ".htm", ".php", ".aspx", ".jsp"}, strings.ToLower(filepath.Ext(first)))
	return first == "localhost" || strings.Contains(first, ":") ||
		strings.Contains(strings.Trim(first, "."), ".") && !isPage
}

// address completes one that a step gives. A path is added to the base's own, so that a suite can be run below any.
func (b *binding) address(typed string) (string, error) {
	if isAbsolute(typed) || b.base == "" && strings.HasPrefix(typed, ".") {
		whole, err := suite.ResolveURL(typed, b.folder)
		rest, isOwn := strings.CutPrefix(whole, strings.TrimSuffix(b.written, "/"))
		if b.written == "" || !isOwn || rest != "" && !strings.ContainsAny(rest[:1], "/?#") {
			return whole, err
		}
		return strings.TrimSuffix(b.base, "/") + rest, err
	}
	if b.base == "" && typed == "" {
		return "", suite.Invalid("the case has no page to start on").WithHint("give it or the suite a `url:`, or pass --url")
	}
	if b.base == "" {
		return "", suite.Invalid("there is no base address for %q to start from", typed).
			WithHint("give the suite a `url:`, or pass --url")
	}
	if typed == "" {
		return b.base, nil
	}
	base := b.base[:strings.IndexAny(b.base+"?", "?#")]
	if strings.ContainsAny(typed[:1], "?#") {
		return base + typed, nil
	}
	if last := strings.LastIndex(base, "/"); base != suite.OriginOf(base) && strings.Contains(base[last+1:], ".") {
		base = base[:last]
	}
	base = strings.TrimSuffix(base, "/")
	if origin := suite.OriginOf(base); origin != "" && strings.HasPrefix(origin+typed+"/", base+"/") {
		return origin + typed, nil
	}
	return base + "/" + strings.TrimPrefix(typed, "/"), nil
}

// request is a step with its variables, addresses and paths resolved, and its arguments checked.
func (b *binding) request(step suite.Step) (command.Request, error) {
	caller := command.Caller{Options: b.Options, Folder: b.folder, Shell: b.Confined == nil, Address: b.address}
	invocation := step.Expand(b.lookUp).With("snapshot").With(sentence.RememberAs).With(sentence.User).
		With(sentence.Unless)
	switch pattern := invocation.Text("pattern"); {
	case step.IsCommandLine:
		// As in a shell, a bare word may be a host or a file. Only a path follows the base.
		caller.Getenv, caller.Address = b.getenv, func(typed string) (string, error) {
			if strings.HasPrefix(typed, "/") {
				return b.address(typed)
			}
			return typed, nil
		}
	case step.Snapshot != nil && !step.Snapshot.HasFile:
		invocation.Command = "scene"
	// The page is below the base's path, as it was when it was opened.
	case invocation.Switch("path") && !strings.Contains(pattern, "*") && suite.OriginOf(b.base) != "":
		if whole, err := b.address(pattern); err == nil && isAbsolute(pattern) {
			invocation = invocation.With("pattern", whole)
		} else if err == nil {
			invocation = invocation.With("pattern", strings.TrimPrefix(whole, suite.OriginOf(b.base)))
		}
	}
	request, err := caller.BindAndCheck(invocation)
	if request.Bounded, request.Confined = false, b.Confined; request.Command == suite.ScreenshotCommand &&
		b.UpdateBaselines {
		request = request.With("update-baselines", true)
	}
	return request, err
}
