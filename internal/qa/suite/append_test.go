package suite

import "testing"

func TestACaseIsAddedWithoutTouchingTheRest(t *testing.T) {
	for _, each := range [][3]string{
		{"s.yaml", "# Top\n\nurl:   x\n\ncases:\n\n    -   name: 'a'   # First\n\n# On masks\nmask: h1\n",
			"# Top\n\nurl:   x\n\ncases:\n\n    -   name: 'a'   # First\n    - name: b\n\n# On masks\nmask: h1\n"},
		{"s.yaml", "---\n- name: a\n  note: |\n    # Kept\n...\n", "---\n- name: a\n  note: |\n    # Kept\n- name: b\n...\n"},
		{"s.yaml", "cases:\n- name: ä", "cases:\n- name: ä\n- name: b\n"},
		{"s.yaml", "# One\nname: a\n\nurl: /\n", "# One\n- name: a\n\n  url: /\n- name: b\n"},
		{"s.yaml", "cases: [{name: a},] # [sic]\n", "cases: [{name: a},\n  {\n    \"name\": \"b\"\n  }] # [sic]\n"},
		{"s.json", "{\n\t\"cases\": [\n\t\t{\"name\": \"a\"}\n\t],\n\t\"mask\": [\"h1\"]\n}",
			"{\n\t\"cases\": [\n\t\t{\"name\": \"a\"},\n\t  {\n\t    \"name\": \"b\"\n\t  }\n\t],\n\t\"mask\": [\"h1\"]\n}"},
		{"s.json", `{"name": "a"}`, "[{\"name\": \"a\"},\n  {\n    \"name\": \"b\"\n  }\n]"},
	} {
		root, err := parseDocument(each[0], each[1])
		if err != nil {
			t.Fatal(err)
		}
		if got, err := appendCase(each[0], each[1], root, mapping("name", "b")); got != each[2] {
			t.Errorf("%q\nbecame %q, %v", each[1], got, err)
		}
	}
}
