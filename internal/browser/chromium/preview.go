package chromium

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/reins/reins/internal/browser/cdp"
)

// stackLine begins each call in the description of an Error.
const stackLine = "\n    at "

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
	case value.Preview != nil && value.Subtype != runtime.RemoteObjectSubtypeError:
		return previewObject(value.Preview)
	default:
		return withoutStack(cmp.Or(value.Description, string(value.Value), string(value.Type)))
	}
}

func withoutStack(description string) string {
	message, _, _ := strings.Cut(description, stackLine)
	return message
}

// previewObject spells the first few members that Chrome took as the object was logged.
func previewObject(object *runtime.ObjectPreview) string {
	switch {
	case object.Type == "string":
		return "'" + object.Description + "'"
	case object.Type != "object",
		object.Subtype == "null",
		object.Subtype == "node",
		object.Subtype == "date",
		object.Subtype == "regexp",
		object.Subtype == "error":
		return withoutStack(object.Description)
	}
	isList := object.Subtype == "array" || object.Subtype == "typedarray"
	var members []string
	for _, entry := range object.Entries {
		if entry.Key == nil {
			members = append(members, previewObject(entry.Value))
		} else {
			members = append(members, previewObject(entry.Key)+" => "+previewObject(entry.Value))
		}
	}
	for _, property := range object.Properties {
		if _, err := strconv.Atoi(property.Name); isList && err == nil {
			members = append(members, previewProperty(property))
		} else if len(object.Entries) == 0 {
			members = append(members, property.Name+": "+previewProperty(property))
		}
	}
	if object.Overflow {
		members = append(members, "…")
	}
	text := "{" + strings.Join(members, ", ") + "}"
	if isList {
		text = "[" + strings.Join(members, ", ") + "]"
	}
	if object.Description == "Object" || strings.HasPrefix(object.Description, "Array(") && !object.Overflow {
		return text
	}
	return object.Description + " " + text
}

func previewProperty(property *runtime.PropertyPreview) string {
	switch {
	case property.ValuePreview != nil:
		return previewObject(property.ValuePreview)
	case property.Type == "string":
		return "'" + property.Value + "'"
	case property.Type == "object" && property.Value == "Object":
		return "{…}"
	default:
		return withoutStack(cmp.Or(property.Value, string(property.Type)))
	}
}
