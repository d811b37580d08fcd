package chromium

import (
	"maps"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

func (a *attachment) setHeaders() cdp.Waiter {
	headers := network.Headers{}
	for name, value := range a.browser.emulation.Headers[engine.AnyOrigin] {
		headers[name] = value
	}
	return cdp.Send(a.session, network.SetExtraHTTPHeaders, network.SetExtraHTTPHeadersParams{Headers: headers})
}

// intercepted lists the patterns of the requests that have to be paused, since a pause costs a round trip.
func intercepted(emulation engine.Emulation) (patterns []string) {
	for origin := range emulation.Headers {
		if origin != engine.AnyOrigin {
			patterns = append(patterns, origin+"/*")
		}
	}
	if len(emulation.Routes) > 0 {
		patterns = append(patterns, "*")
	}
	if emulation.Login != nil {
		// Other origins' challenges are caught too, to be declined: Chrome would wait for a person.
		patterns = append(patterns, "*")
	}
	slices.Sort(patterns)
	return patterns
}

func sameInterception(a, b engine.Emulation) bool {
	return slices.Equal(intercepted(a), intercepted(b)) && a.SavesFiles == b.SavesFiles
}

func (a *attachment) intercept() cdp.Waiter {
	params := fetch.EnableParams{HandleAuthRequests: new(a.browser.emulation.Login != nil)}
	for _, pattern := range intercepted(a.browser.emulation) {
		params.Patterns = append(params.Patterns, &fetch.RequestPattern{URLPattern: pattern})
	}
	if a.browser.emulation.SavesFiles && a.kind == tabTarget {
		params.Patterns = append(params.Patterns, &fetch.RequestPattern{ResourceType: "Document", RequestStage: "Response"})
	}
	if len(params.Patterns) == 0 {
		return cdp.Send(a.session, fetch.Disable, none)
	}
	return cdp.Send(a.session, fetch.Enable, params)
}

// pausedRequest is the part of the Fetch events that is used.
type pausedRequest struct {
	ID      fetch.RequestID   `json:"requestId"`
	Network network.RequestID `json:"networkId"`
	Request struct {
		Method  string            `json:"method"`
		URL     string            `json:"url"`
		Headers map[string]string `json:"headers"`
	} `json:"request"`
	// These are set if the request was paused at its answer.
	Frame     protocol.FrameID     `json:"frameId"`
	Status    int64                `json:"responseStatusCode"`
	Failure   string               `json:"responseErrorReason"`
	Headers   []*fetch.HeaderEntry `json:"responseHeaders"`
	Challenge struct {
		Source string `json:"source"`
		Origin string `json:"origin"`
	} `json:"authChallenge"`
}

func (a *attachment) handleFetch(event cdp.Event) bool {
	switch event.Method {
	case fetch.RequestPaused.Method:
		on(event, a.requestPaused)
	case fetch.AuthRequired.Method:
		on(event, a.challenged)
	default:
		return false
	}
	return true
}

func (a *attachment) requestPaused(e pausedRequest) {
	switch {
	case a.kind == scratchTarget && a.browser.isProxySignIn(e.Request.URL):
		cdp.Send(a.session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
	case a.kind == scratchTarget:
		answerBlank(a.session, e.ID)
	case e.Status != 0 || e.Failure != "":
		a.saveIfFile(e)
	case !a.route(e):
		a.continueRequest(e)
	}
}

// continueRequest continues a request, with the extra headers of its origin. Chrome drops them at a redirect and pauses
// the next hop, so they never follow a redirect to another origin.
func (a *attachment) continueRequest(e pausedRequest) {
	params := fetch.ContinueRequestParams{RequestID: e.ID}
	if origin := engine.Origin(e.Request.URL); origin != "" && len(a.browser.emulation.Headers[origin]) > 0 {
		params.Headers = mergeHeaders(e.Request.Headers, a.browser.emulation.Headers[origin])
	}
	cdp.Send(a.session, fetch.ContinueRequest, params)
}

func mergeHeaders(own, extra map[string]string) (merged []*fetch.HeaderEntry) {
	for name, value := range extra {
		if name == engine.CookieHeader {
			value = engine.JoinCookies(own[name], value)
		}
		maps.DeleteFunc(own, func(each, _ string) bool { return strings.EqualFold(each, name) })
		merged = append(merged, &fetch.HeaderEntry{Name: name, Value: value})
	}
	for name, value := range own {
		merged = append(merged, &fetch.HeaderEntry{Name: name, Value: value})
	}
	return merged
}

// mostChallenges bounds the memory of which requests have been given the password.
const mostChallenges = 256

// challenged answers an authentication challenge once per request. Chrome would retry a wrong password for ever.
func (a *attachment) challenged(e pausedRequest) {
	answer := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
	login := a.browser.emulation.Login
	isAsked := login != nil && (login.Origin == engine.AnyOrigin || login.Origin == engine.Origin(e.Challenge.Origin))
	if e.Challenge.Source == "Proxy" {
		login, isAsked = a.browser.options.Proxy, a.browser.options.Proxy != nil
	}
	if isAsked && !slices.Contains(a.answered, e.ID) {
		answer = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: login.User, Password: login.Password}
		a.answered = append(a.answered[max(len(a.answered)+1-mostChallenges, 0):], e.ID)
	}
	cdp.Send(a.session, fetch.ContinueWithAuth,
		fetch.ContinueWithAuthParams{RequestID: e.ID, AuthChallengeResponse: answer})
}
