package engine

import (
	"slices"
	"testing"
)

func TestTheLastStatementIsReturnedWhateverSpaceFollowsIt(t *testing.T) {
	const want = "const a = await 1\n\nreturn (a + 1\n)"
	for _, end := range []string{"", ";\n", "\n\u00a0", "\n\f\n"} {
		if bodies := FunctionBodies("const a = await 1\na + 1" + end); !slices.Contains(bodies, want) {
			t.Errorf("with %q at the end the bodies are %q", end, bodies)
		}
	}
}
