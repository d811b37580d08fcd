package live

import (
	"context"
	"path/filepath"

	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/host"
)

type unpackArgs struct {
	Dir string `json:"dir" arg:"required" help:"the folder, which is made if need be"`
}

type unpacked struct {
	Path string `json:"path"`
}

func (u unpacked) Text() string { return u.Path }

func (unpacked) Notice() string {
	return `open chrome://extensions, switch on "Developer mode", and choose this folder with "Load unpacked"`
}

var _ = command.Define(command.Spec{
	Name: "extension unpack", Family: command.Tools, Runs: command.AtTerminal,
	Summary:  "Write the extension that shares tabs into a folder",
	Examples: []string{`extension unpack ~/reins-extension`},
}, func(_ context.Context, _ *host.Host, args unpackArgs) (unpacked, error) {
	folder, err := filepath.Abs(args.Dir)
	if err == nil {
		err = Unpack(folder)
	}
	return unpacked{folder}, err
})
