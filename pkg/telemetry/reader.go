package telemetry

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/jsonl"
	"github.com/snesbench/snesbench/pkg/clock"
)

// ErrTruncated says that a log stops before its end record, as when its writer
// was killed. The records before it are good.
var ErrTruncated = jsonl.ErrTruncated

// FormatError says that a log is of a newer format than its reader takes.
type FormatError struct {
	Format int
}

func (e *FormatError) Error() string {
	if e.Format == SessionFormat {
		return "the log has format 2, for more players, wider inputs, spectators, leaving or resync, and only logs of format 1 can be used here"
	}
	return fmt.Sprintf("the log has format %d, and this snesbench reads up to format %d: use a newer one", e.Format, SessionFormat)
}

// Reader streams the records of a log, compressed or not, in constant memory.
// It skips the fields and the types of record that it does not know, and fails on
// a record of the wrong shape.
type Reader struct {
	lines   *jsonl.Reader
	header  Header
	fast    fastDecoder
	line    recordLine
	session sessionLine
	record  Record
	ended   bool
}

// NewReader reads a log's header. The caller must close the Reader, and then in.
// It refuses a log of SessionFormat, which a program that counts on two players
// would take wrongly.
func NewReader(in io.Reader) (*Reader, error) {
	r, err := NewSessionReader(in)
	if err == nil && r.header.Format > FormatVersion {
		r.Close()
		return nil, &FormatError{r.header.Format}
	}
	return r, err
}

// NewSessionReader is NewReader for a log of either format.
func NewSessionReader(in io.Reader) (*Reader, error) {
	lines, err := jsonl.NewReader(in)
	if err != nil {
		return nil, err
	}
	header, _, err := readHeader(lines)
	if err != nil {
		lines.Close()
		return nil, err
	}
	return &Reader{lines: lines, header: header, fast: newFastDecoder()}, nil
}

func readHeader(lines *jsonl.Reader) (Header, []byte, error) {
	text, err := lines.Next()
	if errors.Is(err, io.EOF) || errors.Is(err, ErrTruncated) {
		return Header{}, nil, errors.New("the log is empty, or cut short within its header")
	} else if err != nil {
		return Header{}, nil, fmt.Errorf("not a log of events: %w", err)
	}
	// A newer format may have changed a field's type, which spoils that field alone.
	var line headerLine
	err = json.Unmarshal(text, &line)
	switch {
	case line.Type != headerType:
		return Header{}, nil, errors.New("not a log of events: its first line is not a header")
	case line.Format < 1:
		return Header{}, nil, errors.New("the header's format is not a whole number from 1 up: use the log as snesbench wrote it")
	case line.Format > SessionFormat:
		return Header{}, nil, &FormatError{line.Format}
	case err != nil:
		return Header{}, nil, fmt.Errorf("the log's header: %w", err)
	case line.Format == FormatVersion:
		line.Shape = Shape{}
	case line.Shape.validate() != nil:
		return Header{}, nil, fmt.Errorf("the log's header: %w", line.Shape.validate())
	}
	return line.Header, text, nil
}

// Header is the log's first line.
func (r *Reader) Header() Header { return r.header }

// Close frees the Reader.
func (r *Reader) Close() { r.lines.Close() }

// Next returns the next record, which is valid until the next call. After the
// end record it returns io.EOF; if there is none, ErrTruncated.
func (r *Reader) Next() (*Record, error) {
	for {
		text, err := r.lines.Next()
		switch {
		case err == nil && !r.ended:
		case err == nil:
			return nil, fmt.Errorf("line %d comes after the end record", r.lines.Number())
		case errors.Is(err, io.EOF), errors.Is(err, ErrTruncated):
			if r.ended {
				return nil, io.EOF
			}
			return nil, ErrTruncated
		default:
			return nil, err
		}
		if r.fast.decode(text, r.header.Shape, &r.record) {
			return &r.record, nil
		}
		if err := r.decode(text); err != nil {
			return nil, fmt.Errorf("the log is damaged: line %d: %w", r.lines.Number(), err)
		}
		if r.record.Type != 0 {
			r.ended = r.record.Type == TypeEnd
			return &r.record, nil
		}
	}
}

