package testkit

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
)

type object = map[string]any

// answerAsDriver writes a WebDriver's answer.
func answerAsDriver(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(object{"value": value})
}

func refuseAsDriver(w http.ResponseWriter, code, message string) {
	answerAsDriver(w, http.StatusInternalServerError, object{"error": code, "message": message})
}

// askDriver passes a command on to the real driver behind a stand-in.
func askDriver(driver string, r *http.Request, body []byte) (status int, value any) {
	request, err := http.NewRequestWithContext(r.Context(), r.Method, driver+r.URL.EscapedPath(), bytes.NewReader(body))
	var response *http.Response
	if err == nil {
		response, err = http.DefaultClient.Do(request)
	}
	if err != nil {
		return http.StatusInternalServerError, object{"error": "unknown error", "message": err.Error()}
	}
	defer response.Body.Close()
	var answer object
	_ = json.NewDecoder(response.Body).Decode(&answer)
	return response.StatusCode, answer["value"]
}

func bodyOf(r *http.Request) []byte {
	body, _ := io.ReadAll(r.Body)
	return body
}

// dig follows names into decoded JSON.
func dig[T any](value any, names ...string) T {
	for _, name := range names {
		holder, _ := value.(object)
		value = holder[name]
	}
	found, _ := value.(T)
	return found
}
