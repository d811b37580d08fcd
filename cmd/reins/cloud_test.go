package main

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reins/reins/internal/dev/testkit"
)

const (
	cloudKey    = "key-3f9a61c07be2"
	socketToken = "signed-77d1e04c9ab3"
)

// cloudStandIn plays the APIs of the five providers. It refuses what their specifications refuse, and starts a real
// Chromium for each session.
type cloudStandIn struct {
	*http.ServeMux
	log                 *observer
	executable, folder  string
	address, socketBase string

	mu       sync.Mutex
	last     int
	browsers map[string]*testkit.Debuggable
	// failures holds the status of the next create, connect or release.
	failures map[string]int
	// notBefore is the end of the wait that a 429 asked for.
	notBefore time.Time
}

// startCloud implements the script command `cloud`.
func startCloud(ts *testscript.TestScript, _ bool, _ []string) {
	c := &cloudStandIn{
		ServeMux: http.NewServeMux(), log: eventsOf(ts), executable: ts.Getenv("REINS_EXECUTABLE_PATH"),
		folder: ts.MkAbs("cloud"), browsers: map[string]*testkit.Debuggable{}, failures: map[string]int{},
	}
	server := httptest.NewServer(c)
	c.address, c.socketBase = server.URL, "ws"+strings.TrimPrefix(server.URL, "http")
	c.route()
	ts.Defer(func() {
		server.Close()
		for _, left := range c.browsers {
			left.Stop()
		}
	})
	for _, name := range strings.Fields("CLOUD BROWSERBASE_BASE_URL BROWSERLESS_API_URL BROWSER_USE_BASE_URL " +
		"KERNEL_BASE_URL BEDROCK_AGENTCORE_DP_ENDPOINT") {
		ts.Setenv(name, server.URL)
	}
	for _, name := range strings.Fields("KEY BROWSERBASE_API_KEY BROWSERLESS_TOKEN BROWSER_USE_API_KEY KERNEL_API_KEY " +
		"AWS_SECRET_ACCESS_KEY") {
		ts.Setenv(name, cloudKey)
	}
	ts.Setenv("AWS_ACCESS_KEY_ID", "AKIDSTANDIN")
	ts.Setenv("AWS_SESSION_TOKEN", "temporary-5c2e")
	ts.Setenv("AWS_REGION", "eu-west-1")
	ts.Setenv("SIGNED", socketToken)
}

type object = map[string]any

func (c *cloudStandIn) route() {
	header := func(name, prefix string) authorizer {
		return func(r *http.Request, _ []byte) bool { return r.Header.Get(name) == prefix+cloudKey }
	}
	socket := func(id string) string { return c.socketBase + "/socket/" + id + "?token=" + socketToken }
	live := func(id string) string { return c.address + "/live/" + id }

	base := header("X-BB-API-Key", "")
	c.create("POST /v1/sessions", base, "projectId timeout browserSettings",
		func(id string) object { return object{"id": id, "connectUrl": socket(id)} })
	c.api("GET /v1/sessions/{id}/debug", base, "", func(r *http.Request, _ object) (int, any) {
		return http.StatusOK, object{"debuggerFullscreenUrl": live(r.PathValue("id"))}
	})
	c.release("POST /v1/sessions/{id}", base, "status projectId",
		func(_ *http.Request, body object) bool { return body["status"] == "REQUEST_RELEASE" })

	less := func(r *http.Request, _ []byte) bool { return r.FormValue("token") == cloudKey }
	c.create("POST /session", less, "ttl", func(id string) object {
		return object{"id": id, "connect": socket(id), "stop": c.address + "/session/" + id + "?token=" + cloudKey}
	})
	c.release("DELETE /session/{id}", less, "",
		func(r *http.Request, _ object) bool { return r.FormValue("force") == "true" })

	use := header("X-Browser-Use-API-Key", "")
	c.create("POST /api/v4/browsers", use, "timeout proxyCountryCode", func(id string) object {
		return object{"id": id, "cdpUrl": c.address + "/cdp/" + id, "liveUrl": live(id)}
	})
	c.HandleFunc("GET /cdp/{id}/json/version", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(object{"webSocketDebuggerUrl": socket(r.PathValue("id"))})
	})
	c.release("PATCH /api/v4/browsers/{id}", use, "action",
		func(_ *http.Request, body object) bool { return body["action"] == "stop" })

	kernel := header("Authorization", "Bearer ")
	c.create("POST /browsers", kernel, "", func(id string) object {
		return object{"session_id": id, "cdp_ws_url": socket(id), "browser_live_view_url": live(id)}
	})
	c.release("DELETE /browsers/{id}", kernel, "", func(*http.Request, object) bool { return true })

	c.create(
		"PUT /browsers/aws.browser.v1/sessions/start",
		isSigned,
		"name sessionTimeoutSeconds clientToken",
		func(id string) object {
			stream := c.socketBase + "/browser-streams/aws.browser.v1/sessions/" + id + "/automation"
			return object{"sessionId": id, "streams": object{"automationStream": object{"streamEndpoint": stream}}}
		},
	)
	c.release(
		"PUT /browsers/aws.browser.v1/sessions/stop",
		isSigned,
		"clientToken",
		func(r *http.Request, body object) bool {
			r.SetPathValue("id", r.FormValue("sessionId"))
			return len(fmt.Sprint(body["clientToken"])) >= 33
		},
	)

	c.connect("GET /socket/{id}", func(r *http.Request, _ []byte) bool { return r.FormValue("token") == socketToken })
	c.connect("GET /browser-streams/aws.browser.v1/sessions/{id}/automation", isSigned)
	c.HandleFunc("GET /next", func(_ http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		for step := range r.URL.Query() {
			c.failures[step], _ = strconv.Atoi(r.FormValue(step))
		}
	})
}

