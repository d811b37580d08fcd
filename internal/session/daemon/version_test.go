package daemon_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/session"
	_ "github.com/reins/reins/internal/session/catalog"
	"github.com/reins/reins/internal/session/daemon"
)

func TestADaemonOfAnotherVersionOnlyReportsAndCloses(t *testing.T) {
	t.Setenv("REINS_HOME", t.TempDir())
	plan, _ := json.Marshal(
		daemon.Plan{
			Place: daemon.PlaceOf("old"), Session: session.Config{Name: "old", Version: "0.0.1", Launch: testkit.Launch(t)},
		},
	)
	readiness, ready := io.Pipe()
	ended := make(chan error)
	go func() { ended <- daemon.Serve(t.Context(), bytes.NewReader(plan), ready) }()
	if line, _ := bufio.NewReader(readiness).ReadString('\n'); line != "{}\n" {
		t.Fatalf("the daemon said %s", line)
	}
	client := &daemon.Client{Session: "old", Version: "0.0.2"}

	refused := client.Do(t.Context(), command.Request{Command: "get title"}).Error
	if refused == nil || refused.Code != fault.Version || !strings.Contains(refused.Hint, "reins close --session old") {
		t.Errorf("a command gave %+v", refused)
	}
	if status := client.Do(t.Context(), command.Request{Command: "status"}); !strings.Contains(status.Text,
		"reins 0.0.1") {
		t.Errorf("status gave %+v", status)
	}
	if closed := client.Do(t.Context(), command.Request{Command: "close"}); closed.Error != nil {
		t.Errorf("close gave %+v", closed.Error)
	}
	if err := <-ended; err != nil || len(daemon.Sessions()) > 0 {
		t.Errorf("the daemon ended with %v, leaving %v", err, daemon.Sessions())
	}
}
