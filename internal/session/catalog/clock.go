package catalog

import (
	"context"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

type momentArgs struct {
	Time string `json:"time" arg:"required" help:"as 2030-01-31, '2030-01-31 09:30' or 2030-01-31T09:30:00Z"`
}

func (a momentArgs) in(zone *time.Location) (time.Time, error) {
	for _, layout := range []string{
		time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04", "2006-01-02T15:04:05",
	} {
		if moment, err := time.ParseInLocation(layout, a.Time, zone); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fault.New(fault.Usage, "%.60q is not a date", a.Time).
		WithHint("write it as 2030-01-31, '2030-01-31 09:30' or 2030-01-31T09:30:00Z")
}

func (a momentArgs) Validate() error {
	_, err := a.in(time.UTC)
	return err
}

func clockSpec(name, summary, details, example string) command.Spec {
	return command.Spec{
		Name: "clock " + name, Family: command.Testing, Summary: summary, Details: details, Effect: command.Input,
		Record: command.AsGiven, Examples: []string{"clock " + name + example},
	}
}

func startClock(name, summary string, stands bool) *command.Command {
	const details = "It holds for all tabs and frames, but not for workers. A time without a zone is in the pages' own."
	return command.Define(clockSpec(name, summary, details, " '2030-01-31 09:30'"),
		func(ctx context.Context, env command.Env, args momentArgs) (page.Acted, error) {
			zone := time.Local
			if name := env.Page.Emulation().Timezone; name != "" {
				var err error
				if zone, err = time.LoadLocation(name); err != nil {
					return page.Acted{}, fault.New(fault.Usage, "this machine does not know the zone %s", name).
						WithHint("give the time in UTC, as 2030-01-31T09:30:00Z")
				}
			}
			moment, _ := args.in(zone) // Validate has checked it.
			clock := engine.Clock{Milliseconds: moment.UnixMilli(), Stands: stands}
			if !stands {
				clock.Milliseconds -= time.Now().UnixMilli()
			}
			return env.Page.SetClock(ctx, clock, 0)
		})
}

var _ = []*command.Command{
	startClock("set", "Have the pages' date run on from a time", false),
	startClock("fix", "Hold the pages' date at a time, while their timers run", true),
}

type advanceArgs struct {
	By string `json:"by" arg:"required" value:"TIME" help:"how far, as 90s, 5m or 48h"`
}

func (a advanceArgs) Validate() error {
	if by, err := time.ParseDuration(a.By); err != nil || by <= 0 {
		return fault.New(fault.Usage, "%.60q is not a time to advance by", a.By).WithHint("write it as 90s, 5m or 48h")
	}
	return nil
}

var _ = command.Define(
	clockSpec("advance", "Move the pages' date on, and run the current page's timers that come due",
		"As when a laptop wakes, each timer runs once, an interval too.", " 5m"),
	func(ctx context.Context, env command.Env, args advanceArgs) (page.Acted, error) {
		by, _ := time.ParseDuration(args.By) // Validate has checked it.
		clock := env.Page.Emulation().Clock
		clock.Milliseconds += by.Milliseconds()
		return env.Page.SetClock(ctx, clock, by)
	},
)

var _ = command.Define(clockSpec("reset", "Give the pages the real date again", "", ""),
	func(ctx context.Context, env command.Env, _ command.NoArgs) (page.Acted, error) {
		return env.Page.SetClock(ctx, engine.Clock{}, 0)
	})
