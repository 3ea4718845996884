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
	shape   Shape
	scratch []byte
	words   []uint16
}

// NewWriter starts a log with its header. The caller must close the Writer,
// and then out.
func NewWriter(out io.Writer, header Header) (*Writer, error) {
	header.Format, header.Build = FormatVersion, ThisBuild()
	if !header.Shape.IsZero() {
		if err := header.Shape.validate(); err != nil {
			return nil, err
		}
		header.Format = SessionFormat
	}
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
	return &Writer{lines: lines, shape: header.Shape}, nil
}

// Close finishes the log. A failure to write that Emit has not yet seen shows here.
func (w *Writer) Close() error { return w.lines.Close() }

// Emit implements Sink.
func (w *Writer) Emit(r *Record) error {
	if r.Type.String() == "" {
		return fmt.Errorf("unknown type of record %d", r.Type)
	}
	if !w.shape.IsZero() {
		if err := r.checkSession(w.shape); err != nil {
			return err
		}
	} else if r.Type > TypeEnd || len(r.Words) > 0 {
		return errNoShape
	}
	w.words = r.AppendInputs(w.words[:0])
	e := w.lines.Line(r.Type.String())
	if r.Type != TypeEnd {
		e.Int("peer", r.Peer)
	}
	e.Int64("time_ns", int64(r.Time))
	if r.Link != 0 {
		e.Int("link", r.Link)
	}
	switch r.Type {
	case TypeStart:
		e.Int("input_delay", r.InputDelay).Int64("tick_ns", int64(r.Tick))
	case TypeFrame:
		e.Int("frame", r.Frame).Int("depth", r.Depth).Int64("rtt_us", r.RTT.Microseconds()).Uints16("inputs", w.words)
		if r.Behind > 0 {
			e.Int64("behind_us", r.Behind.Microseconds())
		}
	case TypeRollback:
		e.Int("frame", r.Frame).Int("at_frame", r.AtFrame).Int("depth", r.Depth).Int64("rtt_us", r.RTT.Microseconds())
		w.addRerun(e)
	case TypeStall, TypeLeave, TypeReturn:
		e.Int("frame", r.Frame)
	case TypeConfirm, TypeSkip:
		e.Int("frame", r.Frame).Uints16("inputs", w.words)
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
		addEnd(e, r, !w.shape.IsZero())
	case TypeLink:
		addPackets(e.Int64("rtt_us", r.RTT.Microseconds()), &r.Totals)
	case TypeJoin, TypeResync:
		e.Int("frame", r.Frame).Int("bytes", r.StateBytes).Int64("elapsed_ns", int64(r.Elapsed))
		if r.Type == TypeResync {
			w.addRerun(e.Int("at_frame", r.AtFrame).Int("depth", r.Depth))
		}
	}
	if r.Work > 0 {
		e.Int64("work_ns", int64(r.Work))
	}
	if r.IdleSince > 0 {
		e.Int64("idle_since_ns", int64(r.IdleSince))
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
func (w *Writer) addRerun(e *zerolog.Event) {
	text, stride := append(w.scratch[:0], '['), max(w.shape.stride(), len(Inputs{}))
	for start := 0; start < len(w.words); start += stride {
		if start > 0 {
			text = append(text, ',')
		}
		separator := byte('[')
		for _, word := range w.words[start : start+stride] {
			text, separator = strconv.AppendUint(append(text, separator), uint64(word), 10), ','
		}
		text = append(text, ']')
	}
	w.scratch = append(text, ']')
	e.RawJSON("rerun", w.scratch)
}

func addPackets(e *zerolog.Event, t *Totals) *zerolog.Event {
	return e.Int64("packets_sent", t.PacketsSent).Int64("bytes_sent", t.BytesSent).
		Int64("packets_received", t.PacketsReceived).Int64("packets_lost", t.PacketsLost).
		Int64("packets_duplicate", t.PacketsDuplicate).Int64("packets_rejected", t.PacketsRejected)
}

func addTotals(e *zerolog.Event, t *Totals) {
	addPackets(e, t).Int64("saves", t.Saves).Int64("loads", t.Loads).Int64("busy_ns", int64(t.Busy))
}

func addEnd(e *zerolog.Event, r *Record, session bool) {
	e.Str("outcome", string(r.Outcome)).Int("frames", r.Frame)
	if r.Outcome == Completed || session && r.Outcome == Desync && r.Checksum != 0 {
		addChecksum(e, "final_checksum", r.Checksum)
	}
	if r.Reason != "" {
		e.Str("reason", r.Reason)
	}
}
