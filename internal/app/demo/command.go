package demo

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/command/steps"
	"github.com/reins/reins/internal/session/host"
)

type serving struct {
	URL string `json:"url"`
}

func (s serving) Text() string {
	return fmt.Sprintf("the sample shop is at %s; sign in as %s with %q; Ctrl-C stops it", s.URL, Email, Password)
}

type demoArgs struct {
	Port *int `json:"port" help:"the port, by default 8080; 0 takes a free one"`
	Tour bool `json:"tour" help:"buy a tea in it, printing each command and its reply, and then stop"`
}

func (a demoArgs) port() int {
	if a.Port == nil && !a.Tour {
		return 8080
	}
	return *cmp.Or(a.Port, new(0))
}

func (a demoArgs) Validate() error {
	if a.port() < 0 || a.port() > math.MaxUint16 {
		return fault.New(fault.Usage, "--port: \"%d\" is not within range", a.port())
	}
	return nil
}

var _ = command.Define(command.Spec{
	Name: "demo", Family: command.Tools, Runs: command.AtTerminal,
	Summary:  "Serve the sample shop on loopback",
	Examples: []string{`demo`, `demo --tour`},
}, func(ctx context.Context, h *host.Host, args demoArgs) (command.Result, error) {
	if args.Tour && h.WantsJSON() {
		return nil, fault.New(fault.Usage, "the tour is for reading, and has no JSON form").WithHint("leave out --json")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(args.port())))
	if err != nil {
		return nil, fault.New(fault.Failed, "%s", err).WithHint("choose another port with --port")
	}
	server := &http.Server{Handler: Handler(), ReadHeaderTimeout: 10 * time.Second}
	defer server.Close()
	go func() { _ = server.Serve(listener) }() // It ends when the server is closed.
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	if args.Tour {
		return nil, takeTour(ctx, h, "localhost:"+port)
	}
	if err = h.Print(h.Respond(serving{"http://localhost:" + port})); err == nil {
		<-ctx.Done()
	}
	return nil, err
})

func takeTour(ctx context.Context, h *host.Host, address string) error {
	session := h.Client(fmt.Sprint("tour-", os.Getpid()))
	defer host.End(ctx, session)
	var replies []string
	_, failure := steps.Run(ctx, Tour(address), func(ctx context.Context, next Step) command.Response {
		words := append([]string{next.Command}, next.Args...)
		if next.Line != "" {
			words = slices.Insert(words, 1, latestRef(replies, next.Line))
		}
		fmt.Fprintln(h.Out, "$ reins "+shellquote.Join(words...))
		invocation, _ := command.ParseStep(words) // The tour's own lines parse.
		request, err := h.Bind(invocation)
		if err != nil {
			return command.Failure(err)
		}
		response := session.Do(ctx, request)
		if replies = append(replies, response.Text); response.Error == nil {
			_ = h.Print(response) // Nobody may be reading.
		}
		return response
	})
	return command.Response{Error: failure}.Err()
}

func latestRef(replies []string, line string) string {
	pattern := regexp.MustCompile(`(@e\d+) ` + regexp.QuoteMeta(line))
	for _, reply := range slices.Backward(replies) {
		if match := pattern.FindStringSubmatch(reply); match != nil {
			return match[1]
		}
	}
	return ""
}
