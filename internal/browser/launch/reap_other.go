//go:build !linux

package launch

// Elsewhere the system's first process reaps orphans.

func adoptOrphans() {}

func reapGroup(int) {}
