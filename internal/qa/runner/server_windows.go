package runner

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"github.com/reins/reins/internal/browser/launch"
)

func shellCommand(line string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	// cmd.exe reads quotes in its own way, so the line is passed as it is.
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CmdLine: `cmd.exe /d /s /c "` + line + `"`, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP,
	}
	return cmd
}

func stopTree(process *os.Process, _ time.Duration) {
	_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(process.Pid)).Run()
	_ = process.Kill()
}

// killOnExit puts a process into a job that ends when this process's handle to it closes.
func killOnExit(process *os.Process) (release func(), err error) {
	job, err := launch.NewJob()
	if err != nil {
		return nil, err
	}
	release = func() { _ = windows.CloseHandle(job) }
	var refused error
	err = process.WithHandle(
		func(handle uintptr) { refused = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	if err = errors.Join(err, refused); err != nil {
		release()
		return nil, err
	}
	return release, nil
}
