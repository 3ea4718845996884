package telemetry

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/rs/zerolog"

	"github.com/snesbench/snesbench/internal/jsonl"
)

const headerType = "header"

type headerLine struct {
	Type string `json:"type"`
	Header
}

// Writer is a Sink that streams a log as zstd-compressed JSON Lines. It
// compresses on a goroutine of its own, and Emit does not allocate.
type Writer struct {
	lines   *jsonl.Writer
	scratch []byte
}

// NewWriter starts a log with its header. The caller must close the Writer,
// and then out.
func NewWriter(out io.Writer, header Header) (*Writer, error) {
	header.Format, header.Build = FormatVersion, ThisBuild()
	line, err := json.Marshal(headerLine{headerType, header})
	if err != nil {
		return nil, fmt.Errorf("the log's header: %w", err)
	}
	lines, err := jsonl.NewWriter(out)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(lines, "%s\n", line)
	lines.Flush()
	return &Writer{lines: lines}, nil
}

// Close finishes the log. A failure to write that Emit has not yet seen shows here.
func (w *Writer) Close() error { return w.lines.Close() }

// Emit implements Sink.
func (w *Writer) Emit(r *Record) error {
	if r.Type.String() == "" {
		return fmt.Errorf("unknown type of record %d", r.Type)
	}
	e := w.lines.Line(r.Type.String())
	if r.Type != TypeEnd {
		e.Int("peer", r.Peer)
	}
	e.Int64("time_ns", int64(r.Time))
	switch r.Type {
	case TypeStart:
		e.Int("input_delay", r.InputDelay).Int64("tick_ns", int64(r.Tick))
	case TypeFrame:
		e.Int("frame", r.Frame).Int("depth", r.Depth).Int64("rtt_us", r.RTT.Microseconds()).Uints16("inputs", r.Inputs[:])
	case TypeRollback:
		e.Int("frame", r.Frame).Int("at_frame", r.AtFrame).Int("depth", r.Depth).Int64("rtt_us", r.RTT.Microseconds())
		w.addRerun(e, r.Rerun)
	case TypeStall:
		e.Int("frame", r.Frame)
	case TypeConfirm:
		e.Int("frame", r.Frame).Uints16("inputs", r.Inputs[:])
	case TypeChecksum:
		addChecksum(e.Int("frame", r.Frame), "checksum", r.Checksum)
		addChips(e, r.Chips)
	case TypeCompare:
		addChecksum(e.Int("frame", r.Frame), "checksum", r.Checksum)
		addChecksum(e, "remote_checksum", r.Remote)
	case TypeDelay:
		e.Int("frame", r.Frame).Int("input_delay", r.InputDelay)
	case TypeTotals:
		addTotals(e, &r.Totals)
	case TypePacket:
		p := &r.Packet
		e.Int64("seq", p.Sequence).Int("bytes", p.Bytes).Str("fate", p.Fate).Int64("delay_ns", int64(p.Delay))
	case TypeVisual:
		e.Int("frame", r.Frame).Int("wrong_pixels", r.WrongPixels).Int("pixels", r.Pixels)
	case TypeEnd:
		addEnd(e, r)
	}
	e.Send()
	return w.lines.Err()
}

func addChecksum(e *zerolog.Event, key string, sum uint64) {
	var digits [8]byte
	binary.BigEndian.PutUint64(digits[:], sum)
	e.Hex(key, digits[:])
}

func addChips(e *zerolog.Event, chips []ChipSum) {
	if len(chips) == 0 {
		return
	}
	object := e.CreateDict()
	for _, chip := range chips {
		addChecksum(object, chip.Name, chip.Checksum)
	}
	e.Dict("chips", object)
}

// addRerun spells the array out, because zerolog has no arrays of arrays.
func (w *Writer) addRerun(e *zerolog.Event, rerun []Inputs) {
	text := append(w.scratch[:0], '[')
	for i, inputs := range rerun {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendUint(append(text, '['), uint64(inputs[0]), 10)
		text = strconv.AppendUint(append(text, ','), uint64(inputs[1]), 10)
		text = append(text, ']')
	}
	w.scratch = append(text, ']')
	e.RawJSON("rerun", w.scratch)
}

func addTotals(e *zerolog.Event, t *Totals) {
	e.Int64("packets_sent", t.PacketsSent).Int64("bytes_sent", t.BytesSent).
		Int64("packets_received", t.PacketsReceived).Int64("packets_lost", t.PacketsLost).
		Int64("packets_duplicate", t.PacketsDuplicate).Int64("packets_rejected", t.PacketsRejected).
		Int64("saves", t.Saves).Int64("loads", t.Loads).Int64("busy_ns", int64(t.Busy))
}

func addEnd(e *zerolog.Event, r *Record) {
	e.Str("outcome", string(r.Outcome)).Int("frames", r.Frame)
	if r.Outcome == Completed {
		addChecksum(e, "final_checksum", r.Checksum)
	}
	if r.Reason != "" {
		e.Str("reason", r.Reason)
	}
}
