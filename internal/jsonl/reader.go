package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	text, decoder, err := open(in)
	if err != nil {
		return nil, err
	}
	r := &Reader{decoder: decoder, lines: bufio.NewScanner(text)}
	r.lines.Buffer(make([]byte, chunkBytes), maxLineBytes)
	r.lines.Split(r.splitWholeLines)
	return r, nil
}

// open gives a stream's text, and its decoder if it is compressed. An editor or
// a shell may have put a byte-order mark on one that was unpacked.
func open(in io.Reader) (text io.Reader, decoder *zstd.Decoder, err error) {
	const magicBytes = 4
	buffered := bufio.NewReader(in)
	head, _ := buffered.Peek(zstd.HeaderMaxSize)
	if len(head) < magicBytes || errors.Is(new(zstd.Header).Decode(head), zstd.ErrMagicMismatch) {
		return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)), nil, nil
	}
	decoder, err = zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxLineBytes))
	return decoder, decoder, err
}

// Head is the start of a stream's text, and whether that is JSON as far as it can be read.
func Head(in io.Reader, size int64) (head []byte, isJSON bool) {
	text, decoder, err := open(in)
	if err != nil {
		return nil, false
	}
	if decoder != nil {
		defer decoder.Close()
	}
	head, err = io.ReadAll(io.LimitReader(text, size))
	head = bytes.TrimSpace(head)
	return head, bytes.HasPrefix(head, []byte("{")) || len(head) == 0 && err != nil
}

// splitWholeLines takes an unended last line only if it is whole JSON.
func (r *Reader) splitWholeLines(data []byte, atEOF bool) (int, []byte, error) {
	if r.number == 0 && !bytes.HasPrefix(data, []byte("{")) {
		return bufio.ScanLines(data, atEOF)
	}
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
