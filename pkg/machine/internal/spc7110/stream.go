package spc7110

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// The decompressor's ports, from $4800.
const (
	portOutput    = 0x0
	portDirectory = 0x1 // three bytes
	portEntry     = 0x4
	portSkip      = 0x5 // two: rows to leave out at the start; the second starts a stream
	portStride    = 0x7 // rows from one that is given to the next
	portSpare     = 0x8
	portCount     = 0x9 // two: counts down with each byte read, and stops nothing
	portOptions   = 0xB
	portStatus    = 0xC

	useStride, useSkip = 0x01, 0x02
	streamReady        = 0x80

	startClocks = 20
	// A directory's entry is a mode, and a big-endian address.
	entrySize   = 4
	invalidMode = 3
	tileRows    = 8
)

type stream struct {
	directory uint32 `state:"directory,max=16777215"`
	entry     uint8  `state:"entry"`
	skip      uint16 `state:"skip"`
	stride    uint8  `state:"stride"`
	count     uint16 `state:"count"`
	options   uint8  `state:"options"`

	// The entry, as it was when it was chosen.
	mode   uint8  `state:"mode,max=3"`
	source uint32 `state:"source"`

	started bool    `state:"started"`
	busyFor int32   `state:"busy_for,max=20"`
	decoder decoder `state:"decoder"`
	// A tile is decoded whole, since the last two of four planes come after all rows of the first two.
	tile  [32]uint8 `state:"tile"`
	given uint8     `state:"given,max=31"`
}

func (t *stream) read(s *SPC7110, port int, open uint8) uint8 {
	switch port {
	case portOutput:
		t.count--
		return t.nextByte(s)
	case portDirectory, portDirectory + 1, portDirectory + 2:
		return cart.ByteOf(t.directory, port-portDirectory)
	case portEntry:
		return t.entry
	case portSkip, portSkip + 1:
		return cart.ByteOf(t.skip, port-portSkip)
	case portStride:
		return t.stride
	case portSpare:
		return 0
	case portCount, portCount + 1:
		return cart.ByteOf(t.count, port-portCount)
	case portOptions:
		return t.options
	case portStatus:
		if t.started && t.busyFor == 0 {
			return streamReady
		}
		return 0
	}
	return open
}

func (t *stream) write(s *SPC7110, port int, value uint8) {
	switch port {
	case portDirectory, portDirectory + 1, portDirectory + 2:
		t.directory = cart.WithByte(t.directory, port-portDirectory, value)
	case portEntry:
		t.choose(s, value)
	case portSkip, portSkip + 1:
		if t.skip = cart.WithByte(t.skip, port-portSkip, value); port == portSkip+1 {
			t.start(s)
		}
	case portStride:
		t.stride = value
	case portCount, portCount + 1:
		t.count = cart.WithByte(t.count, port-portCount, value)
	case portOptions:
		t.options = value & (useStride | useSkip)
	}
}

func (t *stream) choose(s *SPC7110, entry uint8) {
	at := t.directory + entrySize*uint32(entry)
	t.entry, t.mode = entry, s.dataAt(at)&3
	t.source = uint32(s.dataAt(at+1))<<16 | uint32(s.dataAt(at+2))<<8 | uint32(s.dataAt(at+3))
}

func (t *stream) start(s *SPC7110) {
	if t.started = t.mode != invalidMode; !t.started {
		return
	}
	t.given, t.busyFor = 0, startClocks
	t.decoder.start(s, t.mode, t.source)
	t.decoder.nextRow(s)
	if t.options&useSkip != 0 {
		for range t.skip {
			t.decoder.nextRow(s)
		}
	}
}

func (t *stream) nextByte(s *SPC7110) uint8 {
	if !t.started {
		return 0
	}
	if t.given == 0 {
		t.decodeTile(s)
	}
	value := t.tile[t.given]
	t.given = (t.given + 1) % (tileRows * t.decoder.depth())
	return value
}

func (t *stream) decodeTile(s *SPC7110) {
	depth, stride := t.decoder.depth(), uint8(1)
	if t.options&useStride != 0 {
		stride = t.stride
	}
	for row := range uint8(tileRows) {
		for plane := range depth {
			t.tile[row*min(depth, 2)+plane%2+plane/2*2*tileRows] = t.decoder.plane(plane)
		}
		for range stride {
			t.decoder.nextRow(s)
		}
	}
}
