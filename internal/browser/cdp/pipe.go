package cdp

import (
	"bufio"
	"cmp"
	"errors"
	"io"
)

// MaxMessage bounds one message from the browser.
const MaxMessage = 128 << 20

const headSize = 32

// OversizeError reports a message that was skipped. The transport is still usable.
type OversizeError struct {
	// Head is the start of the message, at least enough to tell which call it answers.
	Head []byte
	Size int
	// Text is the part of Head from the opening quote on, if the call has found the answer to be one string.
	Text []byte
}

func (*OversizeError) Error() string { return "the browser's answer is larger than 128 MiB" }

// Pipe frames messages as Chrome's --remote-debugging-pipe does: JSON ended by a NUL.
type Pipe struct {
	source io.ReadCloser
	reader *bufio.Reader
	sink   io.WriteCloser
	limit  int
	// limitOf, if set, gives a lower limit for a message that begins so, or 0.
	limitOf func(head []byte) int
}

// NewPipe reads messages from source and writes them to sink.
func NewPipe(source io.ReadCloser, sink io.WriteCloser) *Pipe {
	return &Pipe{source: source, reader: bufio.NewReaderSize(source, 64<<10), sink: sink, limit: MaxMessage}
}

// Read returns the next message, which the caller may keep.
func (p *Pipe) Read() ([]byte, error) {
	var message []byte
	var oversize *OversizeError
	for limit, size := p.limit, 0; ; {
		chunk, err := p.reader.ReadSlice(0)
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if err == nil {
			chunk = chunk[:len(chunk)-1]
		}
		if size == 0 && err != nil && p.limitOf != nil {
			limit = cmp.Or(p.limitOf(chunk), limit)
		}
		if size += len(chunk); oversize != nil {
			oversize.Size = size
		} else if message = append(message, chunk...); size > limit {
			oversize = &OversizeError{Head: message, Size: size}
		}
		switch {
		case err != nil:
		case oversize != nil:
			return nil, oversize
		default:
			return message, nil
		}
	}
}

// Write sends one message.
func (p *Pipe) Write(message []byte) error {
	_, err := p.sink.Write(append(message, 0))
	return err
}

// Close closes both ends, which makes Chrome quit.
func (p *Pipe) Close() error {
	return errors.Join(p.sink.Close(), p.source.Close())
}
