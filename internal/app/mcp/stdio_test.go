package mcp

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/reins/reins/internal/agent/tools"
)

func TestAMalformedLineIsAnsweredAndTheServerGoesOn(t *testing.T) {
	in, client := io.Pipe()
	replies, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- Server{Box: &tools.Box{}}.Serve(t.Context(), in, out)
		_ = out.Close()
	}()
	lines := bufio.NewReader(replies)
	for _, each := range [][2]string{
		{`{"jsonrpc": "2.0", "id": 1`, `"code":-32700`},
		{`{"id": 2, "method": "ping"}`, `"id":2`},
		{`[]`, `"code":-32600`},
		{`null`, `"code":-32600`},
		{`{"jsonrpc": "2.0", "id": {}, "method": "ping"}`, `"code":-32600`},
		{strings.Repeat("x", longestLine+10000), `at most`},
		{"\n" + `{"jsonrpc": "2.0", "id": 3, "method": "ping"}` + "\r", `"id":3,"result"`},
	} {
		go func() { _, _ = io.WriteString(client, each[0]+"\n") }()
		if reply, _ := lines.ReadString('\n'); !strings.Contains(reply, each[1]) {
			t.Fatalf("%.60q was answered by %q", each[0], reply)
		}
	}
	if _ = client.Close(); <-ended != nil {
		t.Error("the end of the input is no failure")
	}
}
