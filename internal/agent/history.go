package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reins/reins/internal/agent/model"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/command"
)

const (
	// largestHistory is the bytes that a conversation may grow by. A small context lowers it, down to smallestHistory.
	largestHistory  = 96 << 10
	smallestHistory = 6 << 10
	// longestResult limits the result of a call that asks for a larger budget.
	longestResult = 48 << 10
	// imageBytes is the size that an image counts for in the history.
	imageBytes = 16 << 10
)

// history is the conversation. Its messages are never edited, since that would invalidate the model's thinking and
// the server's cache. When it grows too long, a new one begins with a summary of the old.
type history struct {
	prompt      string
	messages    []model.Message
	size, limit int
	// log has the model's remarks, and a line for each call.
	log []string
	// newest holds the latest replies in full, and images holds the images of the very last one.
	newest []string
	images []model.Image
}

func newHistory(prompt string) history {
	return history{prompt: prompt, messages: []model.Message{{Text: prompt}}, limit: largestHistory}
}

func (h *history) add(reply *model.Reply, results []model.Result) {
	h.remark(reply)
	h.images = nil
	for i, result := range results {
		call := display.Shorten(fmt.Sprintf("%s %s", reply.Calls[i].Name, reply.Calls[i].Input), 300)
		h.log, h.newest = append(h.log, call+" gave: "+summaryLine(result)), append(h.newest, call+" gave:\n"+result.Text)
		h.images = append(h.images, result.Images...)
		h.size += len(reply.Calls[i].Input) + len(result.Text) + len(result.Images)*imageBytes
	}
	h.newest = tail(h.newest, h.limit/4)
	if h.messages = append(h.messages, model.Message{Reply: reply}, model.Message{Results: results}); h.size > h.limit {
		h.restart()
	}
}

func (h *history) correct(reply *model.Reply, correction string) {
	h.remark(reply)
	h.log = append(h.log, correction)
	h.messages = append(h.messages, model.Message{Reply: reply}, model.Message{Text: correction})
}

func (h *history) remark(reply *model.Reply) {
	if h.size += len(reply.Text); reply.Text != "" {
		h.log = append(h.log, "You wrote: "+display.Shorten(reply.Text, h.limit/4))
	}
}

// shrink makes room in a full context, and reports whether it could.
func (h *history) shrink() bool {
	if h.limit = min(h.limit, h.size) / 2; h.limit < smallestHistory/2 {
		return false
	}
	h.restart()
	return true
}

func (h *history) restart() {
	const mostImages = 2
	h.log, h.newest, h.images =
		tail(h.log, h.limit/3), tail(h.newest, h.limit/4), h.images[max(len(h.images)-mostImages, 0):]
	for i, text := range h.newest {
		h.newest[i] = clip(text, h.limit/2)
	}
	// The summary may repeat a page's text, so all of it is marked as page content.
	account := command.NewBoundary(command.ManyOrigins).
		Wrap(strings.Join(slices.Concat(h.log, []string{"\nThe latest replies in full:"}, h.newest), "\n"))
	h.messages = []model.Message{{Text: h.prompt + "\n\n" + resumption + "\n" + account, Images: h.images}}
	h.size = len(account) + len(h.images)*imageBytes
}

// clip shortens a reply but keeps its end, which holds the closing boundary marker.
func clip(text string, limit int) string {
	const ending = 300
	if len(text) <= limit {
		return text
	}
	return display.Shorten(text, limit-2*ending) + "\n(The middle is left out. Ask for less at once.)\n" +
		strings.ToValidUTF8(text[len(text)-ending:], "")
}

// tail keeps the last texts that fit, and always the very last.
func tail(texts []string, limit int) []string {
	from := len(texts)
	for ; from > 0; from-- {
		if limit -= len(texts[from-1]); limit < 0 && from < len(texts) {
			break
		}
	}
	return slices.Clone(texts[from:])
}
