package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

type apiArgs struct {
	// It leaves from this machine and not from the browser's, so only a caller with a shell here may send it.
	Method    string      `json:"method" arg:"required" shell:"true" help:"GET, POST or another"`
	URL       command.URL `json:"url" arg:"required" help:"the address"`
	Body      string      `json:"body" arg:"optional" stdin:"true" help:"JSON, or the fields of a form as a=1&b=2"`
	Headers   []string    `json:"header" value:"NAME:VALUE" help:"may be repeated"`
	AnyStatus bool        `json:"any-status" help:"succeed on a status of 400 or more too"`
}

func (a apiArgs) build(ctx context.Context) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, strings.ToUpper(a.Method), string(a.URL), strings.NewReader(a.Body))
	if err != nil || !strings.HasPrefix(request.URL.Scheme, "http") {
		return nil, fault.New(fault.Usage, "a request needs a method such as GET, and an http or https address")
	}
	if json.Valid([]byte(a.Body)) {
		request.Header.Set("Content-Type", "application/json")
	} else if a.Body != "" {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for _, header := range a.Headers {
		name, value, isPair := strings.Cut(header, ":")
		if !isPair {
			return nil, fault.New(fault.Usage, "a header is written NAME: VALUE")
		}
		request.Header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return request, nil
}

func (a apiArgs) Validate() error {
	_, err := a.build(context.Background())
	return err
}

func isForHost(cookie engine.Cookie, address *url.URL) bool {
	host := strings.ToLower(address.Hostname())
	return cookie.Domain == host || strings.HasPrefix(cookie.Domain, ".") && strings.HasSuffix("."+host, cookie.Domain)
}

func portOf(address *url.URL) int {
	port, _ := strconv.Atoi(address.Port()) // It is 0 if there is none.
	return cmp.Or(port, map[string]int{"http": 80, "https": 443}[address.Scheme])
}

// isSentTo follows a browser's rules for a request that the site makes itself.
func isSentTo(cookie engine.Cookie, address *url.URL, isBoundToPort bool) bool {
	isSecure := address.Scheme == "https" || address.Hostname() == "localhost" || address.Hostname() == "127.0.0.1"
	return isForHost(cookie, address) && (isSecure || !cookie.Secure) && cookie.Partition == "" &&
		(!isBoundToPort || cookie.Port == 0 || cookie.Port == portOf(address)) &&
		strings.HasPrefix(address.Path+"/", strings.TrimSuffix(cookie.Path, "/")+"/")
}

// cookiesSetBy converts those of a response. One that it deletes has expired.
func cookiesSetBy(response *http.Response) (set, deleted []engine.Cookie) {
	for _, each := range response.Cookies() {
		cookie := engine.Cookie{
			Name: each.Name, Value: each.Value, Domain: response.Request.URL.Hostname(), Path: cmp.Or(each.Path, "/"),
			Expires: -1, HTTPOnly: each.HttpOnly, Secure: each.Secure,
			SameSite: cmp.Or(map[http.SameSite]string{http.SameSiteStrictMode: "Strict",
				http.SameSiteNoneMode: "None"}[each.SameSite], "Lax"),
		}
		if cookie.Port = portOf(response.Request.URL); each.Domain != "" {
			cookie.Domain = "." + strings.ToLower(strings.TrimPrefix(each.Domain, "."))
		}
		if each.MaxAge != 0 {
			cookie.Expires = float64(time.Now().Unix() + int64(each.MaxAge))
		} else if !each.Expires.IsZero() {
			cookie.Expires = float64(max(each.Expires.Unix(), 1))
		}
		switch {
		case !isForHost(cookie, response.Request.URL):
		case cookie.Expired():
			deleted = append(deleted, cookie)
		default:
			set = append(set, cookie)
		}
	}
	return set, deleted
}

func (a apiArgs) send(ctx context.Context, env command.Env) (*page.APIResponse, error) {
	request, _ := a.build(ctx) // Validate has checked it.
	cookies, err := env.Page.Cookies(ctx)
	if err != nil {
		return nil, err
	}
	for _, cookie := range cookies {
		if isSentTo(cookie, request.URL, env.Session.SignIns().ToPorts) {
			request.Header.Set("Cookie", strings.TrimPrefix(request.Header.Get("Cookie")+"; "+cookie.Name+"="+cookie.Value,
				"; "))
		}
	}
	line := request.Method + " " + display.Address(logs.MaskURL(request.URL.Redacted()))
	// A transport follows no redirect, which could lead past the policy.
	response, err := env.Session.Transport().RoundTrip(request)
	var body []byte
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, page.MostCheckedBytes+1))
	}
	switch {
	case errors.Is(err, context.Canceled):
		return nil, err
	case err != nil:
		return nil, fault.New(fault.Navigation, "%s got no answer: %s", line,
			err).WithHint("check that the server is running")
	case len(body) > page.MostCheckedBytes:
		return nil, fault.New(fault.TooLarge, "the answer to %s has more than %d bytes", line, page.MostCheckedBytes).
			WithHint("ask for less")
	}
	set, deleted := cookiesSetBy(response)
	if len(deleted) > 0 {
		err = env.Page.RemoveCookies(ctx, deleted)
	}
	if len(set) > 0 && err == nil {
		_, err = env.Page.SetCookies(ctx, set)
	}
	return &page.APIResponse{Request: line, Status: response.StatusCode, Body: string(body)}, err
}

