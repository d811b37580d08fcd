package doctor

import (
	"fmt"
	"os"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/guard/vault"
)

// checkVault only warns, since a session that uses no vault runs all the same.
func checkVault(own vault.Vault) Check {
	check := Check{Name: "vault", Status: Warning}
	source, err := own.Examine()
	file, fileErr := os.Stat(own.KeyFile())
	switch {
	case err != nil:
		check.Detail, check.Fix = fault.From(err).Message, fault.From(err).Hint
	case source == "":
		check.Status, check.Detail = OK, "none has been made"
	case fileErr == nil && file.Mode().Perm()&0o077 != 0:
		check.Detail, check.Fix = fmt.Sprintf("its key is in %s, which others can read (%04o)", own.KeyFile(),
			file.Mode().Perm()), "chmod 600 that file"
	case fileErr == nil:
		check.Detail = "its key is in " + own.KeyFile() + " (0600), so whoever can read your files can read the vault"
		check.Fix = "put that file's line into " + vault.KeyVariable + " from a secret store, and delete the file"
	default:
		check.Status, check.Detail = OK, "its key is in "+map[vault.Source]string{vault.InKeyring: "the system's keyring",
			vault.InVariable: vault.KeyVariable}[source]
	}
	return check
}
