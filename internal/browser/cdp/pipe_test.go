package cdp

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	protocol "github.com/chromedp/cdproto/cdp"
)

func FuzzPipeFraming(f *testing.F) {
	f.Add([]byte("{}\x00{\"id\":1}\x00half"), uint16(100))
	f.Add([]byte("\x00\x00"), uint16(0))
	f.Add([]byte(strings.Repeat("x", 70_000)+"\x00after\x00"), uint16(65535))
	f.Fuzz(func(t *testing.T, stream []byte, limit uint16) {
		pipe := NewPipe(io.NopCloser(iotest.HalfReader(bytes.NewReader(stream))), nil)
		pipe.limit = int(limit)
		messages := bytes.Split(stream, []byte{0})
		for _, want := range messages[:len(messages)-1] {
			got, err := pipe.Read()
			oversize, skipped := errors.AsType[*OversizeError](err)
			if skipped != (len(want) > pipe.limit) || skipped && !bytes.HasPrefix(want, oversize.Head) ||
				!skipped && (err != nil || !bytes.Equal(got, want)) {
				t.Fatalf("want %q, got %q, %v", want, got, err)
			}
		}
		if _, err := pipe.Read(); !errors.Is(err, io.EOF) {
			t.Fatalf("an unfinished message gave %v", err)
		}
	})
}

func TestAnswersReachTheirCallsAndADisconnectFailsTheRest(t *testing.T) {
	answers, browser := io.Pipe()
	calls, sink := io.Pipe()
	go func() { _, _ = io.Copy(io.Discard, calls) }()
	pipe := NewPipe(answers, sink)
	pipe.limit = 100
	conn := New(pipe)
	var events []string
	conn.Listen(func(event Event) { events = append(events, event.Method) })
	ask := func() Pending[map[string]string] {
		return Send(Session{Conn: conn}, protocol.Command[protocol.Empty, map[string]string]{Method: "Some.call"},
			protocol.Empty{})
	}
	huge, refused, answered, forgotten := ask(), ask(), ask(), ask()
	_, _ = io.WriteString(browser, `{"id":1,"result":"`+strings.Repeat("x", 200)+`"}`+"\x00not json\x00"+
		`{"id":2,"error":{"code":1,"message":"no"}}`+"\x00"+`{"method":"Some.event","params":{}}`+"\x00"+
		`{"id":3,"result":{"text":"lone \ud800"},"newField":1}`+"\x00")
	browser.Close()

	if _, ok := errors.AsType[*OversizeError](huge.Wait(t.Context())); !ok {
		t.Error("the oversize answer did not fail its call")
	}
	if err := refused.Wait(t.Context()); err == nil || err.Error() != "the browser refused Some.call: no" {
		t.Errorf("the refusal gave %v", err)
	}
	if result, err := answered.Result(t.Context()); err != nil || result["text"] != "lone \ufffd" || len(events) != 1 {
		t.Errorf("got %q, %v after the events %v", result, err, events)
	}
	if err := forgotten.Wait(t.Context()); !errors.Is(err, ErrClosed) {
		t.Errorf("the unanswered call gave %v", err)
	}
}
