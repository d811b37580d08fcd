package qa

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

func shellCommand(line string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	// cmd.exe reads quotes in its own way, so the line is passed as it is.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return cmd
}

func stopTree(process *os.Process, _ time.Duration) {
	_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(process.Pid)).Run()
	_ = process.Kill()
}
