package daemon

import (
	"net"
	"time"
)

const (
	// lifeSignEvery is how often a daemon that is still at work sends a space, which JSON ignores.
	lifeSignEvery  = 2 * time.Second
	longestSilence = 10 * time.Second
)

// showLife lets a client tell a close that is saving a large state from a daemon that is stopped.
func showLife(conn net.Conn) (stop func()) {
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-done:
				return
			case <-time.After(lifeSignEvery):
				_ = conn.SetWriteDeadline(time.Now().Add(lifeSignEvery))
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
type whileAlive struct{ conn net.Conn }

func (w whileAlive) Read(into []byte) (int, error) {
	_ = w.conn.SetReadDeadline(time.Now().Add(longestSilence))
	return w.conn.Read(into)
}
