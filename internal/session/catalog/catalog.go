// Package catalog declares the commands. A family has a file that lists them, and its larger ones have their own.
package catalog

import "github.com/reins/reins/internal/command"

// All lists the families in the order of the help.
func All() command.Catalog {
	return command.Catalog{navigation(), looking(), pointing(), forms(), devices(), reading(), emulation(), signedIn(), tabs(), debugging(), auditing(), checks(), sessions()}
}

type noArgs struct{}
