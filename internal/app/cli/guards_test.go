package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/session"
)

func TestNoCommandSlipsPastAPolicyThatDeniesAll(t *testing.T) {
	for _, text := range []string{`deny: ["*"]`, `allow: []`, `deny: [navigate, read, input, script, upload, download, storage, network]`} {
		settings, path := session.Config{Launch: testkit.Launch(t)}, filepath.Join(t.TempDir(), "policy.yaml")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if err := settings.Guards.Load(path, nil, true); err != nil {
			t.Fatal(err)
		}
		guarded, err := session.Start(context.Background(), settings)
		if err != nil {
			t.Fatal(err)
		}
		eachExample(t, func(example string, request command.Request) {
			// A session must always be able to be seen and ended.
			if slices.Contains([]string{"status", "close"}, request.Command) ||
				command.Find(request.Command).Runs != command.InSession {
				return
			}
			if response := guarded.Do(context.Background(), request); response.Error == nil ||
				response.Error.Code != fault.Denied {
				t.Errorf("under %s, `%s` gave %+v", text, example, response)
			}
		})
		guarded.Close()
	}
}
