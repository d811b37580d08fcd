package catalog

import (
	"encoding/json"
	"fmt"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

// Value is a bare value, for scripts to capture.
type Value struct {
	Value     any  `json:"value"`
	Truncated bool `json:"truncated,omitempty"`

	text   string
	notice string
}

// Text is the value and nothing else.
func (v Value) Text() string { return v.text }

// IsFalse is for the value of `is` and of `eval`.
func (v Value) IsFalse() bool {
	encoded, isJSON := v.Value.(json.RawMessage)
	return v.Value == any(false) || isJSON && string(encoded) == "false"
}

// Notice says how much was cut.
func (v Value) Notice() string { return v.notice }

func plainValue[T any](value T, err error) (Value, error) {
	return Value{Value: value, text: display.Printable(fmt.Sprint(value))}, err
}

// textValue cuts a text until its printed form, with a line end, fits the budget. 0 is no limit.
func textValue(text string, budget int, spell func(string) string) Value {
	whole := len(text)
	if budget == 0 || whole < budget && len(spell(text)) < budget {
		return Value{Value: text, text: spell(text)}
	}
	for limit := budget - len("…") - 1; len(text) >= budget || len(spell(text)) >= budget; limit = limit * 9 / 10 {
		text = display.Shorten(text, limit)
	}
	notice := fmt.Sprintf("the value has %d bytes and was cut to the budget of %d; --all prints it whole", whole, budget)
	return Value{Value: text, Truncated: true, text: spell(text), notice: notice}
}

func budgetOf(env command.Env, all bool) int {
	if all {
		return 0
	}
	return env.Options.Budget
}

// jsonValue keeps the output valid JSON: a long string is cut, and any other long value refused.
func jsonValue(encoded json.RawMessage, budget int) (Value, error) {
	var text string
	if encoded[0] == '"' && json.Unmarshal(encoded, &text) == nil {
		return textValue(text, budget, display.Quote), nil
	}
	if budget > 0 && len(encoded) >= budget {
		return Value{}, fault.New(fault.TooLarge, "the script ran, but its result has %d bytes and the budget is %d",
			len(encoded), budget).
			WithHint("return less, or pass --all")
	}
	return Value{Value: encoded, text: display.Printable(string(encoded))}, nil
}

// oversizeValue is jsonValue for a result of which only the start was read.
func oversizeValue(oversize *cdp.OversizeError, budget int) (Value, error) {
	var text string
	// The cut may fall inside an escape.
	for end := len(oversize.Text); end > max(len(oversize.Text)-len(`\ud83d\ude00`), 0); end-- {
		if json.Unmarshal(append(oversize.Text[:end], '"'), &text) == nil {
			value := textValue(text, budget, display.Quote)
			value.notice = fmt.Sprintf("the value has about %d bytes and was cut to the budget of %d; --all prints it whole",
				oversize.Size, budget)
			return value, nil
		}
	}
	return Value{}, fault.New(fault.TooLarge, "the script ran, but its result has about %d bytes and the budget is %d",
		oversize.Size, budget).WithHint("return less, or pass --all")
}

func pageFor(env command.Env, all bool) *page.Page {
	if all {
		return env.Page.Unlimited()
	}
	return env.Page
}
