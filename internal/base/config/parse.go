package config

import (
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
)

func (s Setting) canonical(text string) (string, error) {
	switch s.Kind {
	case Switch:
		switch strings.ToLower(text) {
		case "true", "1", "yes", "on":
			return "true", nil
		case "false", "0", "no", "off":
			return "false", nil
		}
		return "", fault.New(fault.Usage, "%q is neither true nor false", text).WithHint("write true or false")
	case Time:
		duration, err := ParseDuration(text)
		return duration.String(), err
	case Number:
		number, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return "", fault.New(fault.Usage, "%q is not a whole number from 0 to 2147483647", text).
				WithHint("write it as %s", s.Default)
		}
		return strconv.FormatUint(number, 10), nil
	case Path, Paths:
		return s.absolutePaths(text, "")
	}
	if _, err := strconv.ParseUint(text, 10, 16); s.Value == "PORT" && text != "" && err != nil {
		return "", fault.New(fault.Usage, "%q is not a port from 0 to 65535", text).
			WithHint("write it as 9222, or 0 for a free one")
	}
	if s.Name == "session" {
		return text, ValidateName("session", text)
	}
	return text, nil
}

// ParseDuration reads 500 (milliseconds), 2s, 1.5m and the like, up to 1000 hours.
func ParseDuration(text string) (time.Duration, error) {
	spelled := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if spelled != "" && strings.Trim(spelled, "0123456789.") == "" {
		spelled += "ms"
	}
	duration, err := time.ParseDuration(spelled)
	if err != nil || duration < 0 || duration > 1000*time.Hour {
		return 0, fault.New(fault.Usage, "%q is not a time from 0 to 1000h", text).
			WithHint("write it as 500ms, 2s or 1m; a bare number is milliseconds")
	}
	return duration, nil
}

// ValidateName refuses a name that could not be part of a file name everywhere.
func ValidateName(kind, name string) error {
	const (
		longest = 64
		allowed = "abcdefghijklmnopqrstuvwxyz0123456789_-."
	)
	if name == "" || len(name) > longest || strings.Trim(strings.ToLower(name), allowed) != "" ||
		strings.ContainsAny(name[:1], ".-") {
		return fault.New(fault.Usage, "%.100q is not a %s name", name, kind).
			WithHint("use up to %d letters, digits, dots, dashes and underscores, not starting with a dot or dash", longest)
	}
	return nil
}
