//go:build unix

package daemon

import "syscall"

// detached puts the daemon beyond the reach of the terminal's Ctrl-C and hang-up.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
