package har

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"

	"github.com/reins/reins/internal/artifact/logs"
	"github.com/reins/reins/internal/browser/engine"
)

type object = map[string]any

// unknown is the format's word for a size that was not measured.
const unknown = -1

func entryOf(whole logs.Whole) object {
	version := cmp.Or(map[string]string{"h2": "HTTP/2.0", "h3": "HTTP/3.0"}[whole.Protocol],
		strings.ToUpper(whole.Protocol))
	request := object{
		"method":      whole.Method,
		"url":         asURI(whole.URL),
		"httpVersion": version,
		"headers":     append(engine.Headers{}, whole.Sent...),
		"cookies":     cookiesOf(whole.Sent),
		"queryString": queryOf(whole.URL),
		"headersSize": unknown,
		"bodySize":    whole.Request.Bytes,
	}
	if whole.Request.Bytes > 0 || whole.Request.Missing != "" {
		request["postData"] = withBody(object{"mimeType": whole.Sent.Get("Content-Type")}, whole.Request, "_encoding")
	}
	response := object{
		"status":      whole.Status,
		"statusText":  whole.StatusText,
		"httpVersion": version,
		"headers":     append(engine.Headers{}, whole.Received...),
		"cookies":     cookiesOf(whole.Received),
		"redirectURL": whole.Received.Get("Location"),
		"headersSize": unknown,
		"bodySize":    unknown,
		"content": withBody(object{"size": whole.Response.Bytes, "mimeType": cmp.Or(whole.MIME, "x-unknown")}, whole.Response,
			"encoding"),
		"_transferSize": whole.Transferred,
	}
	switch {
	case whole.Failure != "":
		response["_error"] = whole.Failure
	case whole.Cancelled:
		response["_error"] = "net::ERR_ABORTED"
	case !whole.Ended:
		response["comment"] = "unfinished when the recording stopped"
	}
	timings, total := timingsOf(whole.Exchange)
	entry := object{
		"startedDateTime": whole.Started.UTC().Format("2006-01-02T15:04:05.000Z"), "time": total, "timings": timings,
		"request": request, "response": response, "cache": object{}, "_resourceType": whole.Type,
		"_id": fmt.Sprint("r", whole.Number),
	}
	for name, value := range map[string]string{"serverIPAddress": strings.Trim(whole.Address, "[]"), "_via": whole.Via,
		"_tab": whole.Tab, "_worker": whole.Worker} {
		if value != "" {
			entry[name] = value
		}
	}
	return entry
}

func withBody(into object, content logs.Content, encodingField string) object {
	switch {
	case content.Missing != "":
		into["comment"] = "body missing: " + content.Missing
	case len(content.Data) == 0:
	case content.Binary:
		into["text"], into[encodingField] = base64.StdEncoding.EncodeToString(content.Data), "base64"
	default:
		into["text"] = string(content.Data)
	}
	return into
}

// timingsOf gives phases that add up to the total, as the format demands.
func timingsOf(exchange engine.Exchange) (timings object, total float64) {
	round := func(milliseconds float64) float64 { return math.Round(milliseconds*1000) / 1000 }
	p := exchange.Phases
	head := p.Blocked + p.DNS + p.Connect + p.Send + p.Wait
	receive := max(exchange.Elapsed.Seconds()*1000-head, 0)
	return object{
		"blocked": round(p.Blocked), "dns": round(p.DNS), "connect": round(p.Connect), "ssl": round(p.TLS),
		"send": round(p.Send), "wait": round(p.Wait), "receive": round(receive),
	}, round(head + receive)
}

// asURI escapes what browsers leave in an address though RFC 3986 forbids it.
func asURI(address string) string {
	const hexDigits = "0123456789abcdefABCDEF"
	_, afterScheme, _ := strings.Cut(address, "://")
	// Brackets belong around an IPv6 host, and nowhere else.
	hostEnd := 0
	if strings.HasPrefix(afterScheme, "[") {
		hostEnd = strings.IndexByte(address, ']') + 1
	}
	var uri strings.Builder
	uri.WriteString(address[:hostEnd])
	for i := hostEnd; i < len(address); i++ {
		c := address[i]
		strayPercent := c == '%' && (i+2 >= len(address) || strings.Trim(address[i+1:i+3], hexDigits) != "")
		if c <= ' ' || c > '~' || strayPercent || strings.IndexByte("\"<>[\\]^`{|}", c) >= 0 {
			fmt.Fprintf(&uri, "%%%02X", c)
		} else {
			uri.WriteByte(c)
		}
	}
	return uri.String()
}

func queryOf(address string) engine.Headers {
	_, query, _ := strings.Cut(address, "?")
	unescape := func(text string) string {
		plain, _ := url.QueryUnescape(text)
		return cmp.Or(plain, text)
	}
	pairs := engine.Headers{}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		pairs = append(pairs, engine.Header{Name: unescape(name), Value: unescape(value)})
	}
	return pairs
}

func cookiesOf(headers engine.Headers) []object {
	cookies := []object{}
	for _, header := range headers {
		switch strings.ToLower(header.Name) {
		case "cookie":
			for pair := range strings.SplitSeq(header.Value, ";") {
				name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
				cookies = append(cookies, object{"name": name, "value": value})
			}
		case "set-cookie":
			if set, err := http.ParseSetCookie(header.Value); err == nil {
				cookies = append(
					cookies,
					object{
						"name": set.Name, "value": set.Value, "path": set.Path, "domain": set.Domain, "httpOnly": set.HttpOnly,
						"secure": set.Secure,
					},
				)
			}
		}
	}
	return cookies
}
