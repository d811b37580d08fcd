package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/reins/reins/internal/app/live"
)

type unpacked struct {
	Path string `json:"path"`
}

func (u unpacked) Text() string { return u.Path }

func (unpacked) Notice() string {
	return `open chrome://extensions, switch on "Developer mode", and choose this folder with "Load unpacked"`
}

func (a *app) addExtension(root *cobra.Command) {
	attach(root, toolsGroup, "extension unpack", &cobra.Command{
		Use: "extension unpack DIR", Short: "Write the extension that shares tabs into a folder",
		Example: examples([]string{`extension unpack ~/reins-extension`}), Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			folder, err := filepath.Abs(positional(args[0]))
			if err == nil {
				err = live.Unpack(folder)
			}
			if err != nil {
				return err
			}
			return a.printResult(unpacked{folder}, nil)
		},
	})
}
