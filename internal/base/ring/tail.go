package ring

import (
	"strings"
	"sync"
)

// Tail is a writer that keeps the end of a program's output. It is safe for concurrent use.
type Tail struct {
	// Bytes is how much is kept.
	Bytes int

	mu   sync.Mutex
	data []byte
}

func (t *Tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.data = append(t.data, data...); len(t.data) > t.Bytes {
		t.data = append(t.data[:0], t.data[len(t.data)-t.Bytes:]...)
	}
	return len(data), nil
}

// String leaves out a character that the cut has split.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.data), ""))
}
