package cli

import (
	"os"

	"github.com/reins/reins/internal/command"
)

// fromEnvironment gives the first of a parameter's variables that is set, if any.
func fromEnvironment(param command.Param) []string {
	for _, name := range param.Variables {
		if value := os.Getenv(name); value != "" {
			return []string{value}
		}
	}
	return nil
}
