package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/reins/reins/internal/command"
)

const longestLine = 2 * command.MaxInput

// stdio is the SDK's transport behind a filter, since the SDK ends the session at a line that it cannot read.
func stdio(in io.Reader, out io.Writer) sdk.Transport {
	shared := &lineWriter{out: out}
	filtered, sink := io.Pipe()
	go func() { sink.CloseWithError(passMessages(bufio.NewReader(in), sink, shared)) }()
	return &sdk.IOTransport{Reader: filtered, Writer: shared, MaxLineLength: 2 * longestLine}
}

// lineWriter keeps the filter's answers from being interleaved with the SDK's.
type lineWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lineWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(line)
}

func (*lineWriter) Close() error { return nil }

// passMessages hands on each line that is a message, and answers any other with an error.
func passMessages(in *bufio.Reader, messages, answers io.Writer) error {
	for {
		line, readErr := readLine(in)
		var err error
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			if refusal := refuse(line); refusal != "" {
				_, err = io.WriteString(answers, refusal+"\n")
			} else {
				_, err = messages.Write(append(line, '\n'))
			}
		}
		if err != nil {
			return err
		} else if readErr != nil {
			return readErr
		}
	}
}

// readLine keeps only a little more of a line than may be used.
func readLine(in *bufio.Reader) (line []byte, err error) {
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= longestLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// refuse returns the error response for a line that is not a JSON-RPC message, and "" for one that is.
func refuse(line []byte) string {
	code, cause := jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message"
	var sent struct {
		ID json.RawMessage `json:"id"`
	}
	if len(line) > longestLine {
		cause = fmt.Sprintf("a message may have at most %d bytes", longestLine)
	} else if !json.Valid(line) {
		code, cause = jsonrpc.CodeParseError, "the line is not JSON"
	} else if _, err := jsonrpc.DecodeMessage(line); err == nil && line[0] == '{' {
		return ""
	} else {
		_ = json.Unmarshal(line, &sent) // Without an id the answer has null.
	}
	answer, _ := json.Marshal(map[string]any{ // It holds only plain values.
		"jsonrpc": "2.0", "id": sent.ID, "error": map[string]any{"code": code, "message": cause},
	})
	return string(answer)
}
