package telemetry

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/jsonl"
	"github.com/snesbench/snesbench/pkg/clock"
)

// fastDecoder reads the common records as a Writer spells them. It is exact because
// it never reports a fault: a line that differs by a byte from that spelling, or
// fails a check, is left to Reader.decode.
type fastDecoder struct {
	jsonl.Cursor
	words slab[uint16]
	rerun slab[Inputs]
	chips slab[ChipSum]
	names map[string]string
}

func newFastDecoder() fastDecoder { return fastDecoder{names: map[string]string{}} }

// slab gives out slices that are never used again, so a record's may be kept.
type slab[T any] struct{ items []T }

func (s *slab[T]) add(item T) {
	const slabItems = 1024
	if len(s.items) == cap(s.items) {
		s.items = slices.Grow(s.items, slabItems)
	}
	s.items = append(s.items, item)
}

func (s *slab[T]) take() []T {
	taken := slices.Clip(s.items)
	s.items = s.items[len(taken):]
	return taken
}

// decode fills r, and reports whether it may be used.
func (d *fastDecoder) decode(text []byte, shape Shape, r *Record) bool {
	d.Cursor, *r = jsonl.NewCursor(text), Record{}
	session := !shape.IsZero()
	r.Type = d.kind()
	r.Peer = d.After(`,"peer":`).Int()
	r.Time = clock.Time(d.After(`,"time_ns":`).Int64())
	if session && d.Skip(`,"link":`) {
		r.Link = d.Int()
	}
	switch r.Type {
	case TypeFrame:
		r.Frame = d.After(`,"frame":`).Int()
		r.Depth = d.After(`,"depth":`).Int()
		r.RTT = micros(d.After(`,"rtt_us":`))
		d.inputs(r, session)
		if session && d.Skip(`,"behind_us":`) {
			r.Behind = micros(&d.Cursor)
		}
	case TypeConfirm, TypeSkip:
		r.Frame = d.After(`,"frame":`).Int()
		d.inputs(r, session)
	case TypeRollback:
		r.Frame = d.After(`,"frame":`).Int()
		r.AtFrame = d.After(`,"at_frame":`).Int()
		r.Depth = d.After(`,"depth":`).Int()
		r.RTT = micros(d.After(`,"rtt_us":`))
		d.rerunInputs(r, shape)
	case TypeStall:
		r.Frame = d.After(`,"frame":`).Int()
	case TypeChecksum:
		r.Frame = d.After(`,"frame":`).Int()
		r.Checksum = checksum(d.After(`,"checksum":`))
		r.Chips = d.chipSums()
	case TypeCompare:
		r.Frame = d.After(`,"frame":`).Int()
		r.Checksum = checksum(d.After(`,"checksum":`))
		r.Remote = checksum(d.After(`,"remote_checksum":`))
	case TypeTotals:
		d.packets(&r.Totals)
		r.Totals.Saves = d.After(`,"saves":`).Int64()
		r.Totals.Loads = d.After(`,"loads":`).Int64()
		r.Totals.Busy = time.Duration(d.After(`,"busy_ns":`).Int64())
	case TypeLink:
		r.RTT = micros(d.After(`,"rtt_us":`))
		d.packets(&r.Totals)
	case TypePacket:
		r.Packet.Sequence = d.After(`,"seq":`).Int64()
		r.Packet.Bytes = d.After(`,"bytes":`).Int()
		r.Packet.Fate = d.keep(d.After(`,"fate":`).Name())
		r.Packet.Delay = time.Duration(d.After(`,"delay_ns":`).Int64())
	case TypeVisual:
		r.Frame = d.After(`,"frame":`).Int()
		r.WrongPixels = d.After(`,"wrong_pixels":`).Int()
		r.Pixels = d.After(`,"pixels":`).Int()
	default:
		return false
	}
	if d.Skip(`,"work_ns":`) {
		r.Work = time.Duration(d.Int64())
	}
	if d.Skip(`,"idle_since_ns":`) {
		r.IdleSince = clock.Time(d.Int64())
	}
	return d.Closes() && (!session && r.plain() || r.check(shape) == nil)
}

func (d *fastDecoder) kind() Type {
	switch {
	case d.Skip(`{"type":"frame"`):
		return TypeFrame
	case d.Skip(`{"type":"confirm"`):
		return TypeConfirm
	}
	return Type(max(0, slices.Index(typeNames[:], string(d.After(`{"type":`).Name()))))
}

func micros(c *jsonl.Cursor) time.Duration { return time.Duration(c.Int64()) * time.Microsecond }

func checksum(c *jsonl.Cursor) uint64 {
	var sum [8]byte
	if digits := c.Name(); len(digits) != hex.EncodedLen(len(sum)) {
		c.Fail()
	} else if _, err := hex.Decode(sum[:], digits); err != nil {
		c.Fail()
	}
	return binary.BigEndian.Uint64(sum[:])
}

func word(c *jsonl.Cursor) uint16 {
	value := c.Int64()
	if value > math.MaxUint16 {
		c.Fail()
	}
	return uint16(value)
}

func (d *fastDecoder) pair() Inputs {
	inputs := Inputs{word(d.After("[")), word(d.After(","))}
	d.After("]")
	return inputs
}

// row adds an array's words to d.words, and counts them.
func (d *fastDecoder) row() (count int) {
	d.After("[")
	for more := true; more; more = d.Skip(",") {
		d.words.add(word(&d.Cursor))
		count++
	}
	d.After("]")
	return count
}

func (d *fastDecoder) inputs(r *Record, session bool) {
	if d.After(`,"inputs":`); session {
		d.row()
		r.Words = d.words.take()
	} else {
		r.Inputs = d.pair()
	}
}

func (d *fastDecoder) rerunInputs(r *Record, shape Shape) {
	d.After(`,"rerun":[`)
	for more := true; more; more = d.Skip(",") {
		if shape.IsZero() {
			d.rerun.add(d.pair())
		} else if d.row() != shape.stride() {
			d.Fail()
		}
	}
	if d.After("]"); shape.IsZero() {
		r.Rerun = d.rerun.take()
	} else {
		r.Words = d.words.take()
	}
}

func (d *fastDecoder) chipSums() []ChipSum {
	if !d.Skip(`,"chips":{`) {
		return nil
	}
	for more := true; more; more = d.Skip(",") {
		name := d.keep(d.Name())
		d.chips.add(ChipSum{name, checksum(d.After(":"))})
	}
	d.After("}")
	return d.chips.take()
}

func (d *fastDecoder) packets(t *Totals) {
	t.PacketsSent = d.After(`,"packets_sent":`).Int64()
	t.BytesSent = d.After(`,"bytes_sent":`).Int64()
	t.PacketsReceived = d.After(`,"packets_received":`).Int64()
	t.PacketsLost = d.After(`,"packets_lost":`).Int64()
	t.PacketsDuplicate = d.After(`,"packets_duplicate":`).Int64()
	t.PacketsRejected = d.After(`,"packets_rejected":`).Int64()
}

// keep copies a name, and only once if it is one of the first few.
func (d *fastDecoder) keep(name []byte) string {
	const maxNames = 64
	kept, known := d.names[string(name)]
	if !known {
		if kept = string(name); len(d.names) < maxNames {
			d.names[kept] = kept
		}
	}
	return kept
}
