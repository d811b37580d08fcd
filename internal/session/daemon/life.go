package daemon

import (
	"cmp"
	"errors"
	"net"
	"os"
	"time"
)

const (
	// heartbeatInterval is how often a daemon that is still at work sends a space, which JSON ignores.
	heartbeatInterval = 500 * time.Millisecond
	shortestSilence   = 3 * time.Second
	longestSilence    = 10 * time.Second
)

// silenceFor is how long a client with some timeout waits for a sign of life. One that gave none gets the longest.
func silenceFor(timeout time.Duration) time.Duration {
	return min(max(cmp.Or(timeout, longestSilence), shortestSilence), longestSilence)
}

// sendHeartbeats sends signs of life, so that a client can tell a slow command from a stopped daemon.
func sendHeartbeats(conn net.Conn) (stop func()) {
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-done:
				return
			case <-time.After(heartbeatInterval):
				_ = conn.SetWriteDeadline(time.Now().Add(shortestSilence))
				_, _ = conn.Write([]byte(" "))
			}
		}
	}()
	return func() {
		close(done)
		<-stopped
	}
}

// whileAlive gives up on a daemon that has fallen silent.
type whileAlive struct {
	conn    net.Conn
	silence time.Duration
}

func (w whileAlive) Read(into []byte) (count int, err error) {
	// A client that was itself suspended finds its deadline passed, so it looks once more.
	for _, timeout := range []time.Duration{w.silence, heartbeatInterval / 5} {
		_ = w.conn.SetReadDeadline(time.Now().Add(timeout))
		if count, err = w.conn.Read(into); !errors.Is(err, os.ErrDeadlineExceeded) {
			break
		}
	}
	return count, err
}
