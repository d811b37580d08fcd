package suite

import (
	"fmt"
	"path/filepath"
	"sync"
	"testing"
)

func TestStepsSavedAtOnceAllArrive(t *testing.T) {
	const runs = 8
	text := "cases:\n"
	for i := range runs {
		text += fmt.Sprintf("  - {name: case%d, steps: [Settle the bill]}\n", i)
	}
	suite, err := Parse(filepath.Join(t.TempDir(), "suite.yaml"), text)
	if err != nil {
		t.Fatal(err)
	}
	var saving sync.WaitGroup
	for _, one := range suite.Cases {
		saving.Go(func() {
			changes := map[FreeStep][]Step{FreeStepOf(one.Name, one.Steps[0]): {PlainStep(`Click "Pay"`)}}
			if err := (&SavedSteps{Suite: suite}).Save(t.Context(), changes); err != nil {
				t.Error(err)
			}
		})
	}
	saving.Wait()
	if saved, err := ReadSavedSteps(suite); err != nil || len(saved) != runs {
		t.Errorf("the file has %v, %v", saved, err)
	}
}
