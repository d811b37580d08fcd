package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/app/demo"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
)

type serving struct {
	URL string `json:"url"`
}

func (s serving) Text() string {
	return fmt.Sprintf("the sample shop is at %s; sign in as %s with %q; Ctrl-C stops it", s.URL, demo.Email, demo.Password)
}

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "demo", Short: "Serve the sample shop on loopback", Args: cobra.NoArgs,
		Example: examples([]string{`demo`, `demo --tour`}),
	}
	port := cmd.Flags().Uint16("port", 8080, "the port, by default 8080; 0 takes a free one")
	nameValue(cmd.Flags(), "port", "PORT")
	tour := cmd.Flags().Bool("tour", false, "buy a tea in it, printing each command and its reply, and then stop")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *tour && a.settings.Switch("json") {
			return fault.New(fault.Usage, "the tour is for reading, and has no JSON form").WithHint("leave out --json")
		}
		if *tour && !cmd.Flags().Changed("port") {
			*port = 0
		}
		listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(*port))))
		if err != nil {
			return fault.New(fault.Failed, "%s", err).WithHint("choose another port with --port")
		}
		server := &http.Server{Handler: demo.Handler(), ReadHeaderTimeout: 10 * time.Second}
		defer server.Close()
		go func() { _ = server.Serve(listener) }() // It ends when the server is closed.
		_, bound, _ := net.SplitHostPort(listener.Addr().String())
		if *tour {
			return a.tour(cmd.Context(), "localhost:"+bound)
		}
		if err := a.printResult(serving{"http://localhost:" + bound}, nil); err != nil {
			return err
		}
		<-cmd.Context().Done()
		return nil
	}
	return cmd
}

func (a *app) tour(ctx context.Context, address string) (err error) {
	runner := a.client(fmt.Sprint("tour-", os.Getpid()))
	defer func() {
		if closed := runner.Do(context.WithoutCancel(ctx), command.Request{Command: "close"}); closed.Error != nil {
			err = errors.Join(err, closed.Error)
		}
	}()
	var replies []string
	for _, next := range demo.Tour(address) {
		words := []string{next.Command}
		if next.Line != "" {
			words = append(words, latestRef(replies, next.Line))
		}
		words = append(words, next.Args...)
		fmt.Fprintln(a.Out, "$ reins "+shellquote.Join(words...))
		request, err := a.parseStep(ctx, words)
		if err != nil {
			return err
		}
		response := runner.Do(ctx, request)
		if err := a.print(response); err != nil {
			return err
		}
		replies = append(replies, response.Text)
	}
	return nil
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
