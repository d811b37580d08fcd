package command

import (
	"errors"
	"reflect"
	"slices"
	"strconv"

	"github.com/reins/reins/internal/base/config"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/locator"
)

// sharedArgs are the arguments that every command of a session takes beside its own.
type sharedArgs struct {
	Timeout Duration `json:"timeout" help:"how long to wait for a target or a page, such as 30s"`
	Settle  Duration `json:"settle" help:"the longest wait for an action's other consequences"`
	Budget  int      `json:"budget" help:"the most bytes of page text in the reply"`
	Quiet   bool     `json:"quiet" help:"after an action, report only trouble"`
}

// narrowingArgs are those of every command with a target.
type narrowingArgs struct {
	In  locator.Target `json:"in" value:"TARGET" help:"look only inside this element"`
	Nth int            `json:"nth" value:"N" help:"take the Nth match, counting from 1"`
}

// actionArgs are those of every action.
type actionArgs struct {
	Why bool `json:"why" help:"say which of the app's code ran"`
}

// IsAction reports whether the command acts on the page, and so takes --why.
func (c *Command) IsAction() bool {
	return c.Runs == InSession && !c.Is(Immediate) && (slices.Contains([]Effect{Input, Upload, Download}, c.Effect) ||
		c.Effect == Navigate && c.Family == Navigation)
}

// CommonFlags lists --in, --nth and --why, as far as the command takes them.
func (c *Command) CommonFlags() (params []Param) {
	if c.TakesTargets() {
		params = paramsOf(reflect.TypeFor[narrowingArgs]())
	}
	if c.IsAction() {
		params = slices.Concat(params, paramsOf(reflect.TypeFor[actionArgs]()))
	}
	return params
}

// Options lists the arguments that the command takes beside its own.
func (c *Command) Options() []Param {
	return append(paramsOf(reflect.TypeFor[sharedArgs]()), c.CommonFlags()...)
}

// OptionsFrom reads the settings that are options.
func OptionsFrom(settings config.Values) page.Options {
	options := page.Defaults
	if settings.Has("timeout") {
		options.Timeout, options.Navigation = settings.Time("timeout"), settings.Time("timeout")
	}
	options.Settle, options.Budget = settings.Time("settle"), settings.Number("budget")
	options.Quiet, options.RealTime = settings.Switch("quiet"), settings.Switch("real-time")
	return options
}

func (c Caller) setOption(options *page.Options, name, word string) (err error) {
	switch name {
	case "timeout":
		options.Timeout, err = config.ParseDuration(word)
		options.Navigation = options.Timeout
	case "settle":
		options.Settle, err = config.ParseDuration(word)
	case "quiet":
		options.Quiet, err = strconv.ParseBool(word)
	case "why":
		options.Why, err = strconv.ParseBool(word)
	case "budget":
		// 0 is no limit, which would flood a model's context.
		if options.Budget, err = strconv.Atoi(word); options.Budget < 0 || options.Budget == 0 && !c.Shell {
			err = strconv.ErrRange
		} else if err == nil {
			err = page.ValidateBudget(options.Budget)
		}
	case "in":
		options.In = locator.Target(word)
		err = options.In.Validate()
	case "nth":
		if options.Nth, err = strconv.Atoi(word); err != nil {
			return fault.New(fault.Usage, "--nth: %.60q is not a whole number", word).WithHint("it counts from 1")
		} else if options.Nth < 1 {
			return fault.New(fault.Usage, "--nth cannot be %d", options.Nth).WithHint("it counts from 1")
		}
	}
	if _, isKnown := errors.AsType[*fault.Error](err); isKnown {
		return fault.From(err).Prefixed("--" + name + ": ")
	} else if err != nil {
		return fault.New(fault.Usage, "--%s cannot be %.40q", name, word).WithHint("see `reins help flags`")
	}
	return nil
}
