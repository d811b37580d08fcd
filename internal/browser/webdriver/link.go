package webdriver

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

//go:embed link.js
var linkSource string

//go:embed problems.js
var problemsSource string

const linkOfDocument = "document[Symbol.for('reins')]"

// unhooked wraps code so that it uses the original timers. The hook would take its timers for the page's own.
func unhooked(code string) string {
	return "(function (setTimeout, requestAnimationFrame) {" + code + "\n})(...link.timers);"
}

// installer names the window globalThis, which under geckodriver is a sandbox that lasts for one script.
func (b *Browser) installer() string {
	modules := strings.ReplaceAll(linkSource+problemsSource, "\nexport ", "\n")
	return "if (" + linkOfDocument + ") return;\nconst globalThis = window;\n" + modules +
		"const link = " + linkOfDocument +
		" = makeLink(); watchProblems(link.tell);\n" +
		engine.ToJSON() + "link.toJSON = toJSON;\n" +
		unhooked(b.setup.Script) + b.setup.Hook + "\n;link.hooked();"
}

// job is work for one document. It starts once, however often it is polled, so that polls can be brief and can be
// repeated after a dialog. The zero value only fetches the document's state.
type job struct {
	document string
	serial   int64
	// body is that of an async function, which sees link and args.
	body string
	args any
}

// documentState is the state that a document sends with each answer.
type documentState struct {
	URL       string `json:"-"`
	ID        string `json:"id"`
	Title     string `json:"title"`
	Routes    int    `json:"routes"`
	Entries   int    `json:"entries"`
	Parsing   bool   `json:"parsing"`
	Leaving   bool   `json:"leaving"`
	Reloading bool   `json:"reloading"`
	FocusedAt int64  `json:"focusedAt"`
	// Failure is the text of what may be the browser's error page.
	Failure string       `json:"failure"`
	Frames  []frameEntry `json:"frames"`
	// Loading has the addresses of the script and link elements that have not loaded yet.
	Loading []string        `json:"loading"`
	Events  []recordedEvent `json:"events"`
	// Outcome is nil while the job runs.
	Outcome *outcome `json:"outcome"`
}

type outcome struct {
	Value  json.RawMessage `json:"value"`
	Thrown *string         `json:"thrown"`
}

// The address is added outside the link, where the page cannot forge it.
const asking = `const link = ` + linkOfDocument + `, [id, serial, heard, topFocusedAt, encoded] = arguments;
if (!link) return '';
const globalThis = link.adopt(Object.prototype);
return (async () => {
const answer = await link.answer(id, serial, heard, topFocusedAt, async (args = JSON.parse(encoded)) => {%s
});
return location.href + '\n' + answer;
})();`

// visit polls the document that is now in a frame, or the top one if frame is nil. It installs the page
// script if that is missing.
func (u turn) visit(t *tab, frame *document, work job) (heard documentState, err error) {
	encoded, err := json.Marshal(work.args)
	if err != nil {
		return heard, err
	}
	isTop, enter := frame == nil || frame.parent == nil, func(t *tab) error { return u.enter(t, frame) }
	if isTop {
		frame, enter = t.top, u.enterTop
	}
	var last mark
	if frame != nil {
		last = frame.lastEvent
	}
	err = u.inPage(t, func() error {
		if err := enter(t); err != nil {
			return err
		}
		for range 3 {
			var answer *string
			if err := u.execute(
				&answer, fmt.Sprintf(asking, work.body), work.document, work.serial, last, u.topFocusedAt(t), string(encoded),
			); err != nil {
				return err
			}
			if answer == nil {
				return errInterrupted
			}
			if url, text, linked := strings.Cut(*answer, "\n"); linked {
				heard.URL = url
				return cdp.Decode([]byte(text), &heard)
			}
			if err := u.execute(nil, u.installer()); err != nil {
				return err
			}
		}
		return engine.ErrDocumentGone
	})
	if err != nil {
		return heard, err
	}
	if isTop {
		err = u.follow(t, heard)
		frame = t.top
	}
	if err == nil {
		t.mu.Lock()
		frame.focusedAt = heard.FocusedAt
		t.mu.Unlock()
		u.announce(frame, heard)
	}
	return heard, err
}