// excerpt is the start of a body, without the fields that look like credentials.
func excerpt(p *page.Page, body string) string {
	whole := logs.Whole{Response: logs.Content{Data: []byte(display.Shorten(body, 1<<16))}}
	return display.QuoteBriefly(string(whole.Masked(p.Credentials(), false).Response.Data))
}

var _ = command.Define(command.Spec{
	Name: "request", Family: command.Testing, Effect: command.Network, Traits: command.Everywhere,
	Summary: "Send a request with the session's cookies, and without a page",
	Details: "Cookies that the answer sets are kept. It follows no redirect, and routes do not apply to it. " +
		"`expect response` and `get response` read the answer.",
	Examples: []string{`request GET localhost:3000/api/cart`, `request POST localhost:3000/api/cart '{"tea": 1}'`},
}, func(ctx context.Context, env command.Env, args apiArgs) (page.Waited, error) {
	ctx, cancel := context.WithTimeout(ctx, env.Options.Navigation)
	defer cancel()
	response, err := args.send(ctx, env)
	if env.Page.KeepResponse(response); err != nil {
		return page.Waited{}, err
	}
	said := fmt.Sprint(response.Status, " ", response.Request, " ", excerpt(env.Page, response.Body))
	if response.Status >= http.StatusBadRequest && !args.AnyStatus {
		return page.Waited{}, fault.New(fault.Failed, "%s", said).
			WithHint("if that status is expected, give --any-status; in a suite, check the status in the next step")
	}
	return page.Waited{Found: said}, nil
})

// fieldOf follows a path such as items.0.name or items[0].name. A list also has a length.
func fieldOf(body, path string) (texts []string) {
	if path == "" {
		return []string{body}
	}
	decoder := json.NewDecoder(strings.NewReader(body))
	decoder.UseNumber()
	var value any
	found := decoder.Decode(&value) == nil
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		list, isList := value.([]any)
		object, _ := value.(map[string]any)
		if at, err := strconv.Atoi(key); err == nil && at >= 0 && at < len(list) {
			value = list[at]
		} else if isList && key == "length" {
			value = len(list)
		} else if value, found = object[key]; !found {
			return nil
		}
	}
	if text, isText := value.(string); isText {
		return []string{text}
	} else if encoded, err := command.Marshal(value); err == nil && found {
		return []string{string(encoded)}
	}
	return nil
}

func lastResponse(p *page.Page) (*page.APIResponse, error) {
	if response := p.LastResponse(); response != nil {
		return response, nil
	}
	return nil, fault.New(fault.Failed, "no `request` has been answered").
		WithHint("send one first; `expect request` checks those that a page sends")
}

type expectResponseArgs struct {
	Value  *string `json:"value" arg:"optional" help:"the body, or the field's value"`
	Field  string  `json:"field" help:"a path into its JSON, such as items.0.name or items.length"`
	Status string  `json:"status" help:"its status, as 201 or 2xx"`
	comparison
}

func (a expectResponseArgs) Validate() (err error) {
	if (a.Status == "") == (a.Value == nil && a.Field == "") {
		return fault.New(fault.Usage, "give either --status, or a value or --field")
	} else if a.Status != "" {
		_, err = statusRange(a.Status)
	}
	return err
}

var _ = command.Define(
	reaching(command.Network, checkSpec("response", "Fail unless the answer to the last `request` is as described", "",
		`--status 201`, `Sencha --field items.0.name`)),
	func(ctx context.Context, env command.Env, args expectResponseArgs) (page.Waited, error) {
		response, err := lastResponse(env.Page)
		if err != nil {
			return page.Waited{}, err
		}
		texts := fieldOf(response.Body, args.Field)
		what, expected, found := cmp.Or(args.Field, "body"), args.expected(args.Value), args.judge(args.Value, texts)
		if args.Status != "" {
			what, expected = "status", args.expected(&args.Status)
			found = page.Finding{Holds: hasStatus(response.Status, args.Status) != args.Not,
				Actual: strconv.Itoa(response.Status)}
		} else if args.Field == "" {
			found.Actual = excerpt(env.Page, response.Body)
		} else if len(texts) == 0 && args.Value != nil {
			found.Holds = false
		}
		// The answer cannot change, so there is nothing to wait for.
		return env.Page.With(page.Options{}).Expect(ctx, display.Printable(what)+" of "+response.Request, expected,
			func(context.Context) (page.Finding, error) { return found, nil })
	},
)

type responseArgs struct {
	Field string `json:"field" arg:"optional" help:"a path into its JSON, such as items.0.id; by default the whole body"`
}

var _ = command.Define(command.Spec{
	Name: "get response", Family: command.Values, Effect: command.Network, Traits: command.Everywhere,
	Summary: "Print the answer to the last `request`, or a field of it", Examples: []string{`get response id`},
}, func(_ context.Context, env command.Env, args responseArgs) (command.Result, error) {
	response, err := lastResponse(env.Page)
	if err != nil {
		return nil, err
	} else if texts := fieldOf(response.Body, args.Field); len(texts) > 0 {
		return textValue(texts[0], env.Options.Budget, display.Printable), nil
	}
	return nil, fault.New(fault.NotFound, "the answer has no field %s", display.QuoteBriefly(args.Field)).
		WithHint("it is %s", excerpt(env.Page, response.Body))
})
