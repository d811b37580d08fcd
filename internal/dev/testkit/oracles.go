package testkit

import (
	"os"
	"path/filepath"
)

// AuditOracles is the node_modules folder into which `.ci/get audit-oracles` puts axe-core and web-vitals.
func AuditOracles() string {
	return inRepository(".cache/audit/node_modules")
}

// inRepository makes a path from the repository's root absolute.
func inRepository(path string) string {
	// A test runs in its package's folder.
	root, _ := filepath.Abs(".")
	for ; filepath.Dir(root) != root; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(root, path)
}
