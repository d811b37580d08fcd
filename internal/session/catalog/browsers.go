package catalog

import (
	"context"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/launch"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/session/host"
)

type connectArgs struct {
	Address string `json:"address" arg:"optional" value:"PORT|URL" help:"where the browser listens"`
}

var _ = command.Define(command.Spec{
	Name:    "connect",
	Family:  command.Sessions,
	Runs:    command.AtTerminal,
	Summary: "Start the session in a browser that is already running",
	Details: "It is --cdp, or without an address --auto-connect, and later commands need neither. reins works in a " +
		"background tab of its own.",
	Examples: []string{`connect 9222`, `connect`, `connect 9222 --take-tab localhost:3000`},
}, func(ctx context.Context, h *host.Host, args connectArgs) (command.Result, error) {
	if args.Address != "" {
		h.Settings["cdp"] = args.Address
	} else if h.StartsChrome() {
		h.Settings["auto-connect"] = "true"
	}
	// Listing the tabs starts the session, which status never does.
	if err := h.Session().Do(ctx, tabList.Request(nil, h.Options)).Err(); err != nil && !fault.Is(err, fault.Denied) {
		return nil, err
	}
	request := status.Request(nil, h.Options)
	request.JSON = h.WantsJSON()
	return command.Forwarded{Response: h.Session().Do(ctx, request)}, nil
})

var _ = command.Define(command.Spec{
	Name: "device list", Family: command.Sessions,
	Runs:     command.AtTerminal,
	Summary:  "List the iOS simulators that --provider ios can use",
	Examples: []string{`device list`},
}, func(ctx context.Context, _ *host.Host, _ command.NoArgs) (command.Result, error) {
	simctl, err := launch.FindSimctl()
	if err != nil {
		return nil, err
	}
	return simctl.List(ctx)
})
