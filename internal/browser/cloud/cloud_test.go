package cloud

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/reins/reins/internal/base/fault"
)

const testKey = "key-0123456789"

// standIn plays Kernel's API on loopback. It gives each reply once, as a status and a body, and lists the calls.
func standIn(t *testing.T, replies ...string) (account *Account, calls func() string) {
	var mu sync.Mutex
	var seen []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		reply := "400 unexpected"
		if len(seen) < len(replies) && r.Header.Get("Authorization") == "Bearer "+testKey {
			reply = replies[len(seen)]
		}
		seen = append(seen, r.Method+" "+r.URL.Path)
		status, _ := strconv.Atoi(reply[:3])
		w.Header().Set("Retry-After", "0")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, reply[3:])
	}))
	t.Cleanup(server.Close)
	t.Setenv("KERNEL_BASE_URL", server.URL+"/")
	t.Setenv("KERNEL_API_KEY", testKey+"\n")
	account, err := ReadAccount(t.Context(), "kernel", filepath.Join(t.TempDir(), "run", "ledger"))
	if err != nil {
		t.Fatal(err)
	}
	return account, func() string {
		mu.Lock()
		defer mu.Unlock()
		return strings.Join(seen, ", ")
	}
}

const created = `200 {"session_id":"s1","cdp_ws_url":"ws://127.0.0.1/s1"}`

func TestWhatIsRentedIsReleasedOnce(t *testing.T) {
	const create, release = "POST /browsers", ", DELETE /browsers/s1"
	for _, each := range []struct {
		name        string
		replies     []string
		calls, says string
	}{
		{"plain", []string{created, "200"}, create + release, ""},
		{"busy at first", []string{"429", created, "200"}, create + ", " + create + release, ""},
		{"ended by itself", []string{created, "404"}, create + release, ""},
		{"no address", []string{`200 {"session_id":"s1"}`, "200"}, create + release, "lacks the session's id or address"},
		{"may have been created", []string{"500"}, create, "status page"},
		{"redirected", []string{"307"}, create, "gave no browser"},
		{"not JSON", []string{"200 <html>"}, create, "not the JSON"},
		{"refused", []string{`401 {"message":"bad ` + testKey + `"}`}, create, "check KERNEL_API_KEY"},
	} {
		account, calls := standIn(t, each.replies...)
		lease, err := account.Rent(t.Context())
		if err == nil {
			err = errors.Join(lease.Release(), lease.Release())
		}
		said := ""
		if err != nil {
			said = fault.From(err).Text()
		}
		left, _ := os.ReadDir(account.Ledger)
		if calls() != each.calls || len(left) > 0 || (said == "") != (each.says == "") || !strings.Contains(said, each.says) || strings.Contains(said, testKey) {
			t.Errorf("%s: called %s, left %v, and said %q", each.name, calls(), left, said)
		}
	}
}

func TestASweepReleasesOnlyWhatWasLeftBehind(t *testing.T) {
	account, calls := standIn(t, created, "403", "200")
	lease, err := account.Rent(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	sweep := func(when, want string) {
		t.Helper()
		if got := strings.Join(Sweep(t.Context(), account.Ledger), "\n"); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: %q, after %s", when, got, calls())
		}
	}
	sweep("in use", "")
	if lease.Release() == nil {
		t.Fatal("a refused release passed")
	}
	t.Setenv("KERNEL_BASE_URL", account.Base+"/other")
	sweep("with another address", "rented at another address")
	t.Setenv("KERNEL_BASE_URL", account.Base)
	sweep("left behind", "released a kernel browser")
	sweep("released", "")
}

func TestBadVariablesAreRefusedWithoutBeingQuoted(t *testing.T) {
	for _, each := range [][3]string{
		{"http://127.0.0.1", " ", "needs a key"},
		{"http://127.0.0.1", "hunter2 x", "KERNEL_API_KEY has a space"},
		{"http://ada:hunter2@127.0.0.1", testKey, "KERNEL_BASE_URL is not"},
		{"http://127.0.0.1?token=hunter2", testKey, "KERNEL_BASE_URL is not"},
		{"ws://127.0.0.1", testKey, "KERNEL_BASE_URL is not"},
	} {
		t.Setenv("KERNEL_BASE_URL", each[0])
		t.Setenv("KERNEL_API_KEY", each[1])
		if _, err := ReadAccount(t.Context(), "kernel", ""); !fault.Is(err, fault.Usage) || !strings.Contains(err.Error(), each[2]) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", each, err)
		}
	}
}

func TestALiveViewLinkHoldsNoKeyAndForgesNoLine(t *testing.T) {
	for link, want := range map[string]bool{
		"https://a.test/live": true, "https://a.test/?k=" + testKey: false, "https://a.test/\nok": false, "javascript:x": false,
	} {
		if got := (&Account{Key: testKey}).showable(link); (got != "") != want {
			t.Errorf("%q gave %q", link, got)
		}
	}
}
