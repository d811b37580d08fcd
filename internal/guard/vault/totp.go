package vault

import (
	"cmp"
	"encoding/base32"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/hotp"

	"github.com/reins/reins/internal/base/fault"
)

// TOTP makes the one-time codes of RFC 6238.
type TOTP struct {
	Seed      []byte `json:"seed"`
	Algorithm string `json:"algorithm"`
	Digits    int    `json:"digits"`
	// Period is in seconds.
	Period int `json:"period"`
}

func algorithmNamed(name string) (otp.Algorithm, bool) {
	at := slices.Index([]string{otp.AlgorithmSHA1: "SHA1", otp.AlgorithmSHA256: "SHA256", otp.AlgorithmSHA512: "SHA512"},
		name)
	return otp.Algorithm(at), at >= 0
}

// ParseTOTP reads a seed as sites show it: in base32, grouped or not, or as the otpauth address of a QR code.
func ParseTOTP(text string) (*TOTP, error) {
	const shortestSeed = 10
	wrong := func(what string) error {
		return fault.New(fault.Invalid, "the TOTP seed %s", what).
			WithHint("give the key that the site shows beside its QR code, or the otpauth://totp/… address in it")
	}
	given := url.Values{"secret": {text}}
	if strings.Contains(text, "://") {
		address, err := url.Parse(strings.TrimSpace(text))
		if err != nil || address.Scheme != "otpauth" || !strings.EqualFold(address.Host, "totp") {
			return nil, wrong("is an address, but not one for time-based codes")
		}
		given = address.Query()
	}
	letters := strings.ToUpper(
		strings.Join(strings.FieldsFunc(given.Get("secret"), func(r rune) bool { return r <= ' ' || r == '-' || r == '=' }),
			""),
	)
	seed, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(letters)
	if err != nil || len(seed) < shortestSeed {
		return nil, wrong("is not 16 or more of the characters A-Z and 2-7")
	}
	totp := &TOTP{Seed: seed, Algorithm: strings.ToUpper(cmp.Or(given.Get("algorithm"), "SHA1"))}
	totp.Digits, _ = strconv.Atoi(cmp.Or(given.Get("digits"), "6"))
	totp.Period, _ = strconv.Atoi(cmp.Or(given.Get("period"), "30"))
	if _, known := algorithmNamed(totp.Algorithm); !known || totp.Digits < 6 || totp.Digits > 10 || totp.Period < 1 {
		return nil, wrong("needs SHA1, SHA256 or SHA512, 6 to 10 digits, and a period in seconds")
	}
	return totp, nil
}

// Code is the code for a moment.
func (t *TOTP) Code(at time.Time) string {
	algorithm, _ := algorithmNamed(t.Algorithm) // ParseTOTP has checked it.
	options := hotp.ValidateOpts{Digits: otp.Digits(t.Digits), Algorithm: algorithm}
	// It fails only for a seed that is not base32.
	code, _ := hotp.GenerateCodeCustom(base32.StdEncoding.EncodeToString(t.Seed), uint64(at.Unix())/uint64(t.Period),
		options)
	return code
}
