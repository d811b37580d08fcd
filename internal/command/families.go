package command

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/base/fault"
)

// Family is a section of the help and the reference.
type Family struct {
	Title string
	// Topic is its name for `reins help`.
	Topic string
	// Group is the name by which its tools are chosen. Families may share one.
	Group string
}

// The families.
var (
	Navigation = &Family{"Go somewhere", "navigation", "navigation"}
	Looking    = &Family{"Look", "looking", "values"}
	Pointing   = &Family{"Point", "pointing", "input"}
	Forms      = &Family{"Fill in", "forms", "input"}
	Devices    = &Family{"Use the mouse and keyboard directly", "devices", "input"}
	Values     = &Family{"Read a value", "values", "values"}
	Emulation  = &Family{"Emulate", "emulation", "emulation"}
	SignIns    = &Family{"Sign-ins and storage", "sign-ins", "storage"}
	Tabs       = &Family{"Tabs and dialogs", "tabs", "navigation"}
	Debugging  = &Family{"Debug", "debugging", "debug"}
	Auditing   = &Family{"Compare and audit", "auditing", "debug"}
	Testing    = &Family{"Test", "testing", "checks"}
	Sessions   = &Family{"Sessions", "sessions", "navigation"}
	Scripts    = &Family{"Scripts", "scripts", "scripts"}
	Review     = &Family{"Visual review", "review", "visual"}
	Tools      = &Family{"Tools", "tools", ""}
)

// Families lists them in the order of the help.
var Families = []*Family{
	Navigation, Looking, Pointing, Forms, Devices, Values, Emulation, SignIns, Tabs, Debugging, Auditing, Testing,
	Sessions, Scripts, Review, Tools,
}

// These groups of tools cut across the families.
const (
	// CoreGroup has the commands with the trait Core.
	CoreGroup = "core"
	// BrowserGroup is every tool that drives the browser.
	BrowserGroup = "browser"
	// AllGroups is every tool.
	AllGroups = "all"
)

// Group is the group of tools that offers the command.
func (c *Command) Group() string {
	if c.Is(Core) {
		return CoreGroup
	}
	return c.Family.Group
}

// GroupNames lists the groups that can be chosen.
func GroupNames() []string {
	names := []string{CoreGroup}
	for _, family := range Families {
		if family.Group != "" && !slices.Contains(names, family.Group) {
			names = append(names, family.Group)
		}
	}
	return append(names, BrowserGroup, AllGroups)
}

// ChooseGroups reads names that commas may separate, and spells out "browser" and "all".
func ChooseGroups(lists ...string) (groups []string, err error) {
	known := GroupNames()
	for _, name := range SplitCommas(lists...) {
		if name = strings.ToLower(name); !slices.Contains(known, name) {
			return nil, fault.New(fault.Usage, "there is no group of tools %.40q", name).
				WithHint("choose from: %s", strings.Join(known, ", "))
		}
		for _, group := range known {
			if group == name || name == AllGroups || name == BrowserGroup && group != Review.Group {
				groups = append(groups, group)
			}
		}
	}
	return groups, nil
}

// SplitCommas reads a flag that may be repeated, or have several words between commas.
func SplitCommas(given ...string) []string {
	return strings.FieldsFunc(strings.Join(given, ","), func(r rune) bool { return r == ',' || r == ' ' })
}
