package telemetry

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"time"
)

// SessionFormat is the version of a log whose header has a Shape.
const SessionFormat = 2

// The largest Shape.
const (
	MaxPlayers    = 8
	MaxSpectators = 32
	MaxInputWords = 16
)

// Shape is who takes part in a session. The players are peers 1 to Players, and the
// spectators come after them. The zero Shape is format 1's: two players with one
// word each, who neither leave nor resync.
type Shape struct {
	Players    int `json:"players"`
	InputWords int `json:"input_words"`
	Spectators int `json:"spectators,omitempty"`
}

// IsZero reports whether the shape is format 1's.
func (s Shape) IsZero() bool { return s.Players|s.InputWords|s.Spectators == 0 }

func (s Shape) peers() int  { return max(s.Players+s.Spectators, 2) }
func (s Shape) stride() int { return s.Players * s.InputWords }

func (s Shape) validate() error {
	if s.Players < 2 || s.Players > MaxPlayers || s.InputWords < 1 || s.InputWords > MaxInputWords || s.Spectators < 0 || s.Spectators > MaxSpectators {
		return fmt.Errorf("%d players with %d words each and %d spectators: a session has 2 to %d, 1 to %d, and up to %d",
			s.Players, s.InputWords, s.Spectators, MaxPlayers, MaxInputWords, MaxSpectators)
	}
	return nil
}

// rows is the number of frames whose inputs a record carries.
func (r *Record) rows() int {
	switch r.Type {
	case TypeFrame, TypeConfirm, TypeSkip:
		return 1
	case TypeRollback, TypeResync:
		return r.Depth
	}
	return 0
}

// AppendInputs appends the record's rows of inputs, whichever its format.
func (r *Record) AppendInputs(words []uint16) []uint16 {
	switch {
	case r.rows() == 0:
	case len(r.Words) > 0:
		words = append(words, r.Words...)
	case r.Type == TypeRollback:
		for _, inputs := range r.Rerun {
			words = append(words, inputs[:]...)
		}
	default:
		words = append(words, r.Inputs[:]...)
	}
	return words
}

var errNoShape = errors.New("the record is of a session of another shape than two players with one word each: set Shape")

// checkSession is what check adds for format 2.
func (r *Record) checkSession(shape Shape) error {
	needsLink := r.Type == TypeLink || r.Type == TypeLeave || r.Type == TypeReturn
	switch rows := r.rows(); {
	case r.Type != TypeEnd && (r.Peer < 1 || r.Peer > shape.peers()):
		return fmt.Errorf("peer is %d, not from 1 to %d", r.Peer, shape.peers())
	case r.Link < 0 || r.Link > shape.peers() || r.Link == 0 && needsLink:
		return fmt.Errorf("link is %d, not from 1 to %d", r.Link, shape.peers())
	case rows > 0 && len(r.Words) != rows*shape.stride():
		return fmt.Errorf("the %s record has %d words of input, not %d", r.Type, len(r.Words), rows*shape.stride())
	}
	return nil
}

// rowsArray reads a row of words, or an array of rows of one length.
type rowsArray struct {
	words  []uint16
	stride int
}

func (a *rowsArray) UnmarshalJSON(text []byte) error {
	const framing = "[, \t\r\n"
	for row := range bytes.SplitSeq(text, []byte("]")) {
		if row = bytes.Trim(row, framing); len(row) == 0 {
			continue
		}
		before := len(a.words)
		for digits := range bytes.SplitSeq(row, []byte(",")) {
			word, err := strconv.ParseUint(string(bytes.TrimSpace(digits)), 10, 16)
			if err != nil {
				return fmt.Errorf("the inputs %.40s are not 16-bit words", text)
			}
			a.words = append(a.words, uint16(word))
		}
		if before > 0 && len(a.words)-before != a.stride {
			return fmt.Errorf("the rows of inputs %.40s differ in length", text)
		}
		a.stride = len(a.words) - before
	}
	return nil
}

// sessionLine is a recordLine of format 2, whose inputs hide those of format 1.
type sessionLine struct {
	recordLine
	Row  rowsArray `json:"inputs"`
	Rows rowsArray `json:"rerun"`
}

// fill adds what only format 2 has to a record.
func (l *sessionLine) fill(r *Record) {
	r.Link, r.Behind, r.Elapsed = l.Link, time.Duration(l.BehindMicros)*time.Microsecond, l.Elapsed
	r.Words = l.Row.words
	if r.Type == TypeRollback || r.Type == TypeResync {
		r.Words = l.Rows.words
	}
	if r.Type == TypeJoin || r.Type == TypeResync {
		r.StateBytes, r.Packet.Bytes = l.Bytes, 0
	}
}
