package runner

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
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

// tieToLife puts a process into a job that ends when this process's handle to it closes.
func tieToLife(process *os.Process) (release func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	release = func() { _ = windows.CloseHandle(job) }
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		var refused error
		err = process.WithHandle(
			func(handle uintptr) { refused = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
		err = errors.Join(err, refused)
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}
