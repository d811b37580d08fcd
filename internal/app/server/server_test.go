package server

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reins/reins/internal/guard/keys"
)

func TestABodyHasADeadlineAndACommandHasNot(t *testing.T) {
	store := keys.Store{Path: filepath.Join(t.TempDir(), "keys.json")}
	key, _ := store.Create(t.Context(), keys.Key{Name: "test"})
	s, err := New(Config{Listen: "127.0.0.1:0", Keys: store, ReadTimeout: time.Second})
	if err != nil {
		t.Fatal(err)
	}
	working, cutOff := make(chan struct{}), make(chan struct{})
	s.Handle("/slow", func(w http.ResponseWriter, r *http.Request, _ keys.Key) {
		if body, _ := io.ReadAll(r.Body); string(body) == "whole" {
			close(working)
			<-cutOff
			fmt.Fprint(w, "context: ", r.Context().Err())
		}
	})
	go func() { _ = s.Serve(t.Context()) }()
	send := func(body string) net.Conn {
		conn, err := net.Dial("tcp", s.Address())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		fmt.Fprintf(conn, "POST /slow HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: 5\r\n\r\n%s",
			key, body)
		return conn
	}
	whole := send("whole")
	<-working
	_, _ = io.ReadAll(send("ha"))
	close(cutOff)
	if answer, _ := io.ReadAll(whole); !strings.HasSuffix(string(answer), "context: <nil>") {
		t.Errorf("the command that outlasted the deadline got %q", answer)
	}
}
