package launch

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/base/fault"
)

// vet refuses options that the browser would silently ignore or misread.
func (o Options) vet() error {
	const fullChrome = "name a full Chrome with --executable-path, or leave out "
	if o.Headed && isShell(o.Executable) {
		return fault.New(fault.Launch, "%s is a headless shell and cannot show a window", o.Executable).
			WithHint(fullChrome + "--headed")
	}
	if len(o.Extensions) > 0 && isShell(o.Executable) {
		return fault.New(fault.Launch, "%s is a headless shell and cannot run extensions", o.Executable).
			WithHint(fullChrome + "--extension")
	}
	for _, folder := range o.Extensions {
		if _, err := os.Stat(filepath.Join(folder, "manifest.json")); err != nil {
			return fault.New(fault.Invalid, "--extension: %s is not a folder with a manifest.json", folder).
				WithHint("name the unpacked extension; unzip a .crx or .zip first")
		}
	}
	if strings.ContainsFunc(o.UserAgent, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return fault.New(fault.Usage, "--user-agent has a line end or another control character").
			WithHint("write it on one line")
	}
	for _, flag := range o.Args {
		switch name, _, _ := strings.Cut(flag, "="); {
		case !strings.HasPrefix(name, "-"):
			return fault.New(fault.Usage, "--args: %q is not a flag", flag).
				WithHint("write them as --args=--lang=de,--disable-gpu")
		case name == "--user-data-dir":
			return fault.New(fault.Usage, "--args cannot have %s", name).WithHint("use --profile FOLDER")
		}
	}
	if o.Port != nil {
		return vetPort(*o.Port)
	}
	return nil
}

// StartsChrome is true if no other back end was chosen.
func (o Options) StartsChrome() bool {
	return o.Attach == nil && o.Cloud == nil && o.Light == nil && o.WebDriver == nil && o.IOS == nil && o.Lend == nil
}
