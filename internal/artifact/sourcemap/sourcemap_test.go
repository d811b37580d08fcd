package sourcemap

import (
	"strings"
	"testing"
)

func TestPathsAreFromTheProjectsRoot(t *testing.T) {
	for name, want := range map[string]string{
		"Pay.tsx":                             "assets/Pay.tsx",
		"../../src/Pay.tsx":                   "src/Pay.tsx",
		"webpack://shop/./src/Pay.tsx?1f2e":   "src/Pay.tsx",
		"turbopack:///[project]/app/page.js":  "app/page.js",
		"file:///home/shop/app/%5Bid%5D/a.js": "app/[id]/a.js",
	} {
		if got := Display(projectPath("http://localhost/assets/a.js.map", "", name), "/home/shop"); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestALineWithoutMappingsHasNoOrigin(t *testing.T) {
	parsed, err := Parse([]byte("\ufeff"+`{"sources":["a.ts"],"mappings":"AAAA;;IAEA"}`), "")
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[int]int{1: 1, 2: 0, 3: 3, 4: 0} {
		if _, got, _ := parsed.Find(line, 1); got != want {
			t.Errorf("line %d is from line %d, want %d", line, got, want)
		}
	}
}

// In each case ^ marks the throw, and the clause that takes it is the one with the parameter "it".
func TestCatchOf(t *testing.T) {
	for _, code := range []string{
		`try { ^f('}', /[}]/, "é😀") /* } */ } catch (it) {}`,
		`try { if (a) { ^f({ b: 1 }); } try { g() } catch (other) {} } catch (it) {}`,
		`try { try { ^f() } finally { g() } } catch (it) {}`,
		`p.then((a) => { ^f(); }).then(g).catch(it)`,
		"^f()\n  .then(g)\n  .catch(it)",
		`^f(); g().catch(other)`,
		`try { later(() => { ^f(); }); } catch (other) {}`,
		`function a() { ^f() } function b() { try { g() } catch (other) {} }`,
		`function a() { ^f() } g().catch(other)`,
	} {
		before, after, _ := strings.Cut(code, "^")
		line, column := CatchOf(before+after, 1, len(before)+1)
		rest := strings.ReplaceAll((before + after)[Offset(before+after, line, column):], " ", "")
		if line > 0 != strings.Contains(code, "(it)") || line > 0 && !strings.HasPrefix(rest, "catch(it)") {
			t.Errorf("%s is caught at %d:%d", code, line, column)
		}
	}
}

func TestFunctionAt(t *testing.T) {
	const text = "export function Shop() {\n  const pay = async (event) => {\n    if (event) {\n      fail();\n    }\n  };\n" +
		"  render();\n}\nstart();"
	for line, want := range map[int]string{1: "Shop", 4: "pay", 7: "Shop", 9: ""} {
		if got := FunctionAt(text, line, 1); got != want {
			t.Errorf("line %d is in %q, want %q", line, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"sources":["a.ts"],"mappings":"AKAA,C;ADDDD"}`, 2, 1)
	f.Add(`{"sections":[{"offset":{"line":-4},"map":{"mappings":"AAAA"}}]}`, 1, 1)
	f.Fuzz(func(t *testing.T, text string, line, column int) {
		if parsed, err := Parse([]byte(text), ""); err == nil {
			if source, found, _ := parsed.Find(line, column); source != nil && found < 1 {
				t.Errorf("an origin has line %d", found)
			}
		}
	})
}
