package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
)

// maxLineBytes leaves room for a header that holds a long trace.
const maxLineBytes = 256 << 20

// ErrTruncated says that a stream stops short.
var ErrTruncated = errors.New("the log is cut short")

// Reader gives a stream's lines, and must be closed.
type Reader struct {
	decoder *zstd.Decoder // nil for a stream that someone has decompressed
	lines   *bufio.Scanner
	number  int
}

// NewReader reads JSON Lines, compressed or not. Close does not close in.
func NewReader(in io.Reader) (*Reader, error) {
	r := &Reader{}
	buffered := bufio.NewReader(in)
	text := io.Reader(buffered)
	if first, _ := buffered.Peek(1); string(first) != "{" {
		var err error
		r.decoder, err = zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxLineBytes))
		if err != nil {
			return nil, err
		}
		text = r.decoder
	}
	r.lines = bufio.NewScanner(text)
	r.lines.Buffer(make([]byte, chunkBytes), maxLineBytes)
	r.lines.Split(splitWholeLines)
	return r, nil
}

// splitWholeLines takes an unended last line only if it is whole JSON.
func splitWholeLines(data []byte, atEOF bool) (int, []byte, error) {
	if atEOF && bytes.IndexByte(data, '\n') < 0 && len(bytes.TrimSpace(data)) > 0 && !json.Valid(data) {
		return 0, nil, ErrTruncated
	}
	return bufio.ScanLines(data, atEOF)
}

// Next returns the next line that is not blank, valid until the next call.
// After the last it returns io.EOF, or ErrTruncated.
func (r *Reader) Next() ([]byte, error) {
	for r.lines.Scan() {
		r.number++
		if line := bytes.TrimSpace(r.lines.Bytes()); len(line) > 0 {
			return line, nil
		}
	}
	switch err := r.lines.Err(); {
	case err == nil:
		return nil, io.EOF
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, ErrTruncated):
		return nil, ErrTruncated
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d is longer than %d MiB", r.number+1, maxLineBytes>>20)
	default:
		return nil, fmt.Errorf("unreadable after line %d: %w", r.number, err)
	}
}

// Number is that of the line that Next last returned, from 1.
func (r *Reader) Number() int { return r.number }

// Close frees the decoder.
func (r *Reader) Close() {
	if r.decoder != nil {
		r.decoder.Close()
	}
}
