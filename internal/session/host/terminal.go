package host

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/reins/reins/internal/base/fault"
)

// HasTerminal reports whether a person can be asked on standard input.
func (h *Host) HasTerminal() bool {
	in, ok := h.In.(*os.File)
	return ok && h.Shell && term.IsTerminal(int(in.Fd()))
}

// RequireTerminal keeps a person's decision from a pipe, which is all that an agent's shell usually has.
func (h *Host) RequireTerminal(name string) error {
	if h.HasTerminal() {
		return nil
	}
	return fault.New(fault.Denied, "`%s` needs a person at a terminal", name).WithHint("ask them to run it")
}

// Ask takes only y or yes for a yes.
func (h *Host) Ask(ctx context.Context, question string) (bool, error) {
	fmt.Fprint(h.Err, question+" [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(io.LimitReader(h.In, 100)).ReadString('\n') // No answer is a no.
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		return answer == "y" || answer == "yes", nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

// AskUnseen reads a secret at the terminal. It restores the echo after Ctrl-C, which does not end the read.
func (h *Host) AskUnseen(ctx context.Context, what string) (string, error) {
	terminal := int(h.In.(*os.File).Fd())
	before, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	fmt.Fprint(h.Err, what+": ")
	defer fmt.Fprintln(h.Err)
	var typed []byte
	read := make(chan error, 1)
	go func() {
		var err error
		typed, err = term.ReadPassword(terminal)
		read <- err
	}()
	select {
	case err := <-read:
		return string(typed), err
	case <-ctx.Done():
		_ = term.Restore(terminal, before)
		return "", ctx.Err()
	}
}
