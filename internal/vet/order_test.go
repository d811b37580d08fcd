package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
)

func TestImportsMustPointDownTheList(t *testing.T) {
	listed := readOrder("# Page\n\n## Packages\n\n| package | job |\n| --- | --- |\n| `cmd/reins` | calls `files` |\n| `page` | acts |\n" +
		"| `files`, `fault` | leaves |\n\n## Tests\n\n| `stray` | elsewhere |\n")
	for _, each := range []struct{ pkg, file, imported, want string }{
		{"cmd/reins", "main.go", "page", ""},
		{"internal/files", "files.go", "fault", ""},
		{"internal/page", "page.go", "page/script", ""},
		{"internal/fault", "fault_test.go", "page", ""},
		{"internal/fault", "fault.go", "files", "files comes before fault"},
		{"internal/files", "files.go", "page/script", "page comes before files"},
		{"internal/pager", "pager.go", "fault", "this package has no place"},
		{"internal/stray", "stray.go", "fault", "this package has no place"},
	} {
		places, said := token.NewFileSet(), ""
		file, err := parser.ParseFile(places, each.file, `package p; import "`+module+"internal/"+each.imported+`"`, 0)
		if err != nil {
			t.Fatal(err)
		}
		listed.check(&analysis.Pass{
			Fset: places, Files: []*ast.File{file}, Pkg: types.NewPackage(module+each.pkg, "p"),
			Report: func(found analysis.Diagnostic) { said = found.Message },
		})
		if !strings.HasPrefix(said, each.want) || each.want == "" && said != "" {
			t.Errorf("%s/%s importing %s gave %q, want %q", each.pkg, each.file, each.imported, said, each.want)
		}
	}
}
