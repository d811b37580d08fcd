package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/browser/launch"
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
	return fmt.Sprintf("it cannot start without %s; on Debian and Ubuntu, run this again with --with-deps", strings.Join(i.MissingLibraries, ", "))
}

func (a *app) installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "install", Short: "Download the pinned browser into the user's cache", Args: cobra.NoArgs,
		Long:    "It is the headless shell of Chrome for Testing " + launch.PinnedVersion + ". Once installed, it is preferred to the system's browsers.",
		Example: examples([]string{`install`, `install --full --with-deps`}),
	}
	full := cmd.Flags().Bool("full", false, "get the full Chrome, which --headed needs")
	withDeps := cmd.Flags().Bool("with-deps", false, "first install its libraries and fonts with apt-get, through sudo unless root")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, build := cmd.Context(), launch.Build{Full: *full}
		if *withDeps {
			if err := launch.InstallLibraries(ctx, build, a.Err); err != nil {
				return err
			}
		}
		downloaded, err := a.installer().Install(ctx, build)
		if err != nil {
			return err
		}
		missing, _ := launch.MissingLibraries(ctx, build.Executable()) // If ldd cannot tell, a start will.
		return a.printResult(installed{launch.PinnedVersion, build.Executable(), downloaded, missing, build}, nil)
	}
	return cmd
}

func (a *app) installer() launch.Installer {
	installer := launch.Installer{
		Mirror: a.settings.Text("download-url"),
		Note:   func(text string) { fmt.Fprintln(a.Err, "note: "+display.Printable(text)) },
	}
	// A bar would fill a log, or an agent's context, with redrawn lines.
	if file, ok := a.Err.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		installer.Progress = func(size int64) io.WriteCloser {
			return progressbar.NewOptions64(size, progressbar.OptionSetWriter(file), progressbar.OptionShowBytes(true), progressbar.OptionShowCount(),
				progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		}
	}
	return installer
}
