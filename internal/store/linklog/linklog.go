// Package linklog is the log of `snesbench link`: what became of each packet of
// another program, and the figures that follow from that.
package linklog

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/snesbench/snesbench/internal/jsonl"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Format is the version of the log and of its summary.
const Format = 1

// HeaderType is the "type" that the log's JSON begins with.
const HeaderType = "snesbench link"

// The transports.
const (
	UDP = "udp"
	TCP = "tcp"
)

// Header is the first line. It has no address.
type Header struct {
	Format    int             `json:"format"`
	Transport string          `json:"transport"`
	Seed      uint64          `json:"seed"`
	Profile   impair.Profile  `json:"profile"`
	Build     telemetry.Build `json:"build"`
	// Warnings are those about the settings.
	Warnings []string `json:"warnings,omitempty"`
}

// The types of record.
const (
	TypePacket  = "packet"
	TypeTrouble = "trouble"
	TypeEnd     = "end"
)

// The fates that are no draw of the link's. The others are those of impair.Fate.
const (
	// Copy is the second one of a duplicated packet.
	Copy = "copy"
	// Overload is a packet that came when the proxy held all that it can.
	Overload = "overload"
	// SendFailed is one that the system would not send.
	SendFailed = "send_failed"
	// Unsent is one still held when the proxy stopped, or when its connection broke.
	Unsent = "unsent"
	// Untried is a TCP segment that ended so before it had met the link at all, behind a time-out.
	Untried = "untried"
)

// The causes of trouble, which befalls what has no packet record of its own.
const (
	// Overflow counts packets that the system dropped before the proxy read them.
	Overflow = "overflow"
	// Refused counts the packets, or connections, of clients past the limit.
	Refused = "refused"
	// Unreachable counts the times that the server's host said that nothing listens.
	Unreachable = "unreachable"
	// WindowFull counts the TCP streams whose sender had to wait for room on the link.
	WindowFull = "window_full"
)

// Record is any later line.
type Record struct {
	Type string `json:"type"`
	// Time counts from the proxy's start. A packet's is when it came in.
	Time time.Duration `json:"time_ns"`

	Client   int    `json:"client"`
	From     int    `json:"from"`
	Sequence int64  `json:"seq"`
	Bytes    int    `json:"bytes"`
	Fate     string `json:"fate"`
	// Delay is how long the packet was really held, or NotSent. Late is the part of it that was not planned.
	Delay           time.Duration `json:"delay_ns"`
	Late            time.Duration `json:"late_ns"`
	Retransmissions int           `json:"retransmissions"`

	Cause string `json:"cause"`
	Count int64  `json:"count"`

	Outcome telemetry.Outcome `json:"outcome"`
}

// NotSent is the Delay of a packet that did not leave.
const NotSent time.Duration = -1

// Sent reports whether the record is of a packet that left.
func (r *Record) Sent() bool { return r.Delay >= 0 }

// Writer writes a log, for one goroutine at a time. It must be closed.
type Writer struct {
	lines *jsonl.Writer
	file  io.Closer
}

// NewWriter starts a log. Close closes the file too.
func NewWriter(file io.WriteCloser, header Header) (*Writer, error) {
	header.Format, header.Build = Format, telemetry.ThisBuild()
	text, err := json.Marshal(struct {
		Type string `json:"type"`
		Header
	}{HeaderType, header})
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	lines, err := jsonl.NewWriter(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	_, _ = lines.Write(append(text, '\n')) // Flush tells
	lines.Flush()
	return &Writer{lines, file}, nil
}

// Write adds a record. A failure shows in a later Flush, or in Close.
func (w *Writer) Write(r *Record) {
	line := w.lines.Line(r.Type).Int64("time_ns", int64(r.Time))
	switch r.Type {
	case TypePacket:
		line.Int("client", r.Client).Int("from", r.From).Int64("seq", r.Sequence).Int("bytes", r.Bytes).Str("fate", r.Fate)
		if r.Sent() {
			line.Int64("delay_ns", int64(r.Delay)).Int64("late_ns", int64(r.Late))
		}
		if r.Retransmissions > 0 {
			line.Int("retransmissions", r.Retransmissions)
		}
	case TypeTrouble:
		line.Str("cause", r.Cause).Int64("count", r.Count)
	case TypeEnd:
		line.Str("outcome", string(r.Outcome))
	}
	line.Send()
}

// Flush passes on the records so far, and gives the first failure to write.
func (w *Writer) Flush() error {
	w.lines.Flush()
	return w.lines.Err()
}

// Close finishes the log and its file.
func (w *Writer) Close() error { return cmp.Or(w.lines.Close(), w.file.Close()) }

// Read gives a log's header and figures, and passes each record to visit, if
// there is one. A log that is cut short gives the figures so far.
func Read(path string, visit func(*Record) error) (Header, Summary, error) {
	file, err := os.Open(path)
	if err != nil {
		return Header{}, Summary{}, err
	}
	defer file.Close()
	lines, err := jsonl.NewReader(file)
	if err != nil {
		return Header{}, Summary{}, err
	}
	defer lines.Close()
	header, err := readHeader(lines)
	if err != nil {
		return header, Summary{}, fmt.Errorf("%s: %w", path, err)
	}
	fold := NewFold(header)
	for {
		text, err := lines.Next()
		if errors.Is(err, io.EOF) || errors.Is(err, jsonl.ErrTruncated) {
			return header, fold.Summary(), nil
		}
		record := Record{Delay: NotSent}
		if err == nil {
			err = cmp.Or(json.Unmarshal(text, &record), record.check())
		}
		if err != nil {
			return header, Summary{}, fmt.Errorf("%s is damaged: line %d: %w", path, lines.Number(), err)
		}
		if fold.Add(&record); visit != nil {
			if err := visit(&record); err != nil {
				return header, Summary{}, err
			}
		}
	}
}

func readHeader(lines *jsonl.Reader) (Header, error) {
	var line struct {
		Type string `json:"type"`
		Header
	}
	text, err := lines.Next()
	if err == nil {
		err = json.Unmarshal(text, &line)
	}
	switch {
	case line.Type != HeaderType || line.Format < 1:
		err = errors.New("not the log of a link: its first line is not a header")
	case line.Format > Format:
		err = fmt.Errorf("the log has format %d, and this snesbench reads up to format %d: use a newer one", line.Format, Format)
	}
	return line.Header, err
}

func (r *Record) check() error {
	if r.Type == TypePacket && (r.Client < 1 || r.From < 1 || r.From > 2) {
		return errors.New("a packet needs a client from 1, and from must be 1 or 2")
	}
	return nil
}
