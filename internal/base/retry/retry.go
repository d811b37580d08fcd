// Package retry says how long a client waits before it asks a server again.
package retry

import (
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

// after is the wait that an answer's headers ask for, if they do.
func after(header http.Header) (time.Duration, bool) {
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

// Wait is the pause before another try: what the server asked for, or else one that doubles with
// each earlier retry. Chance shortens that, so that clients which failed together do not return together.
func Wait(header http.Header, retries int) time.Duration {
	const first = 500 * time.Millisecond
	if asked, named := after(header); named {
		return asked
	}
	wait := first << retries
	return wait - rand.N(wait/4)
}
