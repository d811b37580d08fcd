// Package retry reads how long a server wants its client to wait.
package retry

import (
	"net/http"
	"strconv"
	"time"
)

// After is the wait that an answer's headers ask for, if they do.
func After(header http.Header) (time.Duration, bool) {
	const absurd = 1e9
	if count, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && count >= 0 {
		return time.Duration(min(count, absurd) * float64(time.Millisecond)), true
	}
	if count, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && count >= 0 {
		return time.Duration(min(count, absurd) * float64(time.Second)), true
	}
	when, err := http.ParseTime(header.Get("Retry-After"))
	return max(time.Until(when), 0), err == nil
}
