package catalog

import (
	"context"
	"strings"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/vault"
	"github.com/reins/reins/internal/session/host"
)

type savedLogin struct {
	listedLogin
	Replaced bool `json:"replaced"`
}

func (s savedLogin) Text() string {
	if s.Replaced {
		return "replaced " + s.listedLogin.Text()
	}
	return "saved " + s.listedLogin.Text()
}

type authSaveArgs struct {
	Name     string `json:"name" arg:"required" help:"a name for the login"`
	URL      string `json:"url" help:"the page with the sign-in form; only its origin ever gets the login"`
	Username string `json:"username" value:"NAME" help:"the user's name or email address"`
	Stdin    bool   `json:"password-stdin" help:"read the password from the first line of standard input"`
	TOTP     bool   `json:"totp" help:"also take a seed for one-time codes, or its otpauth:// address: asked for, or the second line"`
	// Extra catches a password that was typed after the name, so that no message repeats it.
	Extra []string `json:"extra" arg:"optional" hidden:"true"`
}

func (a authSaveArgs) Validate() error {
	if len(a.Extra) > 0 {
		return fault.New(fault.Usage, "`reins auth save` takes a name for the login, and nothing more")
	}
	return vault.ValidateName(a.Name)
}

var _ = command.Define(command.Spec{
	Name:     "auth save",
	Family:   command.SignIns,
	Runs:     command.AtTerminal,
	Synopsis: "NAME",
	Summary:  "Put a login into the vault",
	Details: "The password is asked for, unseen, or read from standard input. No flag takes it, since a command line " +
		"shows in process lists and in the shell's history.",
	Examples: []string{
		`auth save shop --url localhost:3000/login --username ada@example.com`,
		`auth save shop --url localhost:3000/login --username ada@example.com --password-stdin --totp < secrets.txt`,
	},
}, func(ctx context.Context, h *host.Host, args authSaveArgs) (saved savedLogin, err error) {
	login, asked := vault.Login{Name: args.Name, Username: args.Username}, []string{"Password"}
	if login.URL, err = loginAddress(args.URL, h.Folder); err != nil {
		return saved, err
	}
	if args.TOTP {
		asked = append(asked, "TOTP seed")
	}
	answers, err := readSecrets(ctx, h, asked, args.Stdin)
	if err == nil && args.TOTP {
		login.TOTP, err = vault.ParseTOTP(answers[1])
	}
	if err != nil {
		return saved, err
	}
	login.Password = answers[0]
	replaced, err := host.Vault().Save(login)
	return savedLogin{listed(login), replaced}, err
})

func loginAddress(typed, folder string) (string, error) {
	address, _ := command.ResolveURL(typed, folder) // What it refuses has no origin either.
	_, rest, _ := strings.Cut(string(address), "://")
	host := rest[:strings.IndexAny(rest+"/", "/?#")]
	if address.Validate() != nil || engine.Origin(string(address)) == "" || strings.Contains(host, "@") {
		return "", fault.New(fault.Usage,
			"--url must be the http or https address of the sign-in page, without a name and password").
			WithHint("write it as https://example.com/login or localhost:3000/login")
	}
	return string(address), nil
}

// readSecrets takes a line for each from standard input, or asks at the terminal.
func readSecrets(ctx context.Context, h *host.Host, asked []string, fromStdin bool) (answers []string, err error) {
	if h.HasTerminal() {
		for i := 0; i < len(asked) && err == nil; i++ {
			answers = append(answers, "")
			answers[i], err = h.AskUnseen(ctx, asked[i])
		}
		return answers, err
	}
	if !fromStdin {
		return nil, fault.New(fault.Usage, "there is no terminal at which to ask for the password").
			WithHint("pipe it in with --password-stdin")
	}
	text, err := files.ReadText(h.In, "standard input", 8*vault.LongestValue)
	if answers = strings.Split(strings.TrimRight(text, "\n"), "\n"); err == nil && len(answers) != len(asked) {
		err = fault.New(fault.Usage, "the number of lines on standard input is %d, not %d", len(answers), len(asked)).
			WithHint("the password comes first; a second line, the seed, needs --totp")
	}
	return answers, err
}
