package files

import (
	"bufio"
	"io"
	"io/fs"
	"os"
)

// WriteWith is Write for content that is generated as it is written. produce runs only once the file has been
// created, and its error is returned unchanged. out remembers a failed write, so produce need not check each one.
func WriteWith(path string, mode fs.FileMode, produce func(out io.Writer) error) error {
	source := &producer{produce: produce}
	err := WriteFrom(path, source, mode)
	if source.failure != nil {
		return source.failure
	}
	return err
}

// producer is an io.Reader only so that io.Copy accepts it. io.Copy calls its WriteTo instead of Read.
type producer struct {
	io.Reader
	produce func(io.Writer) error
	failure error
}

func (p *producer) WriteTo(file io.Writer) (int64, error) {
	buffered := bufio.NewWriterSize(file, 64<<10)
	failure := p.produce(buffered)
	if err := buffered.Flush(); err != nil {
		return 0, err
	}
	p.failure = failure
	return 0, failure
}

// Draft creates a file beside path, for content that takes long to make. It fails now if path could
// not be written later.
func Draft(path string) (*os.File, error) {
	draft, err := createDraft(path, Private)
	return draft, writeFailure(path, err)
}

// Publish replaces path with the content of a draft.
func Publish(draft, path string, mode fs.FileMode) error {
	source, err := os.Open(draft)
	if err != nil {
		return writeFailure(path, err)
	}
	defer source.Close()
	return WriteFrom(path, source, mode)
}
