package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/vault"
)

type savedLogin struct {
	listedLogin
	Replaced bool `json:"replaced"`
}

func (s savedLogin) Text() string {
	return map[bool]string{false: "saved ", true: "replaced "}[s.Replaced] + s.listedLogin.Text()
}

func (a *app) authSave() *cobra.Command {
	cmd := &cobra.Command{
		Use: "auth save NAME", Short: "Put a login into the vault",
		Long: "The password is asked for, unseen, or read from standard input. No flag takes it, since a command line shows in process lists and in the shell's history.",
		Example: examples([]string{
			`auth save shop --url localhost:3000/login --username ada@example.com`,
			`auth save shop --url localhost:3000/login --username ada@example.com --password-stdin --totp < secrets.txt`,
		}),
		Args: needsArguments("a name for the login, and nothing more", 1),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	address := flags.String("url", "", "the page with the sign-in form; only its origin ever gets the login")
	username := flags.String("username", "", "the user's name or email address")
	fromStdin := flags.Bool("password-stdin", false, "read the password from the first line of standard input")
	withTOTP := flags.Bool("totp", false, "also take a seed for one-time codes, or its otpauth:// address: asked for, or the second line")
	nameValue(flags, "url", "URL")
	nameValue(flags, "username", "NAME")
	cmd.RunE = func(cmd *cobra.Command, words []string) (err error) {
		login := vault.Login{Name: words[0], Username: positional(*username)}
		if err = vault.ValidateName(login.Name); err == nil {
			login.URL, err = a.loginAddress(*address)
		}
		if err != nil {
			return err
		}
		asked := []string{"Password"}
		if *withTOTP {
			asked = append(asked, "TOTP seed")
		}
		answers, err := a.readSecrets(cmd.Context(), asked, *fromStdin)
		if err == nil && *withTOTP {
			login.TOTP, err = vault.ParseTOTP(answers[1])
		}
		if err != nil {
			return err
		}
		login.Password = answers[0]
		replaced, err := ownVault().Save(login)
		if err != nil {
			return err
		}
		return a.printResult(savedLogin{listed(login), replaced}, nil)
	}
	return cmd
}

func (a *app) loginAddress(typed string) (string, error) {
	address, _ := command.ResolveURL(typed, a.folder) // What it refuses has no origin either.
	_, rest, _ := strings.Cut(string(address), "://")
	host := rest[:strings.IndexAny(rest+"/", "/?#")]
	if address.Validate() != nil || engine.Origin(string(address)) == "" || strings.Contains(host, "@") {
		return "", fault.New(fault.Usage, "--url must be the http or https address of the sign-in page, without a name and password").
			WithHint("write it as https://example.com/login or localhost:3000/login")
	}
	return string(address), nil
}

// readSecrets takes a line for each from standard input, or asks at the terminal.
func (a *app) readSecrets(ctx context.Context, asked []string, fromStdin bool) (answers []string, err error) {
	if terminal, ok := a.In.(*os.File); ok && term.IsTerminal(int(terminal.Fd())) {
		for i := 0; i < len(asked) && err == nil; i++ {
			answers = append(answers, "")
			answers[i], err = a.askUnseen(ctx, int(terminal.Fd()), asked[i])
		}
		return answers, err
	}
	if !fromStdin {
		return nil, fault.New(fault.Usage, "there is no terminal at which to ask for the password").WithHint("pipe it in with --password-stdin")
	}
	text, err := files.ReadText(a.In, "standard input", 8*vault.LongestValue)
	if answers = strings.Split(strings.TrimRight(text, "\n"), "\n"); err == nil && len(answers) != len(asked) {
		err = fault.New(fault.Usage, "the number of lines on standard input is %d, not %d", len(answers), len(asked)).
			WithHint("the password comes first; a second line, the seed, needs --totp")
	}
	return answers, err
}

// askUnseen puts the terminal right again after Ctrl-C, which does not end the read.
func (a *app) askUnseen(ctx context.Context, terminal int, what string) (string, error) {
	before, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	fmt.Fprint(a.Err, what+": ")
	defer fmt.Fprintln(a.Err)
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
