package config

import (
	"runtime/debug"
	"strings"
)

// version is set by the linker in `make build`.
var version string

// Version names this build. A daemon serves only clients of its own version.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "0.1.0-dev"
}