type authorizer func(r *http.Request, body []byte) bool

func (c *cloudStandIn) api(
	pattern string, authorized authorizer, known string, answer func(*http.Request, object) (int, any),
) {
	c.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		var body object
		isValid := len(raw) == 0 || json.Unmarshal(raw, &body) == nil && r.Header.Get("Content-Type") == "application/json"
		for name := range body {
			isValid = isValid && slices.Contains(strings.Fields(known), name)
		}
		// As some real ones do, it repeats the request in its complaints.
		status, reply := http.StatusBadRequest, any(
			object{
				"message": fmt.Sprint("refused ", c.address, r.URL, " with ", r.Header["Authorization"], r.Header["X-Bb-Api-Key"]),
			},
		)
		c.mu.Lock()
		defer c.mu.Unlock()
		if !authorized(r, raw) {
			status = http.StatusUnauthorized
		} else if isValid {
			var given any
			if status, given = answer(r, body); given != nil {
				reply = given
			}
		}
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply)
	})
}

// failure must be called with c.mu held.
func (c *cloudStandIn) failure(step string) int {
	status := c.failures[step]
	if delete(c.failures, step); time.Now().Before(c.notBefore) {
		return http.StatusTeapot
	}
	if status == http.StatusTooManyRequests {
		c.notBefore = time.Now().Add(time.Second)
	}
	return status
}

func (c *cloudStandIn) create(pattern string, authorized authorizer, known string, describe func(id string) object) {
	c.api(pattern, authorized, known, func(_ *http.Request, body object) (int, any) {
		if status := c.failure("create"); status != 0 {
			return status, nil
		}
		c.last++
		id := fmt.Sprint("s", c.last)
		browser, err := testkit.StartDebuggable(c.executable, c.folder+id, "")
		if err != nil {
			return http.StatusInternalServerError, nil
		}
		c.browsers[id] = browser
		c.log.note(fmt.Sprint("created ", body))
		return http.StatusCreated, describe(id)
	})
}

func (c *cloudStandIn) release(
	pattern string, authorized authorizer, known string, isRight func(*http.Request, object) bool,
) {
	c.api(pattern, authorized, known, func(r *http.Request, body object) (int, any) {
		if status := c.failure("release"); status != 0 {
			return status, nil
		}
		if !isRight(r, body) {
			return http.StatusUnprocessableEntity, nil
		}
		browser := c.browsers[r.PathValue("id")]
		if browser == nil {
			return http.StatusNotFound, nil
		}
		delete(c.browsers, r.PathValue("id"))
		browser.Stop()
		c.log.note("released")
		return http.StatusOK, object{}
	})
}

func (c *cloudStandIn) connect(pattern string, authorized authorizer) {
	c.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		browser, status := c.browsers[r.PathValue("id")], c.failure("connect")
		c.mu.Unlock()
		if browser == nil || !authorized(r, nil) {
			status = http.StatusForbidden
		}
		if status != 0 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(status)
			return
		}
		front{onCall: func(each *call) string { onAnotherDisk(each, c.folder); return "" }}.serve(w, r, browser)
	})
}

// isSigned checks Signature Version 4 by its specification, and so without the signer that reins uses.
func isSigned(r *http.Request, body []byte) bool {
	var credential, names, signature string
	fields := strings.NewReplacer(",", " ", "=", " ").Replace(r.Header.Get("Authorization"))
	_, err := fmt.Sscanf(fields, "AWS4-HMAC-SHA256 Credential %s SignedHeaders %s Signature %s", &credential, &names,
		&signature)
	date := r.Header.Get("X-Amz-Date")
	day, _, _ := strings.Cut(date, "T")
	scope := day + "/eu-west-1/bedrock-agentcore/aws4_request"
	if err != nil || credential != "AKIDSTANDIN/"+scope ||
		!strings.HasSuffix(names, "host;x-amz-date;x-amz-security-token") {
		return false
	}
	canonical := bytes.NewBufferString(r.Method + "\n" + r.URL.Path + "\n" + r.URL.Query().Encode() + "\n")
	r.Header.Set("Host", r.Host)
	for name := range strings.SplitSeq(names, ";") {
		fmt.Fprintf(canonical, "%s:%s\n", name, r.Header.Get(name))
	}
	fmt.Fprintf(canonical, "\n%s\n%x", names, sha256.Sum256(body))
	key := []byte("AWS4" + cloudKey)
	for _, part := range append(strings.Split(scope, "/"), fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", date, scope, sha256.Sum256(canonical.Bytes()))) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return signature == fmt.Sprintf("%x", key)
}
