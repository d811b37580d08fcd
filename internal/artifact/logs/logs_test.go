package logs

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/secret"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestFloodedLogsKeepToTheirRoomAndCountEveryLoss(t *testing.T) {
	const rounds = 20_000
	var credentials secret.Set
	console, requests, before := NewConsole(), NewRequests(), liveHeap()
	for i := range rounds {
		// A few are huge, so that a part kept of one would show if it held on to the whole.
		length := i % 300
		if i%200 == 0 {
			length = 1 << 20
		}
		text := fmt.Sprint(i, strings.Repeat("x", length))
		console.Add(engine.Logged{Level: Levels[i%len(Levels)], Text: text, Stack: []engine.CallSite{{URL: text}}}, "t1",
			&credentials)
		requests.Add(engine.Exchange{
			Serial: int64(i + 1), URL: fmt.Sprint("http://localhost/", i), Status: 200 + i%2*300, Posted: make([]byte, i%2000),
			Sent: engine.Headers{{Name: "Accept", Value: strings.Repeat("y", i%100)}},
		}, "t1")
	}
	if grown, room := liveHeap()-before, 2*ConsoleRoom+RequestRoom+FailureRoom; grown > room*5/4 {
		t.Errorf("the logs hold %d bytes, with room for %d", grown, room)
	}
	view := View{Credentials: &credentials}
	if kept := console.List(MessageFilter{}, view); kept.dropped == 0 || len(kept.entries)+kept.dropped != rounds {
		t.Errorf("%d messages were kept and %d dropped", len(kept.entries), kept.dropped)
	}
	if kept := requests.List(RequestFilter{Matches: func(Record) bool { return true }}, view); kept.dropped == 0 ||
		len(kept.entries)+kept.dropped != rounds {
		t.Errorf("%d requests were kept and %d dropped", len(kept.entries), kept.dropped)
	}
}

func TestBodiesAreMaskedByName(t *testing.T) {
	for _, each := range []struct{ contentType, body, want string }{
		{"application/json", `{"user":{"newPassword":"a\"b","otp":123456,"max_tokens":5}}`, `{"user":{"newPassword":"[hidden]","otp":"[hidden]","max_tokens":5}}`},
		{"application/x-www-form-urlencoded", `user%5Bpassword%5D=p%40ss+word&retype=p%40ss+word&author=ada`, `user%5Bpassword%5D=[hidden]&retype=[hidden]&author=ada`},
		{"multipart/form-data", "--x\r\nContent-Disposition: form-data; name=\"_csrf\"\r\n\r\nabc\r\n--x--", "--x\r\nContent-Disposition: form-data; name=\"_csrf\"\r\n\r\n[hidden]\r\n--x--"},
		{"text/html", `<input name="_csrf" value="abcdefg"><script>go("abcdefg")</script>`, `<input name="_csrf" value="[hidden]"><script>go("[hidden]")</script>`},
		{"text/javascript", `token=next(a)`, `token=next(a)`},
	} {
		whole := Whole{Request: contentOf([]byte(each.body), nil)}
		whole.Sent = engine.Headers{{Name: "content-type", Value: each.contentType}}
		if got := string(whole.Masked(&secret.Set{}, false).Request.Data); got != each.want {
			t.Errorf("%s gives %s", each.body, got)
		}
	}
}

func TestAnAddressKeepsAllButItsCredentials(t *testing.T) {
	if got := MaskURL(
		"https://ada:pw@shop.test/a?page=2&X-Amz-Signature=abc#access_token=def",
	); got != "https://ada:[hidden]@shop.test/a?page=2&X-Amz-Signature=[hidden]#access_token=[hidden]" {
		t.Error(got)
	}
}
