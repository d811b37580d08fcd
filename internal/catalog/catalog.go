// Package catalog declares the commands, a file for each family.
package catalog

import "github.com/reins/reins/internal/command"

// All lists the families in the order of the help.
func All() command.Catalog {
	return command.Catalog{navigation(), looking(), pointing(), forms(), devices(), reading(), emulation(), signedIn(), tabs(), debugging(), auditing(), checks(), sessions()}
}

type noArgs struct{}
