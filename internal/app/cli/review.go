package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/app/server"
	"github.com/reins/reins/internal/artifact/baseline"
	"github.com/reins/reins/internal/guard/keys"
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

func (a *app) visualReview() *cobra.Command {
	cmd := &cobra.Command{
		Use: "review", Short: "Serve the review page, and open it in your browser", Args: cobra.NoArgs,
		Long:    "At a terminal it signs you in for as long as it runs. Elsewhere the page asks for a reviewer's key.",
		Example: examples([]string{`visual review`, `visual review --no-open`}),
	}
	listen := cmd.Flags().String("listen", "", "a loopback address to listen on; by default "+usualAddress+", or else a free port")
	nameValue(cmd.Flags(), "listen", "ADDRESS")
	noOpen := cmd.Flags().Bool("no-open", false, "only print the page's address")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		listener, err := a.newServer(serveFlags{Config: server.Config{Listen: cmp.Or(*listen, usualAddress)}, linkLife: defaultLinkLife})
		if err != nil && *listen == "" {
			listener, err = a.newServer(serveFlags{Config: server.Config{Listen: "127.0.0.1:0"}, linkLife: defaultLinkLife})
		}
		if err != nil {
			return err
		}
		ready := reviewing{Listen: listener.Address(), URL: listener.PublicURL + baseline.ReviewPage}
		if a.requireTerminal("visual review") != nil {
			ready.notice = "this is no terminal, so nobody is signed in; a person makes their key with `reins key create NAME --reviewer`"
		} else {
			key, forget, err := signInOnce(cmd.Context(), listener)
			if err != nil {
				return err
			}
			defer forget()
			// Not on standard output, which may be a pipe to an agent while a person is at the keyboard.
			fmt.Fprintf(a.Err, "yours alone, with your sign-in: %s#key=%s\n", ready.URL, key)
			if !*noOpen {
				openInBrowser(cmd.Context(), ready.URL+"#key="+key)
			}
		}
		if err := a.printResult(ready, nil); err != nil {
			return err
		}
		return listener.Serve(cmd.Context())
	}
	return cmd
}

// signInOnce gives the server a store of its own with one reviewer, so that the key works on no other and ends with it.
func signInOnce(ctx context.Context, listener *server.Server) (key string, forget func(), err error) {
	folder, err := os.MkdirTemp("", "reins-review-")
	if err != nil {
		return "", nil, err
	}
	listener.Keys = keys.Store{Path: filepath.Join(folder, "keys.json")}
	if key, err = listener.Keys.Create(ctx, keys.Key{Name: userName(), Reviewer: true}); err != nil {
		key, err = listener.Keys.Create(ctx, keys.Key{Name: "reviewer", Reviewer: true})
	}
	return key, func() { _ = os.RemoveAll(folder) }, err
}

// openInBrowser may fail, as over SSH. The address has been printed.
func openInBrowser(ctx context.Context, address string) {
	usual := cmp.Or(map[string]string{"darwin": "open", "windows": "rundll32 url.dll,FileProtocolHandler"}[runtime.GOOS], "xdg-open")
	words := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("BROWSER")), usual))
	// The person's browser must outlive this command.
	opener := exec.CommandContext(context.WithoutCancel(ctx), words[0], append(words[1:], address)...)
	if opener.Start() == nil {
		go func() { _ = opener.Wait() }()
	}
}
