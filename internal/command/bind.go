package command

import (
	"encoding/json"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/guard/policy"
	"github.com/reins/reins/internal/page"
)

// Caller is who gives a command. It decides what an invocation's words mean, and what they may reach.
type Caller struct {
	// Options are the defaults, which an invocation may change.
	Options page.Options
	// Folder is where relative paths start. A caller without one is remote, and may name no file.
	Folder string
	// Shell is true for a caller who has a shell. Such a caller is not confined, and gets no boundary markers.
	Shell bool
	// Stored is true while it runs a stored script, which a tool may have written. Shell-only arguments are then refused.
	Stored bool
	// Groups, unless nil, are the only groups of tools that the caller may use. HowToGet explains a refusal.
	Groups   []string
	HowToGet func(group string) string
	// Grants are those of a remote caller's key.
	Grants keys.Grants

	// Stdin and Getenv, if set, give the arguments that come from there.
	Stdin  io.Reader
	Getenv func(string) string
	// Address, if set, completes an address before it is resolved, as a suite does from its base.
	Address func(typed string) (string, error)
}

// IsRemote reports whether the caller is on another machine.
func (c Caller) IsRemote() bool { return c.Folder == "" }

// Chose reports whether the caller has a group of tools.
func (c Caller) Chose(group string) bool { return c.Groups == nil || slices.Contains(c.Groups, group) }

// Offers reports whether the caller has a command's group. One that is Apart comes with its family's too.
func (c Caller) Offers(named *Command) bool {
	return c.Chose(named.Group()) || named.Is(Apart) && c.Chose(named.Family.Group)
}

// CanUse reports whether a command is of any use to the caller: a remote one can name no file.
func (c Caller) CanUse(named *Command) bool {
	return (!c.IsRemote() || !named.Is(NeedsFiles)) &&
		!slices.ContainsFunc(named.Params(), func(param Param) bool { return param.Required && !c.CanGive(param) })
}

// CanGive reports whether the caller may give an argument.
func (c Caller) CanGive(param Param) bool {
	return len(param.Variables) == 0 && (c.Shell && !c.Stored || !param.ShellOnly) && (!c.IsRemote() || !param.IsPath()) &&
		(param.Group == "" || c.Chose(param.Group))
}

// Confinement is the folders and logins that the caller is kept to. It is nil for a shell.
func (c Caller) Confinement() *Confinement {
	switch {
	case c.Shell:
		return nil
	case c.IsRemote():
		return &Confinement{Folders: policy.Folders{Source: "the server"}, Grants: new(append(keys.Grants{}, c.Grants...))}
	}
	return &Confinement{Folders: policy.Folders{Source: "the default policy", Write: []string{c.Folder}}, Default: true}
}

// Bind turns an invocation into a request: it reads the caller's environment, and makes addresses and paths absolute.
// It does not check the values, since that would tell a confined caller which files exist; see Request.Check.
func (c Caller) Bind(invocation Invocation) (Request, error) {
	named := invocation.Declared()
	request := Request{Command: named.Name, Options: c.Options, Bounded: !c.Shell, Confined: c.Confinement()}
	request.Options.Folder = c.Folder
	if err := c.admit(named); err != nil {
		return request, err
	}
	args, known := map[string]any{}, []string{}
	for _, param := range named.Params() {
		words, err := c.wordsFor(param, invocation)
		if err == nil && len(words) > 0 {
			args[param.Name], err = c.parse(param, words)
		}
		if err != nil {
			return request, err
		}
		if c.CanGive(param) {
			known = append(known, param.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(invocation.Args)) {
		switch {
		case slices.Contains(known, name), name == "stdin" && c.Stdin != nil:
		case slices.ContainsFunc(named.Options(), isNamed(name)):
			if err := c.setOption(&request.Options, name, invocation.Text(name)); err != nil {
				return request, err
			}
		default:
			return request, fault.New(fault.Usage, "%s has no argument %.60q", named.Slug(), name).
				Suggesting(name, append(known, "timeout"))
		}
	}
	var err error
	request.Args, err = json.Marshal(args)
	return request, err
}

// BindAndCheck also refuses bad values, before any browser starts.
func (c Caller) BindAndCheck(invocation Invocation) (Request, error) {
	request, err := c.Bind(invocation)
	if err == nil {
		err = request.Check()
	}
	return request, err
}

func (c Caller) admit(named *Command) error {
	switch group := named.Group(); {
	case !c.Offers(named):
		hint := "ask the person to add " + group + " to --groups"
		if c.HowToGet != nil {
			hint = c.HowToGet(group)
		}
		return fault.New(fault.Denied, "%s is in the group %q, which was not chosen", named.Slug(), group).
			WithHint("%s", hint)
	case !c.CanUse(named):
		return fault.New(fault.Denied, "%s works with files, which a remote caller cannot touch", named.Slug()).
			WithHint("run it in a shell on the server")
	}
	return nil
}

// wordsFor returns what was given for an argument, or else what takes its place.
func (c Caller) wordsFor(param Param, invocation Invocation) ([]string, error) {
	switch given := invocation.Args[param.Name]; {
	case len(param.Variables) > 0:
		for _, name := range param.Variables {
			if c.Getenv != nil && c.Getenv(name) != "" {
				return []string{c.Getenv(name)}, nil
			}
		}
	case param.Stdin && invocation.Switch("stdin") && c.Stdin != nil:
		text, err := files.ReadText(c.Stdin, "standard input", MaxInput)
		// The line end that echo adds is no part of a value of one line.
		if strings.Count(text, "\n") == 1 {
			text = strings.TrimSuffix(text, "\n")
		}
		return []string{text}, err
	case len(given) > 0 && param.Group != "" && !c.Chose(param.Group):
		return nil, fault.New(fault.Denied, "%s needs the group %q, which was not chosen", param.Name, param.Group).
			WithHint("leave it out")
	case len(given) > 0 && param.ShellOnly && !c.CanGive(param):
		return nil, fault.New(fault.Denied, "%s is for a command line alone", param.Name).
			WithHint("leave it out, or ask a person to run the command")
	case len(given) > 0 && !c.CanGive(param):
		return nil, fault.New(fault.Denied, "a remote caller cannot name a file, as %s does", param.Name).
			WithHint("leave it out")
	case len(given) > 0:
		return given, nil
	case param.Default != "":
		return []string{param.Default}, nil
	case param.nearest != "" && !c.IsRemote() && !invocation.Switch(param.unless):
		return c.nearestFile(c.Folder, param.nearest), nil
	}
	return nil, nil
}

// nearestFile looks in a folder and, for a shell, in those above it.
func (c Caller) nearestFile(folder, name string) []string {
	if path := filepath.Join(folder, filepath.FromSlash(name)); exists(path) {
		return []string{path}
	} else if !c.Shell || filepath.Dir(folder) == folder {
		return nil
	}
	return c.nearestFile(filepath.Dir(folder), name)
}

func (c Caller) parse(param Param, words []string) (_ any, err error) {
	if len(words) > 1 && !param.Repeats() {
		return nil, fault.New(fault.Usage, "%s is given twice, and takes one value", param.Label()).WithHint("keep one")
	}
	values := make([]any, len(words))
	for i, word := range words {
		if param.IsURL() && c.Address != nil {
			if word, err = c.Address(word); err != nil {
				return nil, err
			}
		}
		if values[i], err = param.parse(word, c.Folder); err != nil {
			return nil, err
		}
	}
	if param.Repeats() {
		return values, nil
	}
	return values[0], nil
}
