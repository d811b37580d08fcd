package config

import (
	"cmp"
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
)

// Values holds the settings that were given, each in one canonical spelling.
type Values map[string]string

// Set checks and stores a value. Place names where it was written, for the error.
func (v Values) Set(setting Setting, text, place string) error {
	canonical, err := setting.canonical(strings.TrimSpace(text))
	if err != nil {
		return fault.From(err).Prefixed(place + ": ")
	}
	v[setting.Name] = canonical
	delete(v, OfProject+setting.Name)
	return nil
}

// OfProject prefixes the name of a guard that a project's file sets. A variable or a flag replaces that guard.
const OfProject = "project's "

// Has reports whether a setting was given.
func (v Values) Has(name string) bool {
	_, given := v[name]
	return given
}

// Text returns a setting, or its default.
func (v Values) Text(name string) string {
	if value, given := v[name]; given {
		return value
	}
	setting, _ := find(name)
	return setting.Default
}

// Switch returns a setting of that kind.
func (v Values) Switch(name string) bool { return v.Text(name) == "true" }

// Time returns a setting of that kind.
func (v Values) Time(name string) time.Duration {
	duration, _ := time.ParseDuration(v.Text(name)) // Set has checked it.
	return duration
}

// Number returns a setting of that kind.
func (v Values) Number(name string) int {
	number, _ := strconv.Atoi(v.Text(name)) // Set has checked it.
	return number
}

// AtLaunch returns the given settings that are fixed when a session starts.
func (v Values) AtLaunch() Values {
	fixed := Values{}
	for _, setting := range All {
		for _, name := range []string{setting.Name, OfProject + setting.Name} {
			if setting.AtLaunch && v.Has(name) {
				fixed[name] = v[name]
			}
		}
	}
	return fixed
}

// Guards returns the settings that are guards and are on, and the audit log.
func (v Values) Guards() Values {
	guards := Values{}
	for name, value := range v {
		if setting, _ := find(strings.TrimPrefix(name, OfProject)); (setting.Guard || name == "audit-log") &&
			value != "false" {
			guards[name] = value
		}
	}
	return guards
}

// Differs finds a launch setting in which v differs from the running session, and returns its flag and both values.
func (v Values) Differs(inForce Values) (flag, wanted, actual string) {
	for _, setting := range All {
		spell := func(value string) string {
			if setting.Kind == Switch {
				return cmp.Or(value, "false")
			}
			return cmp.Or(value, setting.Default)
		}
		for _, name := range []string{setting.Name, OfProject + setting.Name} {
			// A project's guard is met as well by the same one from a flag.
			if wanted := spell(v[name]); v.Has(name) && wanted != spell(inForce[setting.Name]) &&
				(!inForce.Has(OfProject+setting.Name) || wanted != inForce[OfProject+setting.Name]) {
				actual := spell(cmp.Or(inForce[setting.Name], inForce[OfProject+setting.Name]))
				return "--" + setting.Name, setting.shown(wanted), setting.shown(actual)
			}
		}
	}
	return "", "", ""
}

// Load reads the user's file, the project's and the environment, each beating the one before.
func Load(folder string) (Values, error) {
	values := Values{}
	if err := errors.Join(values.readFile(userFile(), true), values.readFile(projectFile(folder), false)); err != nil {
		return values, err
	}
	for _, setting := range All {
		variable := setting.Variable()
		if setting.Synonym != "" && os.Getenv(variable) == "" {
			variable = variableOf(setting.Synonym)
		}
		if text := os.Getenv(variable); text != "" {
			if err := values.Set(setting, text, variable); err != nil {
				return values, err
			}
		}
	}
	return values, nil
}
