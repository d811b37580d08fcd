package review

import (
	"cmp"
	"context"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/qa/heal"
	"github.com/reins/reins/internal/qa/runner"
	"github.com/reins/reins/internal/qa/suite"
)

func (h *Host) heal(ctx context.Context, args healArgs) (*heal.Result, error) {
	build, err := h.Read(args.Build)
	if err != nil {
		return nil, err
	}
	failure, isFailure := build.failure(cmp.Or(args.Case, "f1"))
	if !isFailure {
		return nil, fault.New(fault.NotFound, "build %d has no failed case %.60q", build.ID, cmp.Or(args.Case, "f1")).
			WithHint("`visual pending` lists those that failed")
	}
	suites, err := h.load([]string{failure.Suite})
	settings := &runner.Config{URL: args.URL, Only: func(each *suite.Case) bool { return each.Name == failure.Case }}
	if err = cmp.Or(err, h.configure(settings)); err != nil {
		return nil, err
	}
	if args.Model != "" && h.isRemote() {
		return nil, fault.New(fault.Denied, "a remote caller cannot use the server's model").
			WithHint("leave it out; healing needs none")
	} else if args.Model != "" {
		if settings.Model, err = heal.Model(args.Model); err != nil {
			return nil, err
		}
	}
	end, err := takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer end()
	healing, err := heal.Suite(ctx, settings, suites[0])
	if err != nil {
		return nil, err
	}
	if healing.Patch != "" {
		_, err = h.publish(ctx, build.ID, "", healing.Text(), nil)
	}
	return healing, err
}
