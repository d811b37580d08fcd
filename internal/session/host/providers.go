package host

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cloud"
	"github.com/reins/reins/internal/browser/launch"
)

// rentedIdle is the default idle timeout of a browser that is billed by the minute.
const rentedIdle = 10 * time.Minute

func ledger() string { return filepath.Join(config.RuntimeFolder(), "rented") }

func configureCloud(ctx context.Context, h *Host, options *launch.Options) (err error) {
	name := strings.ToLower(h.Settings.Text("provider"))
	if options.IgnoreHTTPSErrors && name != "browserbase" {
		return fault.New(fault.Usage, "--ignore-https-errors would have no effect with --provider %s", name).
			WithHint("leave it out")
	}
	if options.Cloud, err = cloud.ReadAccount(ctx, name, ledger()); err != nil {
		return err
	}
	options.Cloud.Lifetime, options.Cloud.IgnoreHTTPSErrors = h.Settings.Time(
		"provider-timeout"), options.IgnoreHTTPSErrors
	return nil
}

// ReleaseLeftovers runs before every command, and costs one look at a folder that is seldom there.
func (h *Host) ReleaseLeftovers(ctx context.Context) {
	for _, note := range cloud.Sweep(ctx, ledger()) {
		fmt.Fprintln(h.Err, "note:", display.Printable(note))
	}
}
