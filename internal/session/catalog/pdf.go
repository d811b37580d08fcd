package catalog

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/inspect"
)

type pdfArgs struct {
	Path      command.WritePath `json:"path" arg:"required" help:"a .pdf file"`
	Paper     string            `json:"paper" choices:"letter,legal,a4,a3" help:"the size, unless the page's CSS gives one; letter by default"`
	Landscape bool              `json:"landscape" help:"turn the paper"`
}

func (a pdfArgs) Validate() error {
	if !strings.EqualFold(filepath.Ext(string(a.Path)), ".pdf") {
		return fault.New(fault.Usage, "%s does not end in .pdf", a.Path)
	}
	return nil
}

func (a pdfArgs) paper() engine.Paper {
	paper := engine.Paper{Width: 8.5, Height: 11, Landscape: a.Landscape}
	switch a.Paper {
	case "legal":
		paper.Height = 14
	case "a4":
		paper.Width, paper.Height = 8.27, 11.69
	case "a3":
		paper.Width, paper.Height = 11.69, 16.54
	}
	return paper
}

var _ = command.Define(command.Spec{
	Name:     "pdf",
	Family:   command.Looking,
	Needs:    engine.Layout,
	Summary:  "Print the page to a PDF, with its backgrounds, and print the path",
	Effect:   command.Read,
	Examples: []string{`pdf invoice.pdf`, `pdf report.pdf --paper a4 --landscape`},
}, func(ctx context.Context, env command.Env, args pdfArgs) (Saved, error) {
	printed, err := inspect.On(env.Page).PDF(ctx, args.paper())
	if err != nil {
		return Saved{}, err
	}
	return Saved{
		Path:    string(args.Path),
		Caveats: printed.Caveats,
	}, files.Write(string(args.Path), printed.Data, files.Ordinary)
})
