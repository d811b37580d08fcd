package config

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/base/files"
)

// Each user has a temporary folder of their own.
func userFolderIn(parent string) string { return filepath.Join(parent, "reins") }

// ShortFolder is for sockets whose proper path is longer than the system allows.
func ShortFolder() string { return userFolderIn(os.TempDir()) }

func currentUser() (*windows.SID, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	return user.User.Sid, nil
}

// isOwnFolder allows for an elevated process, whose files belong to the administrators.
func isOwnFolder(folder string) bool {
	info, statErr := os.Lstat(folder)
	user, userErr := currentUser()
	security, err := windows.GetNamedSecurityInfo(folder, windows.SE_FILE_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if statErr != nil || userErr != nil || err != nil || !info.IsDir() {
		return false
	}
	owner, _, err := security.Owner()
	return err == nil && owner != nil && (owner.Equals(user) || owner.IsWellKnown(windows.WinBuiltinAdministratorsSid))
}

func isWritable(folder string) bool {
	probe, err := os.CreateTemp(folder, ".reins-*")
	return err == nil && probe.Close() == nil && os.Remove(probe.Name()) == nil
}

// MakePrivate creates a folder that only this user can enter, or checks that it is this user's.
// Whoever can reach a session's socket can drive its browser.
func MakePrivate(folder string) error {
	_, missing := os.Lstat(folder)
	err := os.MkdirAll(folder, 0o700)
	if err == nil && missing != nil {
		err = restrictToUser(folder)
	}
	if err != nil {
		return fault.New(fault.Launch, "cannot make the folder %s: %s", folder, files.Cause(err)).
			WithHint("point REINS_HOME at a writable folder")
	}
	if !isOwnFolder(folder) {
		return fault.New(fault.Launch, "%s is a link or belongs to another user", folder).
			WithHint("remove it, or point REINS_HOME at a folder of your own")
	}
	return nil
}

// restrictToUser gives the folder, and all that is made in it, one entry: full access for this user.
func restrictToUser(folder string) error {
	user, err := currentUser()
	if err != nil {
		return err
	}
	security, err := windows.SecurityDescriptorFromString("D:P(A;OICI;FA;;;" + user.String() + ")")
	if err != nil {
		return err
	}
	list, _, err := security.DACL()
	if err != nil {
		return err
	}
	const protected = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	return windows.SetNamedSecurityInfo(folder, windows.SE_FILE_OBJECT, protected, nil, nil, list, nil)
}
