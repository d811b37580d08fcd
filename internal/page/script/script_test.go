package script

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

// The modules share one scope once joined, where a second function of a name would silently replace the first.
func TestModulesCanBeJoined(t *testing.T) {
	declaration := regexp.MustCompile(`(?m)^(?:export )?(?:async )?(?:function|const|let|class) (\w+)`)
	everything := Main()
	for method := range entriesByMethod() {
		everything += Part(method)
	}
	names, _ := fs.Glob(sources, "*.js")
	homes := map[string]string{}
	for _, name := range names {
		source, _ := sources.ReadFile(name)
		for _, match := range declaration.FindAllStringSubmatch(string(source), -1) {
			if other, taken := homes[match[1]]; taken {
				t.Errorf("%s is declared in %s and in %s", match[1], other, name)
			}
			if homes[match[1]] = name; !strings.Contains(everything, strings.TrimPrefix(match[0], "export ")) {
				t.Errorf("%s of %s is not in the joined script", match[1], name)
			}
			if strings.HasPrefix(match[0], "export let") {
				t.Errorf("%s exports the variable %s, of which a part would see only a copy", name, match[1])
			}
		}
	}
}

func TestTheCoreStaysSmall(t *testing.T) {
	const most = 165_000
	if len(Main()) > most {
		t.Errorf("every frame parses %d bytes; make what is seldom used a part", len(Main()))
	}
	t.Log(len(Main()), "bytes")
}
