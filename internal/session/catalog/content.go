package catalog

import (
	"context"
	"fmt"
	"strings"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect"
	"github.com/reins/reins/internal/inspect/prose"
	"github.com/reins/reins/internal/page/locator"
)

// Paging says which part of a long answer a reply holds.
type Paging struct {
	Page  int `json:"page"`
	Pages int `json:"pages"`
	// Caveats name what may be missing from all pages.
	Caveats []string `json:"caveats,omitempty"`
}

// pageNumber counts from 1.
type pageNumber int

func (n pageNumber) Validate() error {
	if n < 1 {
		return fault.New(fault.Usage, "--page counts from 1")
	}
	return nil
}

func pagingOf(wanted pageNumber, pages int) (Paging, error) {
	if int(wanted) > pages {
		return Paging{}, fault.New(fault.NotFound, "there is no page %d, since the last is %d", wanted, pages).
			WithHint("pages are cut by --budget")
	}
	return Paging{Page: max(int(wanted), 1), Pages: pages}, nil
}

// Notice says how to go on.
func (p Paging) Notice() string {
	notes := p.Caveats
	if p.Page < p.Pages {
		notes = append(
			[]string{fmt.Sprintf("page %d of %d; --page %d goes on, and --all prints everything", p.Page, p.Pages, p.Page+1)},
			notes...)
	}
	return strings.Join(notes, "; ")
}

// Reading is a page of Markdown.
type Reading struct {
	Title    string `json:"title"`
	URL      string `json:"url"`
	Markdown string `json:"markdown"`
	Paging
}

// Text is the Markdown and nothing else.
func (r Reading) Text() string { return r.Markdown }

type readArgs struct {
	URL      command.URL    `json:"url" arg:"optional" help:"load this page first"`
	Selector locator.Target `json:"selector" short:"s" help:"read all of this element, in place of the main content"`
	Page     pageNumber     `json:"page" help:"which page of a long text, counting from 1"`
	Outline  bool           `json:"outline" help:"only the headings, each with its page"`
	Filter   string         `json:"filter" public:"true" help:"only the sections that hold this text"`
	All      bool           `json:"all" help:"print everything, however long"`

	signInArgs
}

func (a readArgs) pages(markdown string, budget int) ([]string, error) {
	if markdown == "" {
		return nil, fault.New(fault.NotFound, "there is no visible text to read").
			WithHint("`snapshot` shows the controls, and `wait --text TEXT` waits for a slow page")
	}
	if a.Filter != "" {
		if markdown = prose.Sections(markdown, a.Filter); markdown == "" {
			return nil, fault.New(fault.NotFound, "no section holds %s", display.Quote(display.Shorten(a.Filter, 100))).
				WithHint("try a shorter text, or see --outline")
		}
	}
	pages := prose.Pages(markdown, budget)
	if !a.Outline {
		return pages, nil
	}
	var outline []string
	for i, each := range pages {
		for _, heading := range prose.Headings(each) {
			if len(pages) > 1 {
				heading += fmt.Sprintf(" (page %d)", i+1)
			}
			outline = append(outline, heading)
		}
	}
	if len(outline) == 0 {
		return nil, fault.New(fault.NotFound, "the text has no headings").WithHint("leave out --outline")
	}
	return prose.Pages(strings.Join(outline, "\n"), budget), nil
}

var _ = command.Define(command.Spec{
	Name:    "read",
	Family:  command.Looking,
	Traits:  command.Common,
	Summary: "Print the page's main content as Markdown",
	Details: "Menus, footers and hidden text are left out, and frames are read in their places. A text over the budget " +
		"comes in pages.",
	Effect: command.Read,
	Examples: []string{
		`read`, `read https://example.com/guide --outline`, `read --page 2`, `read --filter install`,
		`read --selector '#comments'`,
	},
}, func(ctx context.Context, env command.Env, args readArgs) (Reading, error) {
	problems, err := arriveAt(ctx, env, args.URL, args.signInArgs)
	if err != nil {
		return Reading{}, err
	}
	article, err := inspect.On(env.Page).Article(ctx, args.Selector)
	if err != nil {
		return Reading{}, err
	}
	pages, err := args.pages(display.Printable(article.Markdown), budgetOf(env, args.All))
	if err != nil {
		return Reading{}, err
	}
	paging, err := pagingOf(args.Page, len(pages))
	if err != nil {
		return Reading{}, err
	}
	if paging.Caveats = problems; article.Partial {
		paging.Caveats = append(paging.Caveats,
			"some text is missing: a frame did not answer, or the page is over the limits")
	}
	return Reading{article.Title, article.URL, pages[paging.Page-1], paging}, nil
})
