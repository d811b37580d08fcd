package catalog

import (
	"cmp"
	"context"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/browser/state"
	"github.com/reins/reins/internal/command"
)

type cookiesImportArgs struct {
	File command.ReadPath `json:"file" arg:"optional" help:"the file"`
	Text string           `json:"text" stdin:"true" help:"the same, as text"`
	URL  command.URL      `json:"url" help:"the site of cookies that name none; by default the current page's"`
}

func (a cookiesImportArgs) Validate() error {
	if (a.File == "") == (a.Text == "") {
		return fault.New(fault.Usage, "give the cookies in one FILE, or with --stdin")
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name:    "cookies import",
	Family:  command.SignIns,
	Traits:  command.Everywhere,
	Summary: "Add cookies from cookies.txt, JSON, or a cURL or PowerShell command",
	Details: "The form is told by the content. \"Copy as cURL\" of a signed-in request, from any browser's DevTools, " +
		"gives its cookies to that request's host.",
	Effect:   command.Storage,
	Examples: []string{`cookies import cookies.txt`, `cookies import --stdin`},
}, func(ctx context.Context, env command.Env, args cookiesImportArgs) (Carried, error) {
	name, text := cmp.Or(string(args.File), "the text"), args.Text
	var err error
	if args.File != "" {
		if text, err = files.ReadFile(name, state.Largest); err != nil {
			return Carried{}, err
		}
	}
	read, err := state.ParseCookies(name, text, cmp.Or(string(args.URL), env.Page.LastURL()))
	if err != nil {
		return Carried{}, err
	}
	result := carried("imported", engine.Storage{Cookies: read}, "from "+display.Printable(name), env)
	if result.Path = string(args.File); result.Cookies == 0 {
		return result, fault.New(fault.Invalid, "every cookie in %s has expired", name).
			WithHint("sign in again, and export them anew")
	}
	refused, err := env.Page.SetCookies(ctx, read)
	return result.refusing(refused), err
})
