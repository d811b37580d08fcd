package cli

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/app/live"
	"github.com/reins/reins/internal/app/server"
	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/qa/visual"
	"github.com/reins/reins/internal/session"
)

type listening struct {
	Listen string `json:"listen"`
	URL    string `json:"url"`
	notice string
}

func (l listening) Text() string {
	return fmt.Sprintf("serving on %s; Ctrl-C stops it\ncommands  %[2]s/\nMCP       %[2]s/mcp\nweb page  %[2]s/ui/", l.Listen, l.URL)
}

func (l listening) Notice() string { return l.notice }

type serveFlags struct {
	server.Config
	certificate, key, linkLife string
}

const (
	defaultLinkLife = "15m"
	usualAddress    = "127.0.0.1:7346"
)

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "serve", Short: "Offer the commands over HTTP and MCP to callers who hold a key", Args: cobra.NoArgs,
		Long:    "Its sessions get its own settings and guards, which no caller can change.",
		Example: examples([]string{`serve`, `serve --listen 0.0.0.0:7346 --behind-proxy --public-url https://reins.example.com`}),
	}
	var given serveFlags
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&given.Listen, "listen", usualAddress, "the address to listen on; port 0 takes a free one")
	flags.StringVar(&given.PublicURL, "public-url", "", "the address by which callers reach it, for links")
	flags.StringVar(&given.certificate, "tls-cert", "", "a certificate chain in PEM")
	flags.StringVar(&given.key, "tls-key", "", "its private key")
	flags.BoolVar(&given.BehindProxy, "behind-proxy", false, "a proxy in front provides TLS")
	flags.StringVar(&given.linkLife, "link-life", defaultLinkLife, "how long the link to a picture works")
	for flag, value := range map[string]string{"listen": "ADDRESS", "public-url": "URL", "tls-cert": "FILE", "tls-key": "FILE", "link-life": "TIME"} {
		nameValue(flags, flag, value)
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		listener, err := a.newServer(given)
		if err != nil {
			return err
		}
		a.hub = live.NewHub(ownAddresses(listener)...)
		stop, notice, err := a.serveLive(cmd.Context(), listener, a.hub)
		if err != nil {
			return err
		}
		defer stop()
		ready := listening{Listen: listener.Address(), URL: listener.PublicURL, notice: notice}
		if known, _ := listener.Keys.List(); len(known) == 0 {
			ready.notice = "there is no key yet; `reins key create NAME` makes one"
		}
		if err := a.printResult(ready, nil); err != nil {
			return err
		}
		return listener.Serve(cmd.Context())
	}
	return cmd
}

func (a *app) newServer(given serveFlags) (_ *server.Server, err error) {
	settings := given.Config
	if settings.LinkLife, err = config.ParseDuration(given.linkLife); err != nil {
		return nil, fault.From(err).Prefixed("--link-life: ")
	}
	if given.certificate != "" || given.key != "" {
		pair, err := tls.LoadX509KeyPair(given.certificate, given.key)
		if err != nil {
			return nil, fault.New(fault.Invalid, "cannot use --tls-cert and --tls-key: %s", err).WithHint("give both, in PEM")
		}
		settings.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	}
	if settings.Keys, err = keys.Open(); err == nil {
		_, err = settings.Keys.List()
	}
	if err = cmp.Or(err, a.guard(&session.Config{})); err != nil {
		return nil, err
	}
	settings.Version, settings.Catalog, settings.Options, settings.Equip = Version(), a.wholeCatalog(), optionsOf(a.settings), a.equip
	settings.Session = func(name string) (command.Runner, string) { return a.ownedClient(name), filesOf(name) }
	made, err := server.New(settings)
	if err == nil {
		visual.Store{Root: a.folder}.Serve(made)
	}
	return made, err
}

// filesOf is a session's folder for downloads and pictures that are given no path.
func filesOf(session string) string { return filepath.Join(config.CacheFolder(), "files", session) }
