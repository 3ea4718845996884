package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a line. Only the first may be long, and only for its lists of
// numbers: it is a header, which may hold a trace of millions of probes.
const (
	mib                = 1 << 20
	maxLineBytes       = 1 * mib
	maxHeaderBytes     = 256 * mib
	maxHeaderTextBytes = 16 * mib
	maxWindowBytes     = 256 * mib
)

// ErrTruncated says that a stream stops short.
var ErrTruncated = errors.New("the log is cut short")

// Reader gives a stream's lines, and must be closed.
type Reader struct {
	in      io.Reader
	decoder *zstd.Decoder // nil for a stream that someone has decompressed
	text    *bufio.Reader
	number  int
	begun   bool // a line has been returned
	err     error
}

// NewReader reads JSON Lines, compressed or not. Close does not close in.
func NewReader(in io.Reader) (*Reader, error) {
	const magicBytes = 4
	r, buffered := &Reader{in: in}, bufio.NewReader(in)
	head, _ := buffered.Peek(zstd.HeaderMaxSize)
	if len(head) < magicBytes || errors.Is(new(zstd.Header).Decode(head), zstd.ErrMagicMismatch) {
		// An editor or a shell may have put a byte-order mark on it.
		r.text = bufio.NewReaderSize(transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)), chunkBytes)
		return r, nil
	}
	decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
	if err != nil {
		return nil, err
	}
	r.decoder, r.text = decoder, bufio.NewReaderSize(decoder, chunkBytes)
	return r, nil
}

// Head is the start of a stream's text, and whether that is JSON as far as it can be read.
func Head(in io.Reader, size int) (head []byte, isJSON bool) {
	r, err := NewReader(in)
	if err != nil {
		return nil, false
	}
	defer r.Close()
	head, err = r.text.Peek(size)
	head = bytes.TrimSpace(head)
	return head, bytes.HasPrefix(head, []byte("{")) || len(head) == 0 && r.decoder != nil && err != nil
}

// Next returns the next line that is not blank, valid until the next call.
// After the last it returns io.EOF, or ErrTruncated.
func (r *Reader) Next() ([]byte, error) {
	for blankBytes := 0; r.err == nil; {
		raw, err := r.readLine()
		if end := len(raw) - 1; err == nil && raw[0] == '{' && raw[end-1] == '}' { // as nearly every line is
			r.number, r.begun = r.number+1, true
			return raw[:end], nil
		}
		line := bytes.TrimSpace(raw)
		r.err = r.explain(err)
		switch {
		case err != nil && (len(line) == 0 || !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF)):
		case err != nil && (r.begun || line[0] == '{') && !json.Valid(line): // an unended line counts only if it is whole
			r.err = ErrTruncated
		case len(line) > 0:
			r.number, r.begun = r.number+1, true
			return line, nil
		default:
			r.number++
			if blankBytes += len(raw); blankBytes > maxLineBytes {
				r.err = fmt.Errorf("the blank lines up to line %d are over the limit of %d MiB", r.number, maxLineBytes/mib)
			}
		}
	}
	return nil, r.err
}

// tooLong is the limit that a line has passed, in bytes.
type tooLong int

func (limit tooLong) Error() string {
	return fmt.Sprintf("is longer than the limit of %d MiB, which no line that snesbench writes is", limit/mib)
}

func (r *Reader) explain(err error) error {
	switch _, long := errors.AsType[tooLong](err); {
	case err == nil, errors.Is(err, io.EOF):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return ErrTruncated
	case long:
		return fmt.Errorf("line %d %w", r.number+1, err)
	}
	return fmt.Errorf("unreadable after line %d: %w", r.number, err)
}

func (r *Reader) readLine() ([]byte, error) {
	piece, err := r.text.ReadSlice('\n')
	if err == nil || !errors.Is(err, bufio.ErrBufferFull) {
		return piece, err
	}
	line, fits := []byte(nil), func(length int, _ []byte) error { return within(length, maxLineBytes) }
	if r.number == 0 {
		length, err := r.measureHeader()
		if err != nil {
			return nil, err
		}
		line, fits = make([]byte, 0, length), new(headerText).fits
	}
	for {
		if err := fits(len(line)+len(piece), piece); err != nil {
			return nil, err
		}
		if line = append(line, piece...); !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
		piece, err = r.text.ReadSlice('\n')
	}
}

func within(length, limit int) error {
	if length > limit {
		return tooLong(limit)
	}
	return nil
}

// headerText counts the bytes of a header that are no part of a list of numbers.
type headerText int

func (h *headerText) fits(length int, piece []byte) error {
	text := int(*h)
	for _, b := range piece {
		if b < ',' || b > '9' {
			text++
		}
	}
	if *h = headerText(text); text > maxHeaderTextBytes {
		return tooLong(maxHeaderTextBytes)
	}
	return within(length, maxHeaderBytes)
}

// measureHeader goes over a long first line without keeping it, so that one
// past the limit costs no memory. A pipe cannot be measured, and gives 0.
func (r *Reader) measureHeader() (length int, err error) {
	file, ok := r.in.(io.ReaderAt)
	if !ok {
		return 0, nil
	}
	again, err := NewReader(io.NewSectionReader(file, 0, math.MaxInt64))
	if err != nil {
		return 0, err
	}
	defer again.Close()
	var text headerText
	for {
		piece, end := again.text.ReadSlice('\n')
		length += len(piece)
		if err := text.fits(length, piece); err != nil || !errors.Is(end, bufio.ErrBufferFull) {
			return length, err
		}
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
