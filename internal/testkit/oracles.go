package testkit

import (
	"path/filepath"
	"runtime"
)

// AuditOracles is the node_modules folder into which `.ci/get audit-oracles` puts axe-core and web-vitals.
func AuditOracles() string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "../../.cache/audit/node_modules")
}
