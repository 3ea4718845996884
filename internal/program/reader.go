package program

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// MaxLineBytes bounds a line. More data than fits goes raw.
const MaxLineBytes = 4 << 20

const (
	verbError     = "error"
	noData        = "-"
	rawPrefix     = "raw:"
	maxBlankLines = 100
	debugAdvice   = "standard output is for answers only, so print anything else to standard error"
)

var errEnded = errors.New("closed its standard output")

// A Line is a verb and what follows it.
type Line struct {
	Verb string
	// Text has no space at either end.
	Text string
}

// Words splits the text.
func (l Line) Words() []string { return strings.Fields(l.Text) }

func (l Line) String() string { return strings.TrimSpace(l.Verb + " " + l.Text) }

// quoted is short and safe for a terminal.
func (l Line) quoted() string {
	const shown = 100
	text := l.String()
	if len(text) > shown {
		return strconv.Quote(text[:shown]) + "..."
	}
	return strconv.Quote(text)
}

func nonsense(line Line, form string) error {
	return fmt.Errorf("answered %s, which should be %q", line.quoted(), form)
}

func complaint(line Line) error { return fmt.Errorf("gave up: %s", Printable(line.Text)) }

// A Reader reads the protocol's lines. Its errors read as the rest of a sentence
// about whoever wrote them.
type Reader struct {
	from *bufio.Reader
	long []byte
}

// NewReader buffers for itself.
func NewReader(from io.Reader) *Reader { return &Reader{from: bufio.NewReaderSize(from, 64<<10)} }

// Line returns the next line, which must begin with one of the verbs.
func (r *Reader) Line(verbs ...string) (Line, error) {
	line, err := r.next()
	switch {
	case err != nil || slices.Contains(verbs, line.Verb):
		return line, err
	case line.Verb == verbError:
		return line, complaint(line)
	case len(verbs) == 0:
		return line, fmt.Errorf("printed %s when no answer was due: %s", line.quoted(), debugAdvice)
	}
	return line, fmt.Errorf("printed %s where %s was due: %s", line.quoted(), quoteAll(verbs), debugAdvice)
}

func (r *Reader) next() (Line, error) {
	for range maxBlankLines {
		text, err := r.rawLine()
		if err != nil {
			return Line{}, err
		}
		// .NET begins a stream with a byte-order mark.
		if text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))); len(text) == 0 {
			continue
		}
		line := string(text)
		if at := strings.IndexAny(line, " \t"); at >= 0 {
			return Line{line[:at], strings.TrimSpace(line[at:])}, nil
		}
		return Line{Verb: line}, nil
	}
	return Line{}, errors.New("flooded its standard output with blank lines")
}

// rawLine drops a last line without an end, which a crash may have cut short.
func (r *Reader) rawLine() ([]byte, error) {
	r.long = r.long[:0]
	for {
		part, err := r.from.ReadSlice('\n')
		if err == nil && len(r.long) == 0 {
			return part, nil
		}
		switch r.long = append(r.long, part...); {
		case len(r.long) > MaxLineBytes:
			return nil, fmt.Errorf("flooded its standard output with a line of over %d MiB, %s", MaxLineBytes>>20, Line{Verb: string(r.long)}.quoted())
		case err == nil:
			return r.long, nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, errEnded
		}
	}
}

// Data is as Process.Data.
func (r *Reader) Data(word string, limit int, buffer []byte) ([]byte, error) {
	if word == noData {
		return buffer[:0], nil
	}
	size := uint64(len(word) / 2)
	count, raw := strings.CutPrefix(word, rawPrefix)
	var err error
	if raw {
		size, err = strconv.ParseUint(count, 10, 64)
	}
	switch {
	case err != nil:
	case size > uint64(limit):
		return nil, fmt.Errorf("sent %d bytes where at most %d are allowed", size, limit)
	case raw:
		buffer = slices.Grow(buffer[:0], int(size))[:size]
		if _, err := io.ReadFull(r.from, buffer); err != nil {
			return nil, errEnded
		}
		return buffer, nil
	default:
		if buffer, err = hex.AppendDecode(buffer[:0], []byte(word)); err == nil {
			return buffer, nil
		}
	}
	return nil, fmt.Errorf("sent %s as data, which should be pairs of hex digits, %q or %q", Line{Verb: word}.quoted(), noData, rawPrefix+"N")
}
