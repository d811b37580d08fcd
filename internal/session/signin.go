package session

import (
	"cmp"
	"context"
	"slices"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/browser/state"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/guard/secret"
	"github.com/reins/reins/internal/guard/vault"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/signin"
)

// SignIn is where a session's sign-ins come from.
type SignIn struct {
	// State is a file to start from.
	State string `json:"state,omitempty"`
	// Restore starts from what Keep last saved under the session's name.
	Restore bool        `json:"restore,omitempty"`
	Vault   vault.Vault `json:"vault"`
	// Shared has child sessions start from the cookies of an attached browser, as they do from a kept profile's.
	Shared bool `json:"shared,omitempty"`
}

// Vault holds the logins.
func (s *Session) Vault() vault.Vault { return s.config.SignIn.Vault }

// SignIns binds the cookies and headers of the environment to their origins.
func (s *Session) SignIns() *signin.Bindings { return s.signIns }

// withLoginPage adds the page that `auth login` will open. If the vault cannot tell, the command fails
// before it goes anywhere.
func (s *Session) withLoginPage(access command.Access) command.Access {
	if access.Login != "" {
		if login, err := s.Vault().Login(access.Login); err == nil {
			access.GoTo(command.URL(login.URL))
		}
	}
	return access
}

// signIn gives a new browser its state. A failure stops the start, so no browser that
// lacks the state can ever be saved over it.
func (s *Session) signIn(ctx context.Context) error {
	settings, current := s.config.SignIn, s.pages.Page(page.Defaults)
	signedIn := s.config.Launch.KeptProfile != "" || settings.Shared && s.config.Launch.Attach != nil
	if s.parent != nil || settings.State == "" && !settings.Restore && !signedIn {
		return nil
	}
	var given, restored engine.Storage
	var err error
	if settings.State != "" {
		if given, err = state.Read(settings.State); err != nil {
			return fault.From(err).Prefixed("--state: ")
		}
		if refused, err := current.AddStorage(ctx, given); err != nil || len(refused) > 0 {
			return current.Explain(cmp.Or(err, signin.RefusedCookies(refused))).Prefixed("--state: ")
		}
	}
	if settings.Restore {
		if restored, err = s.restore(ctx, current); err != nil {
			return current.Explain(err).Prefixed("--restore: ")
		}
	}
	cookies, err := current.Cookies(ctx)
	s.startedWith.Store(&engine.Storage{Cookies: cookies, Origins: slices.Concat(given.Origins, restored.Origins)})
	return err
}

func (s *Session) restore(ctx context.Context, current *page.Page) (saved engine.Storage, err error) {
	// A key that is missing is better found now than at the close.
	if err := s.Vault().Unlock(); err != nil {
		return saved, err
	}
	encoded, err := s.Vault().Session(s.config.Name)
	if encoded == nil {
		return saved, err
	}
	if saved, err = state.Parse("the saved state", string(encoded)); err == nil {
		_, err = current.AddStorage(ctx, saved)
	}
	if err != nil {
		return saved, current.Explain(err).
			WithHint("the saved state is untouched; try again, or remove it with `reins state clear %s`", s.config.Name)
	}
	// A page may have stored a password that the last session knew to hide.
	logins, _ := s.Vault().Logins()
	for _, login := range logins {
		var one secret.Set
		if one.Keep(login.Password); one.Hide(string(encoded)) != string(encoded) {
			current.KeepSecret(login.Password)
		}
	}
	return saved, nil
}

// shareSecrets has a child hide what its parent hides, since it may start from the parent's state.
func (s *Session) shareSecrets(child *Session) {
	from, to := s.pages.Page(page.Defaults), child.pages.Page(page.Defaults)
	to.Secrets().KeepAll(from.Secrets())
	to.Passwords().KeepAll(from.Passwords())
	to.Credentials().KeepAll(from.Credentials())
}

// Keep saves the state for the next start with --restore. It skips the queue, so that a stuck command cannot
// hold up a close.
func (s *Session) Keep(ctx context.Context) (*engine.Storage, error) {
	if !s.config.SignIn.Restore || s.parent != nil || s.isClosed() {
		return nil, nil
	}
	current := s.pages.Page(page.Defaults)
	saved, err := current.Storage(ctx)
	var encoded []byte
	if err == nil {
		encoded, err = state.Encode(saved)
	}
	if err == nil {
		err = s.Vault().SaveSession(s.config.Name, encoded)
	}
	if err != nil {
		return nil, current.Explain(err).Prefixed("the state of session " + s.config.Name + " was not saved: ").
			WithHint("--restore will start from the one saved before, if any")
	}
	return &saved, nil
}
