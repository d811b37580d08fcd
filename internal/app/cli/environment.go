package cli

import (
	"os"
	"path/filepath"

	"github.com/reins/reins/internal/command"
)

// fromEnvironment gives the first of a parameter's variables that is set, if any.
func (a *app) fromEnvironment(param command.Param) []string {
	for _, name := range param.Variables {
		if value, _ := a.lookupEnv(name); value != "" {
			return []string{value}
		}
	}
	return nil
}

// nearestFile gives a file of a folder, or of the nearest folder above it that has one.
func nearestFile(folder, name string) []string {
	path := filepath.Join(folder, filepath.FromSlash(name))
	if _, err := os.Stat(path); err == nil {
		return []string{path}
	} else if filepath.Dir(folder) == folder {
		return nil
	}
	return nearestFile(filepath.Dir(folder), name)
}
