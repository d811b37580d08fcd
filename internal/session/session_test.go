package session_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/dev/testkit"
	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/session"
	_ "github.com/reins/reins/internal/session/catalog"
)

// saboteur turns one call into a call that Chrome refuses.
type saboteur struct {
	cdp.Transport
	// countdown reaches 0 at that call.
	countdown *atomic.Int64
}

var methodField = regexp.MustCompile(`"method":"[^"]+"`)

func (s saboteur) Write(message []byte) error {
	if s.countdown.Add(-1) == 0 {
		message = methodField.ReplaceAll(message, []byte(`"method":"No.suchCall"`))
	}
	return s.Transport.Write(message)
}

func TestEachFailedCallOfAClickIsAnErrorAndLeaksNothing(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	folder := t.TempDir()
	if err := os.WriteFile(
		filepath.Join(folder, "page.html"), []byte(`<button onclick="this.after('done')">Go</button>`), 0o644,
	); err != nil {
		t.Fatal(err)
	}
	site := testkit.NewSite(folder)
	defer site.Close()
	var countdown atomic.Int64
	config := session.Config{Launch: testkit.Launch(t)}
	config.Launch.Wrap = func(inner cdp.Transport) cdp.Transport { return saboteur{inner, &countdown} }
	running, err := session.Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer running.Close()
	do := func(name string, args map[string]string) command.Response {
		encoded, _ := json.Marshal(args)
		options := page.Defaults
		options.Timeout = time.Minute
		return running.Do(t.Context(), command.Request{Command: name, Args: encoded, Options: options})
	}
	for nth := int64(1); ; nth++ {
		if opened := do("open", map[string]string{"url": site.Base + "/page.html"}); opened.Error != nil {
			t.Fatalf("after call %d had failed: %v", nth-1, opened.Error)
		}
		countdown.Store(nth)
		clicked := do("click", map[string]string{"target": "button"})
		if reached := countdown.Swap(0) <= 0; reached != (clicked.Error != nil) {
			t.Fatalf("with call %d failing (reached: %t), the click gave %+v", nth, reached, clicked)
		} else if !reached {
			if nth < 6 {
				t.Fatalf("a click made only %d calls", nth-1)
			}
			return
		}
	}
}
