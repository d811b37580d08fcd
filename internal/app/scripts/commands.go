package scripts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/session/host"
)

type nameArgs struct {
	Name string `json:"name" arg:"required" help:"the script"`
}

type writeArgs struct {
	Name        string   `json:"name" arg:"required" help:"the script"`
	Steps       []string `json:"steps" arg:"optional" stdin:"true" help:"command lines, quoted as in a shell, with ${name} for a parameter"`
	Description *string  `json:"description" help:"what it is for"`
	Default     []string `json:"default" help:"a parameter's default, as name=value; a bare name has none"`
}

type editArgs struct {
	writeArgs
	revisionArgs
}

type revisionArgs struct {
	Revision *int `json:"revision" help:"refuse if the script is no longer at this revision, which --json gives"`
}

type runArgs struct {
	Name   string   `json:"name" arg:"required" help:"the script"`
	Values []string `json:"values" arg:"optional" help:"its parameters, each as name=value"`
	revisionArgs
}

type runsArgs struct {
	Name string `json:"name" arg:"required" help:"the script"`
	ID   int    `json:"id" arg:"optional" help:"one run, with what each step printed"`
}

func spec(verb, summary string, effect command.Effect, examples ...string) command.Spec {
	for i := range examples {
		examples[i] = "script " + verb + examples[i]
	}
	return command.Spec{
		Name:     "script " + verb,
		Family:   command.Scripts,
		Runs:     command.OnHost,
		Summary:  summary,
		Effect:   effect,
		Examples: examples,
	}
}

var _ = []*command.Command{
	command.Define(spec("create", "Store a named list of commands with parameters", command.Storage,
		` search 'open localhost:8080' 'fill label=Search ${term} --submit' --default term=green`),
		func(ctx context.Context, h *host.Host, args writeArgs) (Script, error) {
			return write(ctx, h, editArgs{writeArgs: args}, true)
		}),
	command.Define(
		spec("edit", "Replace a script's steps, description or defaults", command.Storage, ` search --default term=black`),
		func(ctx context.Context, h *host.Host, args editArgs) (Script, error) {
			return write(ctx, h, args, false)
		},
	),
	command.Define(spec("list", "List the scripts", command.Read, ``), list),
	command.Define(spec("get", "Print a script", command.Read, ` search`), get),
	command.Define(spec("delete", "Delete a script and its runs", command.Storage, ` search`), remove),
	command.Define(
		spec("run", "Run a script in the session, and stop at the first failure", command.Input, ` search term=oolong`),
		func(ctx context.Context, h *host.Host, args runArgs) (Run, error) { return run(ctx, h, args, false) }),
	command.Define(
		spec("trial", "Run a script in a throwaway session; what it does to a site is real", command.Input,
			` search term=oolong`),
		func(ctx context.Context, h *host.Host, args runArgs) (Run, error) { return run(ctx, h, args, true) },
	),
	command.Define(spec("runs", "Print a script's latest runs", command.Read, ` search`, ` search 3`), runs),
}

// keyOf is the name of the caller's key, or empty for the user.
func keyOf(h *host.Host) string {
	if h.Remote == nil {
		return ""
	}
	return h.Remote.Key
}

func write(ctx context.Context, h *host.Host, args editArgs, isNew bool) (script Script, err error) {
	folder, err := openStore()
	if err != nil {
		return script, err
	}
	err = folder.change(ctx, args.Name, func(stored *record, readErr error) (bool, error) {
		switch {
		case isNew && !fault.Is(readErr, fault.NotFound):
			return false, fault.New(fault.Usage, "there is a script %s already", args.Name).WithHint("`script edit` changes it")
		case isNew && len(folder.names()) >= mostScripts:
			return false, fault.New(fault.TooLarge, "there may be at most %d scripts", mostScripts).WithHint("delete some")
		case isNew:
			stored.Name, stored.Owner, stored.Runs = args.Name, keyOf(h), []Run{}
		default:
			if err := cmp.Or(readErr, admit(h, stored.Script), stored.requireRevision(args.Revision)); err != nil {
				return false, err
			}
		}
		if stored.Revision++; args.Steps != nil {
			stored.setSource(args.Steps)
		}
		if args.Description != nil {
			stored.Description = *args.Description
		}
		err := stored.revise(args.Default)
		if err == nil && args.Steps != nil {
			err = stored.vet(h.Caller)
		}
		script = stored.Script
		return true, err
	})
	return script, err
}

// maySee reports whether the caller may see what an owner has. The owner is a key's name, or "" for the local user.
func maySee(h *host.Host, owner string) bool {
	return keyOf(h) == "" || strings.EqualFold(owner, keyOf(h)) || h.Grants.Has(keys.AllScripts)
}

func admit(h *host.Host, script Script) error {
	if !maySee(h, script.Owner) {
		return keys.NotGranted("the scripts of others", keys.AllScripts)
	}
	return nil
}

func read(h *host.Host, name string) (record, error) {
	folder, err := openStore()
	if err != nil {
		return record{}, err
	}
	stored, err := folder.read(name)
	// The names of other people's scripts are not suggested.
	if fault.Is(err, fault.NotFound) && maySee(h, "") && fault.Nearest(name, folder.names()) != "" {
		err = fault.From(err).Suggesting(name, folder.names())
	}
	if err = cmp.Or(err, admit(h, stored.Script)); err != nil {
		return record{}, err
	}
	return stored, nil
}

func get(_ context.Context, h *host.Host, args nameArgs) (Script, error) {
	stored, err := read(h, args.Name)
	return stored.Script, err
}

func list(_ context.Context, h *host.Host, _ command.NoArgs) (scriptList, error) {
	found := scriptList{Scripts: []Script{}}
	folder, err := openStore()
	for _, name := range folder.names() {
		if stored, err := folder.read(name); err != nil && maySee(h, "") {
			found.notice = err.Error()
		} else if err == nil && maySee(h, stored.Owner) {
			found.Scripts = append(found.Scripts, stored.Script)
		}
	}
	return found, err
}

func remove(ctx context.Context, h *host.Host, args nameArgs) (deleted, error) {
	folder, err := openStore()
	if err != nil {
		return deleted{}, err
	}
	return deleted{args.Name}, folder.change(ctx, args.Name, func(stored *record, readErr error) (bool, error) {
		if fault.Is(readErr, fault.NotFound) {
			return false, readErr
		}
		return false, admit(h, stored.Script)
	})
}

func runs(_ context.Context, h *host.Host, args runsArgs) (runList, error) {
	stored, err := read(h, args.Name)
	found := runList{[]Run{}}
	for _, run := range slices.Backward(stored.Runs) {
		if args.ID == 0 {
			run.Steps, run.Values, run.Page = nil, nil, ""
		}
		if (args.ID == 0 || args.ID == run.ID) && maySee(h, run.By) {
			found.Runs = append(found.Runs, run)
		}
	}
	if err == nil && args.ID != 0 && len(found.Runs) == 0 {
		err = fault.New(fault.NotFound, "%s has no run %d", args.Name, args.ID).WithHint("the latest %d are kept", keptRuns)
	}
	return found, err
}
