package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"

	"github.com/reins/reins/internal/app/live"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/keys"
	"github.com/reins/reins/internal/qa/review"
	"github.com/reins/reins/internal/session/host"
)

type listening struct {
	Listen string `json:"listen"`
	URL    string `json:"url"`
	notice string
}

func (l listening) Text() string {
	return fmt.Sprintf("serving on %s; Ctrl-C stops it\ncommands  %[2]s/\nMCP       %[2]s/mcp\nweb page  %[2]s/ui/",
		l.Listen, l.URL)
}

func (l listening) Notice() string { return l.notice }

type serveArgs struct {
	Listen      string           `json:"listen" value:"ADDRESS" default:"127.0.0.1:7346" help:"the address to listen on; port 0 takes a free one"`
	PublicURL   string           `json:"public-url" value:"URL" help:"the address by which callers reach it, for links"`
	Certificate string           `json:"tls-cert" value:"FILE" help:"a certificate chain in PEM"`
	Key         string           `json:"tls-key" value:"FILE" help:"its private key"`
	BehindProxy bool             `json:"behind-proxy" help:"a proxy in front provides TLS"`
	LinkLife    command.Duration `json:"link-life" value:"TIME" default:"15m" help:"how long the link to a picture works"`
}

var _ = command.Define(command.Spec{
	Name: "serve", Family: command.Tools, Runs: command.AtTerminal,
	Summary:  "Offer the commands over HTTP and MCP to callers who hold a key",
	Details:  "Its sessions get its own settings and guards, which no caller can change.",
	Examples: []string{`serve`, `serve --listen 0.0.0.0:7346 --behind-proxy --public-url https://reins.example.com`},
}, func(ctx context.Context, h *host.Host, args serveArgs) (command.Result, error) {
	s, err := args.listen(h)
	if err != nil {
		return nil, err
	}
	hub := live.NewHub(ownAddresses(s)...)
	h.Shares = hub.Shares
	stop, notice, err := s.serveLive(ctx, hub)
	if err != nil {
		return nil, err
	}
	defer stop()
	ready := listening{Listen: s.Address(), URL: s.PublicURL, notice: notice}
	if known, _ := s.Keys.List(); len(known) == 0 {
		ready.notice = "there is no key yet; `reins key create NAME` makes one"
	}
	if err := h.Print(h.Respond(ready)); err != nil {
		return nil, err
	}
	return nil, s.Serve(ctx)
})

func (a serveArgs) listen(h *host.Host) (_ *Server, err error) {
	settings := Config{
		Host: h, Listen: a.Listen, PublicURL: a.PublicURL, BehindProxy: a.BehindProxy, LinkLife: a.LinkLife.Value(),
	}
	if a.Certificate != "" || a.Key != "" {
		pair, err := tls.LoadX509KeyPair(a.Certificate, a.Key)
		if err != nil {
			return nil, fault.New(fault.Invalid, "cannot use --tls-cert and --tls-key: %s", err).WithHint("give both, in PEM")
		}
		settings.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	}
	if settings.Keys, err = keys.Open(); err == nil {
		_, err = settings.Keys.List()
	}
	if _, guardsErr := h.Guards(); err != nil || guardsErr != nil {
		return nil, cmp.Or(err, guardsErr)
	}
	made, err := New(settings)
	if err == nil {
		made.serveReview(review.Store{Root: h.Root})
	}
	return made, err
}
