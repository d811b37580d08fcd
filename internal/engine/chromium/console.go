package chromium

import (
	"cmp"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/engine"
)

func (t *tab) handleConsole(event cdp.Event) {
	listen := t.browser.options.Listen
	switch event.Method {
	case runtime.ConsoleAPICalled.Method:
		on(event, func(e runtime.EventConsoleAPICalled) {
			if e.Type == runtime.ConsoleAPICalledTypeError || e.Type == runtime.ConsoleAPICalledTypeAssert {
				listen(engine.ConsoleError{Tab: t, Text: consoleText(e.Args)})
			}
		})
	case runtime.ExceptionThrown.Method:
		on(event, func(e runtime.EventExceptionThrown) {
			thrown := e.ExceptionDetails
			listen(engine.Exception{Tab: t, Text: exceptionText(thrown), URL: thrown.URL, Line: int(thrown.LineNumber) + 1})
		})
	case runtime.BindingCalled.Method:
		on(event, func(e runtime.EventBindingCalled) {
			if e.Name == noteBinding {
				listen(engine.Note{Tab: t, Text: e.Payload})
			}
		})
	}
}

func exceptionText(thrown *runtime.ExceptionDetails) string {
	if thrown.Exception == nil {
		return thrown.Text
	}
	return preview(thrown.Exception)
}

// consoleText joins the arguments as the console does, filling in %s and its kin.
func consoleText(args []*runtime.RemoteObject) string {
	if len(args) == 0 {
		return ""
	}
	var text strings.Builder
	format, rest := preview(args[0]), args[1:]
	for i := 0; i < len(format); i++ {
		if format[i] != '%' || i+1 == len(format) || len(rest) == 0 || !strings.ContainsRune("sdifoOc", rune(format[i+1])) {
			text.WriteByte(format[i])
			continue
		}
		if i++; format[i] != 'c' {
			text.WriteString(preview(rest[0]))
		}
		rest = rest[1:]
	}
	for _, arg := range rest {
		text.WriteString(" " + preview(arg))
	}
	return text.String()
}

func preview(value *runtime.RemoteObject) string {
	var text string
	switch {
	case value.Type == runtime.RemoteObjectTypeString && cdp.Decode(value.Value, &text) == nil:
		return text
	case value.Subtype == runtime.RemoteObjectSubtypeError:
		message, _, _ := strings.Cut(value.Description, "\n    at ")
		return message
	case value.Preview != nil && len(value.Preview.Properties) > 0:
		fields := make([]string, len(value.Preview.Properties))
		for i, property := range value.Preview.Properties {
			fields[i] = property.Name + ": " + property.Value
		}
		return "{" + strings.Join(fields, ", ") + "}"
	default:
		return cmp.Or(value.Description, string(value.Value), string(value.Type))
	}
}
