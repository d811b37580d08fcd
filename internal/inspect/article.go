package inspect

import (
	"context"
	"strings"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// Article is the content of a page as Markdown.
type Article struct {
	Title    string `json:"title"`
	URL      string `json:"url"`
	Markdown string `json:"markdown"`
	// Partial is true if a frame did not answer, or if the page is over the limits.
	Partial bool `json:"partial"`
}

const (
	// frameMark stands before a frame's id, on the line where its content belongs.
	frameMark      = "\x03"
	longestArticle = 32 << 20
)

// Article reads the page's main content, or all of one element, with the frames in it.
func (p *Inspector) Article(ctx context.Context, target locator.Target) (article Article, err error) {
	err = p.Examine(ctx, target, func(ctx context.Context, where page.Region) (err error) {
		if article, err = page.Call(ctx, where.Document, jsReadArticle(where.Node.Record)); err != nil {
			return err
		}
		return p.fillFrames(ctx, where, where.Document, &article)
	})
	article.Markdown = strings.TrimSpace(p.Secrets().Hide(article.Markdown))
	return article, err
}

func (p *Inspector) fillFrames(ctx context.Context, where page.Region, document engine.Document,
	article *Article) error {
	var whole strings.Builder
	afterEmptyFrame := false
	for line := range strings.Lines(article.Markdown) {
		lead, id, isFrame := strings.Cut(line, frameMark)
		if !isFrame {
			if !afterEmptyFrame || line != "\n" {
				whole.WriteString(line)
			}
			afterEmptyFrame = false
			continue
		}
		frame := where.Frame(document, strings.TrimSpace(id))
		inner, err := page.CallInner(ctx, p.Page, frame, jsReadFrameArticle())
		if err == nil && inner != nil {
			err = p.fillFrames(ctx, where, frame, inner)
		}
		if err != nil {
			return err
		}
		if inner == nil || whole.Len()+len(inner.Markdown) > longestArticle {
			inner = &Article{Partial: true}
		}
		article.Partial, afterEmptyFrame = article.Partial || inner.Partial, inner.Markdown == ""
		if !afterEmptyFrame {
			// A frame in a list item or a quotation stays inside it.
			indent := strings.Map(func(r rune) rune {
				if r == '>' {
					return r
				}
				return ' '
			}, lead)
			whole.WriteString(lead + strings.ReplaceAll(inner.Markdown, "\n", "\n"+indent) + "\n")
		}
	}
	article.Markdown = strings.TrimSpace(whole.String())
	return nil
}
