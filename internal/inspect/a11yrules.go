package inspect

import (
	"slices"
	"strings"
)

// builtInRule describes a rule that the page script checks. It has the name of axe-core's equivalent rule.
type builtInRule struct {
	name, impact string
	// wcag is a success criterion and its level, and empty for a best practice.
	wcag string
	fix  string
}

const (
	nameRoleValue = "4.1.2 A"
	nonText       = "1.1.1 A"
	relationships = "1.3.1 A"
	labelFix      = "give it a <label for>, or aria-label"
	textFix       = "give it visible text, or aria-label"
)

var builtInRules = []builtInRule{
	{"button-name", "critical", nameRoleValue, textFix},
	{"input-button-name", "critical", nameRoleValue, "give it a value, or aria-label"},
	{"link-name", "serious", "2.4.4 A", "give it visible text, aria-label, or an image with alt"},
	{"summary-name", "serious", nameRoleValue, textFix},
	{"aria-command-name", "serious", nameRoleValue, textFix},
	{"aria-tab-name", "serious", nameRoleValue, textFix},
	{"label", "critical", nameRoleValue, labelFix},
	{"select-name", "critical", nameRoleValue, labelFix},
	{"aria-input-field-name", "serious", nameRoleValue, "point aria-labelledby at its label, or give it aria-label"},
	{"aria-toggle-field-name", "serious", nameRoleValue, textFix},
	{"aria-progressbar-name", "serious", nonText, "give it aria-label or aria-labelledby"},
	{"aria-dialog-name", "serious", "", "point aria-labelledby at its heading"},
	{"frame-title", "serious", nameRoleValue, "give it a title that says what it holds"},
	{"image-alt", "critical", nonText, `give it alt text, or alt="" if it is decoration`},
	{"input-image-alt", "critical", nonText, "give it alt text that names the action"},
	{"role-img-alt", "serious", nonText, "give it aria-label, or aria-hidden=true if it is decoration"},
	{"svg-img-alt", "serious", nonText, "give it a <title> or aria-label, or aria-hidden=true if it is decoration"},
	{"color-contrast", "serious", "1.4.3 AA", "move the text's colour further from its background's"},
	{"heading-order", "moderate", "", "go down one level at a time, and set the size with CSS"},
	{"empty-heading", "minor", "", "give it text, or remove it"},
	{"document-title", "serious", "2.4.2 A", "add a <title> that names the page"},
	{"html-has-lang", "serious", "3.1.1 A", `name the language, as in <html lang="en">`},
	{"html-lang-valid", "serious", "3.1.1 A", "use a language tag such as en or pt-BR"},
	{"valid-lang", "serious", "3.1.2 AA", "use a language tag such as en or pt-BR"},
	{"aria-roles", "critical", nameRoleValue, "use a role that ARIA has, or none"},
	{"aria-valid-attr", "critical", nameRoleValue, "correct the spelling of the attribute"},
	{"aria-valid-attr-value", "critical", nameRoleValue, "use a value that the attribute takes; an id must exist"},
	{"aria-allowed-attr", "critical", nameRoleValue, "remove the attribute, or use a role that has it"},
	{"aria-prohibited-attr", "serious", nameRoleValue, "give it a role, since aria-label is not read without one"},
	{"aria-required-attr", "critical", nameRoleValue, "add the attribute that the role needs"},
	{"aria-required-parent", "critical", relationships, "put it inside the role that it belongs to"},
	{
		"aria-required-children", "critical", relationships,
		"move the other content out, or give it a role that belongs there",
	},
	{
		"nested-interactive", "serious", nameRoleValue,
		"move the inner control out, since a screen reader does not announce it",
	},
	{
		"aria-hidden-focus", "serious", nameRoleValue,
		"use inert in place of aria-hidden, or give the controls inside tabindex=-1",
	},
	{"aria-hidden-body", "critical", nameRoleValue, "remove aria-hidden from <body>"},
}

// tags are spelled as axe-core spells them.
func (r builtInRule) tags() []string {
	criterion, level, isWCAG := strings.Cut(r.wcag, " ")
	if !isWCAG {
		return []string{"best-practice"}
	}
	return []string{"wcag2" + strings.ToLower(level), "wcag" + strings.ReplaceAll(criterion, ".", "")}
}

func (r builtInRule) hasAny(tags []string) bool {
	return len(tags) == 0 || slices.ContainsFunc(r.tags(), func(tag string) bool { return slices.Contains(tags, tag) })
}

// criteriaOf turns axe-core's tags, such as wcag2aa and wcag143, into "1.4.3 AA".
func criteriaOf(tags []string) string {
	var criteria []string
	level := ""
	for _, tag := range tags {
		rest, isWCAG := strings.CutPrefix(tag, "wcag")
		if digits := strings.TrimRight(rest, "a"); !isWCAG || strings.Trim(digits, "0123456789") != "" {
			continue
		} else if digits != rest {
			level = " " + strings.ToUpper(rest[len(digits):])
		} else if len(digits) >= 3 {
			criteria = append(criteria, digits[:1]+"."+digits[1:2]+"."+digits[2:])
		}
	}
	return strings.TrimSpace(strings.Join(criteria, ", ") + level)
}
