package page

import (
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/secret"
)

// KeepCredential hides a value in logs and their files.
func (p *Page) KeepCredential(value string) {
	// A shorter value, such as the 1 of debug=1, would blot out ordinary text.
	const shortest = 6
	if len(value) >= shortest {
		p.browser.credentials.Keep(value)
	}
}

// keepPassword hides what was typed into a password field, in the place of an unfinished value, if there was one.
func (b *Browser) keepPassword(unfinished, value string) {
	const longest = 1024
	if len(value) > longest {
		return
	}
	for set, place := range map[*secret.Set]secret.Place{&b.passwords: secret.AsValue, &b.credentials: secret.AsWord} {
		set.KeepPassword(value, place)
		set.DropPassword(unfinished, place)
	}
}

// Passwords are those that were typed into password fields. They are hidden in every reply but a script's.
func (p *Page) Passwords() *secret.Set { return &p.browser.passwords }

// KeepSecret sees to it that no reply and no log of the session shows a value.
func (p *Page) KeepSecret(value string) {
	p.browser.secrets.Keep(value)
	p.browser.credentials.Keep(value)
}

// Secrets are hidden in every reply.
func (p *Page) Secrets() *secret.Set { return &p.browser.secrets }

// Credentials are the secrets, the passwords and the sign-in values, which are hidden in logs and their files.
// A page may still show a sign-in value, which can be as plain as a user's name.
func (p *Page) Credentials() *secret.Set { return &p.browser.credentials }

// redacted hides the secrets that a page has put into a message or an address, before it is cut short.
func (b *Browser) redacted(event engine.Event) engine.Event {
	hide := b.credentials.Hide
	switch e := event.(type) {
	case engine.ConsoleError:
		e.Text, e.Stack = hide(e.Text), keptStack(e.Stack, hide)
		return e
	case engine.Exception:
		e.Text, e.Stack = hide(e.Text), keptStack(e.Stack, hide)
		return e
	case engine.RequestFailed:
		e.URL = hide(e.URL)
		return e
	case engine.Alerted:
		e.Message = hide(e.Message)
		return e
	}
	return event
}
