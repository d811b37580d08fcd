package vault

import (
	"strings"
	"unicode"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// LongestValue bounds each part of a login, in bytes.
const LongestValue = 4096

// Login is what signs in to one origin.
type Login struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	// URL is the page with the form. Its origin is the only one that gets any of this.
	URL      string `json:"url"`
	Username string `json:"username,omitempty"`
	Password string `json:"password"`
	TOTP     *TOTP  `json:"totp,omitempty"`
}

var loginFormat = files.Format{
	What: "a login", Repair: "save it again with `reins auth save`", Version: formatVersion, Mismatch: fault.Version,
}

// ValidateName refuses a name that could not be a file's.
func ValidateName(name string) error {
	const longest = 64
	if name == "" || len(name) > longest ||
		strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_-.@") != "" ||
		strings.ContainsAny(name[:1], ".-") {
		// It is not quoted, since a password in the wrong place is the likeliest cause.
		return fault.New(fault.Usage, "that is not the name of a login").
			WithHint("use up to %d letters, digits and the signs _-.@, not starting with a dot or dash", longest)
	}
	return nil
}

func (l Login) validate() error {
	switch {
	case l.Password == "":
		return fault.New(fault.Usage, "the password is empty").
			WithHint("pipe it in with --password-stdin, or leave that out to be asked")
	case max(len(l.Password), len(l.Username), len(l.URL)) > LongestValue:
		return fault.New(fault.TooLarge, "an address, a name and a password may each have at most %d bytes", LongestValue).
			WithHint("check that the right values were given")
	case strings.ContainsFunc(l.Password+l.Username, unicode.IsControl):
		return fault.New(fault.Usage, "the name or the password has a line end or another control character").
			WithHint("give each on one line")
	}
	return ValidateName(l.Name)
}

// Save stores a login, and tells whether it took the place of another.
func (v Vault) Save(login Login) (replaced bool, err error) {
	if err := login.validate(); err != nil {
		return false, err
	}
	return v.has(logins, login.Name), v.write(logins, login.Name, loginFormat.Encode(&login))
}

func (v Vault) requireLogin(name string) error {
	const mostOffered = 20
	if err := ValidateName(name); err != nil || v.has(logins, name) {
		return err
	}
	missing := fault.New(fault.NotFound, "the vault has no login %q", name)
	if names := v.names(logins); len(names) > 0 && (len(names) <= mostOffered || fault.Nearest(name, names) != "") {
		return missing.Suggesting(name, names)
	}
	return missing.WithHint("a person adds it with `reins auth save %s --url URL --username NAME`", name)
}

// Login returns the login with a name.
func (v Vault) Login(name string) (login Login, err error) {
	if err := v.requireLogin(name); err != nil {
		return login, err
	}
	encoded, err := v.read(logins, name)
	if err == nil {
		err = loginFormat.Decode(v.path(logins, name), encoded, &login)
	}
	return login, err
}

// Logins returns all that can be read, by name, and the first failure among the rest.
func (v Vault) Logins() (all []Login, failure error) {
	names := v.names(logins)
	if len(names) == 0 {
		return nil, nil
	}
	if _, err := v.key(false); err != nil {
		return nil, err
	}
	for _, name := range names {
		if login, err := v.Login(name); err == nil {
			all = append(all, login)
		} else if failure == nil && !fault.Is(err, fault.NotFound) {
			failure = err
		}
	}
	return all, failure
}

// Delete needs no key.
func (v Vault) Delete(name string) error {
	if err := v.requireLogin(name); err != nil {
		return err
	}
	return v.remove(logins, name)
}
