package server

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/qa/review"
	"github.com/reins/reins/internal/session/host"
)

type reviewing struct {
	Listen string `json:"listen"`
	URL    string `json:"url"`
	notice string
}

func (r reviewing) Text() string {
	return fmt.Sprintf("serving on %s; Ctrl-C stops it\nreview  %s", r.Listen, r.URL)
}

func (r reviewing) Notice() string { return r.notice }

type reviewArgs struct {
	Listen string `json:"listen" value:"ADDRESS" help:"a loopback address to listen on; by default 127.0.0.1:7346, or else a free port"`
	NoOpen bool   `json:"no-open" help:"only print the page's address"`
}

var _ = command.Define(command.Spec{
	Name: "visual review", Family: command.Review, Runs: command.AtTerminal,
	Summary:  "Serve the review page, and open it in your browser",
	Details:  "At a terminal it signs you in for as long as it runs. Elsewhere the page asks for a reviewer's key.",
	Examples: []string{`visual review`, `visual review --no-open`},
}, func(ctx context.Context, h *host.Host, args reviewArgs) (command.Result, error) {
	s, err := serveArgs{Listen: cmp.Or(args.Listen, review.UsualServer), LinkLife: "15m"}.listen(h)
	if err != nil && args.Listen == "" {
		s, err = serveArgs{Listen: "127.0.0.1:0", LinkLife: "15m"}.listen(h)
	}
	if err != nil {
		return nil, err
	}
	ready := reviewing{Listen: s.Address(), URL: s.PublicURL + baseline.ReviewPage}
	if !h.HasTerminal() {
		ready.notice = "this is no terminal, so nobody is signed in; a person makes their key with `reins key create NAME " +
			"--reviewer`"
	} else {
		key, forget, err := signInOnce(ctx, s)
		if err != nil {
			return nil, err
		}
		defer forget()
		// Not on standard output, which may be a pipe to an agent while a person is at the keyboard.
		fmt.Fprintf(h.Err, "yours alone, with your sign-in: %s#key=%s\n", ready.URL, key)
		if !args.NoOpen {
			openInBrowser(ctx, ready.URL+"#key="+key)
		}
	}
	if err := h.Print(h.Respond(ready)); err != nil {
		return nil, err
	}
	return nil, s.Serve(ctx)
})

// signInOnce gives the server a temporary key store with one reviewer. The key so works on no other server, and
// ends with this one. The user's own reviewers can still sign in.
func signInOnce(ctx context.Context, listener *Server) (key string, forget func(), err error) {
	folder, err := os.MkdirTemp("", "reins-review-")
	if err != nil {
		return "", nil, err
	}
	listener.Keys = keys.Store{Path: filepath.Join(folder, "keys.json"), Reviewers: new(listener.Keys)}
	if key, err = listener.Keys.Create(ctx, keys.Key{Name: review.UserName(), Reviewer: true}); err != nil {
		key, err = listener.Keys.Create(ctx, keys.Key{Name: "reviewer", Reviewer: true})
	}
	return key, func() { _ = os.RemoveAll(folder) }, err
}

// openInBrowser may fail, as over SSH. The address has been printed.
func openInBrowser(ctx context.Context, address string) {
	usual := cmp.Or(map[string]string{"darwin": "open", "windows": "rundll32 url.dll,FileProtocolHandler"}[runtime.GOOS],
		"xdg-open")
	words := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("BROWSER")), usual))
	// The person's browser must outlive this command.
	opener := exec.CommandContext(context.WithoutCancel(ctx), words[0], append(words[1:], address)...)
	if opener.Start() == nil {
		go func() { _ = opener.Wait() }()
	}
}
