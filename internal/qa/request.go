package qa

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page/locator"
)

// binding turns the steps of one attempt into requests: it knows their variables, their base address and their folder.
type binding struct {
	*Config
	folder, unique string
	// base is the address that others start from, and written the one in the file, which --url may have replaced.
	base, written string
}

func (c *Config) bind(suite *Suite, first Text, unique string) (*binding, error) {
	folder, err := filepath.Abs(filepath.Dir(suite.Path))
	if err != nil {
		return nil, err
	}
	b := &binding{Config: c, folder: folder, unique: unique, base: c.URL}
	if suite.URL.Value != "" {
		b.written, err = resolveURL(b.expand(suite.URL.Value), folder)
		if err != nil && c.URL == "" {
			return nil, suite.URL.blame(err)
		}
	}
	// Without a base, a case that begins at a whole address stays on that site.
	b.base = cmp.Or(b.base, b.written)
	if address := b.expand(first.Value); b.base == "" && isAbsolute(address) {
		whole, _ := resolveURL(address, folder) // Its step reports the error.
		b.base = originOf(whole)
	}
	return b, nil
}

func resolveURL(typed, folder string) (string, error) {
	address, err := command.ResolveURL(typed, folder)
	if err == nil {
		err = address.Validate()
	}
	return string(address), err
}

func originOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Scheme + "://" + parsed.Host
	}
	return ""
}

func (b *binding) expand(text string) string {
	return expand(text, func(name string) string {
		if name == uniqueName {
			return b.unique
		}
		value, _ := b.LookupEnv(name)
		return value
	})
}

// isAbsolute tells an address with a scheme or a host from a path such as /login or help.html.
func isAbsolute(address string) bool {
	first := address[:strings.IndexAny(address+"/", "/?#")]
	isPage := slices.Contains([]string{".html", ".htm", ".php", ".aspx", ".jsp"}, strings.ToLower(filepath.Ext(first)))
	return first == "localhost" || strings.Contains(first, ":") || strings.Contains(strings.Trim(first, "."), ".") && !isPage
}

// address completes one that a step gives. A path is added to the base's own, so that a suite can be run below any.
func (b *binding) address(typed string) (string, error) {
	if isAbsolute(typed) || b.base == "" && strings.HasPrefix(typed, ".") {
		whole, err := resolveURL(typed, b.folder)
		rest, isOwn := strings.CutPrefix(whole, strings.TrimSuffix(b.written, "/"))
		if b.written == "" || !isOwn || rest != "" && !strings.ContainsAny(rest[:1], "/?#") {
			return whole, err
		}
		return strings.TrimSuffix(b.base, "/") + rest, err
	}
	if b.base == "" && typed == "" {
		return "", invalid("the case has no page to start on").WithHint("give it or the suite a `url:`, or pass --url")
	}
	if b.base == "" {
		return "", invalid("there is no base address for %q to start from", typed).WithHint("give the suite a `url:`, or pass --url")
	}
	if typed == "" {
		return b.base, nil
	}
	base := b.base[:strings.IndexAny(b.base+"?", "?#")]
	if strings.ContainsAny(typed[:1], "?#") {
		return base + typed, nil
	}
	if last := strings.LastIndex(base, "/"); base != originOf(base) && strings.Contains(base[last+1:], ".") {
		base = base[:last]
	}
	base = strings.TrimSuffix(base, "/")
	if origin := originOf(base); origin != "" && strings.HasPrefix(origin+typed+"/", base+"/") {
		return origin + typed, nil
	}
	return base + "/" + strings.TrimPrefix(typed, "/"), nil
}

// request is a step with its variables, addresses and paths resolved, and its arguments checked.
func (b *binding) request(ctx context.Context, step Step) (request command.Request, err error) {
	if step.Words != nil {
		request, err = b.commandLine(ctx, step)
	} else {
		request, err = b.sentence(step)
	}
	if request.Confined = b.Confined; err == nil && request.Command == pictureCommand && b.UpdateBaselines {
		request = withArgument(request, "update-baselines", true)
	}
	return request, err
}

func (b *binding) commandLine(ctx context.Context, step Step) (request command.Request, err error) {
	words := make([]string, len(step.Words))
	for i, word := range step.Words {
		// A value cannot become a flag.
		if words[i] = b.expand(word); strings.HasPrefix(words[i], "-") && !strings.HasPrefix(word, "-") {
			words[i] = command.NotAFlag + words[i]
		}
		if i > 0 && strings.HasPrefix(words[i], "/") && (step.opens() || words[0] == "tab") {
			if words[i], err = b.address(words[i]); err != nil {
				return request, err
			}
		}
	}
	request, err = b.ParseCommand(ctx, words, b.folder)
	request.JSON = false
	return request, err
}

func (b *binding) sentence(step Step) (request command.Request, err error) {
	if step.picture != nil && !step.picture.hasFile {
		step.Command = "scene"
	}
	declared, args := b.Catalog.Find(step.Command), map[string]any{}
	for _, param := range declared.Params() {
		switch value := step.Args[param.Name].(type) {
		case nil:
		case string:
			args[param.Name], err = b.argument(param, value)
		case []string:
			values := make([]any, len(value))
			for i := 0; i < len(value) && err == nil; i++ {
				values[i], err = b.argument(param, value[i])
			}
			args[param.Name] = values
		default:
			args[param.Name] = value
		}
		if err != nil {
			return request, err
		}
	}
	// The page is below the base's path, as it was when it was opened.
	if pattern, _ := args["pattern"].(string); args["path"] == true && !strings.Contains(pattern, "*") && originOf(b.base) != "" {
		if whole, err := b.address(pattern); err == nil {
			args["pattern"] = strings.TrimPrefix(whole, map[bool]string{false: originOf(b.base)}[isAbsolute(pattern)])
		}
	}
	request = command.Request{Command: step.Command, Options: b.Options}
	request.Options.In, request.Options.Nth = locator.Target(b.expand(string(step.In))), step.Nth
	if request.Args, err = json.Marshal(args); err == nil {
		_, err = declared.Decode(request.Args)
	}
	return request, err
}

func (b *binding) argument(param command.Param, text string) (any, error) {
	if param.Element() == reflect.TypeFor[command.URL]() {
		return b.address(b.expand(text))
	}
	return param.Parse(b.expand(text), b.folder)
}

func withArgument(request command.Request, name string, value any) command.Request {
	args := map[string]any{}
	_ = json.Unmarshal(request.Args, &args) // They have been checked.
	args[name] = value
	request.Args, _ = json.Marshal(args)
	return request
}