// Each passes the remaining records to sink. It returns nil at the end of a
// whole log, and otherwise the error of Next or of sink.
func (r *Reader) Each(sink Sink) error {
	for {
		record, err := r.Next()
		if err != nil {
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
		if err := sink.Emit(record); err != nil {
			return err
		}
	}
}

// recordLine has the fields of every type of record.
type recordLine struct {
	Type           string        `json:"type"`
	Peer           int           `json:"peer"`
	Time           clock.Time    `json:"time_ns"`
	Frame          int           `json:"frame"`
	AtFrame        int           `json:"at_frame"`
	Depth          int           `json:"depth"`
	RTTMicros      int64         `json:"rtt_us"`
	Inputs         inputsArray   `json:"inputs"`
	Rerun          rerunArray    `json:"rerun"`
	Checksum       fullChecksum  `json:"checksum"`
	RemoteChecksum fullChecksum  `json:"remote_checksum"`
	Chips          chipsObject   `json:"chips"`
	InputDelay     int           `json:"input_delay"`
	Tick           time.Duration `json:"tick_ns"`
	WrongPixels    int           `json:"wrong_pixels"`
	Pixels         int           `json:"pixels"`
	Outcome        Outcome       `json:"outcome"`
	Frames         int           `json:"frames"`
	FinalChecksum  fullChecksum  `json:"final_checksum"`
	Reason         string        `json:"reason"`
	Link           int           `json:"link"`
	BehindMicros   int64         `json:"behind_us"`
	Elapsed        time.Duration `json:"elapsed_ns"`
	Work           time.Duration `json:"work_ns"`
	IdleSince      clock.Time    `json:"idle_since_ns"`
	Totals
	Packet
}

// decode fills r.record, and leaves its Type zero if that is unknown.
func (r *Reader) decode(text []byte) error {
	l := &r.line
	*l = recordLine{}
	var into any = l
	shape, session := r.header.Shape, &r.session
	if !shape.IsZero() {
		*session, into = sessionLine{}, session
	}
	err := json.Unmarshal(text, into)
	if !shape.IsZero() {
		*l = session.recordLine
	}
	if err != nil { // decoding may have stopped short of the type, and one that is unknown may have any shape
		_ = json.Unmarshal(text, &struct{ Type *string }{&l.Type})
	}
	if l.Type == "" && err == nil {
		return errors.New("the record has no type")
	}
	kind := Type(max(0, slices.Index(typeNames[:], l.Type)))
	if kind == 0 && l.Type != "" || kind > TypeEnd && shape.IsZero() {
		r.record.Type = 0
		return nil
	}
	if err != nil {
		return err
	}
	r.record = Record{
		Type: kind, Peer: l.Peer, Time: l.Time, Frame: l.Frame, AtFrame: l.AtFrame, Depth: l.Depth,
		RTT: time.Duration(l.RTTMicros) * time.Microsecond, Inputs: l.Inputs, Rerun: l.Rerun,
		Checksum: uint64(l.Checksum), Remote: uint64(l.RemoteChecksum), Chips: l.Chips,
		InputDelay: l.InputDelay, Tick: l.Tick, Totals: l.Totals, Packet: l.Packet,
		WrongPixels: l.WrongPixels, Pixels: l.Pixels, Outcome: l.Outcome, Reason: l.Reason,
		Work: l.Work, IdleSince: l.IdleSince,
	}
	if kind == TypeEnd {
		r.record.Frame, r.record.Checksum = l.Frames, uint64(l.FinalChecksum)
	}
	if !shape.IsZero() {
		session.fill(&r.record)
	}
	// Another program's writer, which leaves no build, may leave out a field that is zero.
	if err := r.record.check(shape); err != nil || r.header.Build == (Build{}) {
		return err
	}
	return checkFields(&r.record, text)
}

// maxDepth is far above any prediction limit, and bounds the histogram of a damaged log.
const maxDepth = 1 << 16

// plain reports that a record is a peer's, of format 1, and would pass check.
func (r *Record) plain() bool {
	return r.Type < TypeEnd && uint(r.Peer-1) < 2 && r.Frame|r.AtFrame >= 0 && uint(r.Depth) <= maxDepth && len(r.Words) == 0
}

// check refuses the values that would send a consumer out of bounds.
func (r *Record) check(shape Shape) error {
	switch {
	case r.Frame < 0 || r.AtFrame < 0:
		return errors.New("a frame's number is negative")
	case r.Depth < 0 || r.Depth > maxDepth:
		return fmt.Errorf("depth is %d, not from 0 to %d", r.Depth, maxDepth)
	case !shape.IsZero():
		return r.checkSession(shape)
	case r.Type > TypeEnd || len(r.Words) > 0:
		return errNoShape
	case r.Type != TypeEnd && r.Peer != 1 && r.Peer != 2:
		return fmt.Errorf("peer is %d, not 1 or 2", r.Peer)
	}
	return nil
}
