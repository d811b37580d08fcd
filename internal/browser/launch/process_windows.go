package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// jobs holds each browser's Job Object by the id of its first process.
var jobs sync.Map

// startInGroup names the pipe's inherited handles on the command line, as Chrome expects here.
// The browser starts suspended, so that it is in the job before it has any children. The job ends
// them all when its handle closes, so they cannot outlive a killed daemon.
func startInGroup(command *exec.Cmd, input, output *os.File) (err error) {
	handles := []syscall.Handle{syscall.Handle(input.Fd()), syscall.Handle(output.Fd())}
	for _, handle := range handles {
		err = errors.Join(err, syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT))
	}
	command.Args = append(command.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	command.SysProcAttr = &syscall.SysProcAttr{
		AdditionalInheritedHandles: handles,
		CreationFlags:              windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW,
	}
	if err == nil {
		err = command.Start()
	}
	if err == nil {
		if err = resumeInJob(command.Process.Pid); err != nil {
			_ = command.Process.Kill()
			_ = command.Wait()
		}
	}
	return err
}

// NewJob creates a Job Object that kills its processes when its handle is closed.
func NewJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

func resumeInJob(pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME,
		false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	job, err := NewJob()
	if err != nil {
		return err
	}
	err = windows.AssignProcessToJobObject(job, process)
	// Go keeps no handle of the first thread, so the whole process is resumed.
	if err == nil {
		resume := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
		if status, _, _ := resume.Call(uintptr(process)); status != 0 {
			err = windows.NTStatus(status)
		}
	}
	if err != nil {
		return errors.Join(err, windows.CloseHandle(job))
	}
	jobs.Store(pid, job)
	return nil
}

func killGroup(leader *os.Process) {
	if found, ok := jobs.LoadAndDelete(leader.Pid); ok {
		job, _ := found.(windows.Handle)
		_ = windows.TerminateJobObject(job, 1)
		_ = windows.CloseHandle(job)
	}
}

// IsRunning reports whether a process lives.
func IsRunning(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return errors.Is(err, windows.ERROR_ACCESS_DENIED)
	}
	defer windows.CloseHandle(process)
	event, _ := windows.WaitForSingleObject(process, 0)
	return event == uint32(windows.WAIT_TIMEOUT)
}

func segfaulted(exit *os.ProcessState) bool {
	return uint32(exit.ExitCode()) == uint32(windows.STATUS_ACCESS_VIOLATION)
}
