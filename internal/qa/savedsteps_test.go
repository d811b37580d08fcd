package qa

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
	suite, err := ParseSuite(filepath.Join(t.TempDir(), "suite.yaml"), text)
	if err != nil {
		t.Fatal(err)
	}
	var saving sync.WaitGroup
	for _, one := range suite.Cases {
		saving.Go(func() {
			changes := map[freeStep][]Step{freeStepOf(one.Name, one.Steps[0]): {plainStep(`Click "Pay"`)}}
			if err := (&savedSteps{suite: suite}).save(t.Context(), changes); err != nil {
				t.Error(err)
			}
		})
	}
	saving.Wait()
	if saved, err := readSavedSteps(suite); err != nil || len(saved) != runs {
		t.Errorf("the file has %v, %v", saved, err)
	}
}
