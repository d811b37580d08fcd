package catalog

import (
	"context"
	"fmt"
	"strings"

	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/host"
)

type installed struct {
	Version    string `json:"version"`
	Executable string `json:"executable"`
	// Downloaded is false if the build was there already.
	Downloaded       bool     `json:"downloaded"`
	MissingLibraries []string `json:"missing_libraries,omitempty"`

	build launch.Build
}

func (i installed) Text() string {
	if i.Downloaded {
		return fmt.Sprintf("installed %s at %s", i.build, i.Executable)
	}
	return fmt.Sprintf("%s is already installed at %s", i.build, i.Executable)
}

func (i installed) Notice() string {
	if len(i.MissingLibraries) == 0 {
		return ""
	}
	return fmt.Sprintf("it cannot start without %s; on Debian and Ubuntu, run this again with --with-deps",
		strings.Join(i.MissingLibraries, ", "))
}

type installArgs struct {
	Full     bool `json:"full" help:"get the full Chrome, which --headed needs"`
	WithDeps bool `json:"with-deps" help:"first install its libraries and fonts with apt-get, through sudo unless root"`
}

var _ = command.Define(command.Spec{
	Name:    "install",
	Family:  command.Tools,
	Runs:    command.AtTerminal,
	Summary: "Download the pinned browser into the user's cache",
	Details: "It is the headless shell of Chrome for Testing " + launch.PinnedVersion + ". Once installed, it is " +
		"preferred to the system's browsers.",
	Examples: []string{`install`, `install --full --with-deps`},
}, func(ctx context.Context, h *host.Host, args installArgs) (installed, error) {
	build := launch.Build{Full: args.Full}
	if args.WithDeps {
		if err := launch.InstallLibraries(ctx, build, h.Err); err != nil {
			return installed{}, err
		}
	}
	downloaded, err := h.Installer().Install(ctx, build)
	if err != nil {
		return installed{}, err
	}
	missing, _ := launch.MissingLibraries(ctx, build.Executable()) // If ldd cannot tell, a start will.
	return installed{launch.PinnedVersion, build.Executable(), downloaded, missing, build}, nil
})
