package input

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/klauspost/compress/gzip"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/pkg/clock"
)

// The header of a Snes9x movie. Version 1 ends before the count of samples.
const (
	smvVersion     = 0x04
	smvFrames      = 0x10
	smvPadMask     = 0x14
	smvOptions     = 0x15
	smvSyncOptions = 0x17
	smvStateOffset = 0x18
	smvInputOffset = 0x1c
	smvHeaderV1    = 0x20
	smvSamples     = 0x20
	smvPortTypes   = 0x24
	smvHeaderV4    = 0x40

	smvFromReset = 1 << 0
	smvPAL       = 1 << 1

	// With this sync option, the ROM's CRC-32 and then its name end at the state's offset.
	smvHasROMInfo = 1 << 6
	smvCRCAndName = 4 + 23

	smvSaveBytes = 0x20000
)

// smvDevices are the port types, with the bytes that each adds to a record after
// the pads. Those without a name are no device, a pad and a multitap.
var smvDevices = [...]struct {
	name string
	size int64
}{2: {"mouse", 5}, 3: {"Super Scope", 6}, 4: {"Justifier", 11}, 5: {}}

var errSMVShort = errors.New("the movie is cut short within its header")

// smvMovie is a Snes9x movie while it is read.
type smvMovie struct {
	Recording
	omissions
	data       []byte
	recordSize int64
}

func (m *smvMovie) number(offset int64) int64 {
	return int64(binary.LittleEndian.Uint32(m.data[offset:]))
}

func readSMV(data []byte) (*Recording, error) {
	m := smvMovie{data: data}
	if err := m.readLayout(); err != nil {
		return nil, err
	}
	m.readStart()
	// The first record is the state of the pads before frame 0.
	frames, start := m.number(smvFrames), m.number(smvInputOffset)+m.recordSize
	if held := (int64(len(data)) - start) / m.recordSize; held < frames {
		return nil, fmt.Errorf("the movie is cut short: its header counts %d frames, and it holds %d", frames, max(0, held))
	}
	for i := range frames {
		if err := m.Add(m.frame(data[start+i*m.recordSize:][:m.recordSize])); err != nil {
			return nil, err
		}
	}
	m.warn(&m.Recording)
	return &m.Recording, nil
}

// readLayout works out what a record holds.
func (m *smvMovie) readLayout() error {
	if len(m.data) < smvHeaderV1 {
		return errSMVShort
	}
	m.recordSize = 2 * int64(bits.OnesCount8(m.data[smvPadMask]))
	switch version := m.number(smvVersion); version {
	case 1:
	case 4, 5:
		if len(m.data) < smvHeaderV4 {
			return errSMVShort
		}
		for _, kind := range m.data[smvPortTypes:][:2] {
			if int(kind) >= len(smvDevices) {
				return fmt.Errorf("the movie uses an unknown device, of type %d", kind)
			} else if device := smvDevices[kind]; device.name != "" {
				m.addDevice(device.name)
				m.recordSize += device.size
			}
		}
		// Snes9x may take a sample at each reading of the pads, and does not mark which begin a frame.
		if samples, frames := m.number(smvSamples), m.number(smvFrames); samples > frames {
			m.warnf("the movie has %d samples of input for its %d frames: the first play, one a frame, so the presses fall behind", samples, frames)
		}
	default:
		return fmt.Errorf("the movie has .smv version %d, and only 1, 4 and 5 are read", version)
	}
	if m.data[smvPadMask] == 0 {
		return m.errNoPad()
	}
	return nil
}

// readStart notes the game that the movie was made on, and what it starts from.
func (m *smvMovie) readStart() {
	m.region = new(clock.NTSC)
	if m.data[smvOptions]&smvPAL != 0 {
		m.region = new(clock.PAL)
	}
	state := m.number(smvStateOffset)
	inFile := state <= int64(len(m.data))
	if m.data[smvSyncOptions]&smvHasROMInfo != 0 && state >= smvHeaderV1+smvCRCAndName && inFile {
		m.crc32 = fmt.Sprintf("%08x", m.number(state-smvCRCAndName))
	}
	if m.data[smvOptions]&smvFromReset == 0 {
		m.warnf(savestateWarning)
	} else if inFile && holdsSave(m.data[state:]) {
		m.warnf(saveRAMWarning)
	}
}

// holdsSave reports whether a gzipped battery save has anything in it. A movie
// from a clean cartridge has one too, filled with a single value.
func holdsSave(packed []byte) bool {
	stream, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return false
	}
	save, _ := io.ReadAll(io.LimitReader(stream, smvSaveBytes)) // the inputs follow, and are no gzip
	return len(save) > 0 && bytes.Count(save, save[:1]) != len(save)
}

// frame has a word for each pad up to the last that the movie records.
func (m *smvMovie) frame(record []byte) []uint16 {
	frame := make([]uint16, max(bits.Len8(m.data[smvPadMask]), pad.MinPlayers))
	if bytes.Count(record, []byte{0xff}) == len(record) {
		frame[0] = pad.Reset
		return frame
	}
	for mask := m.data[smvPadMask]; mask != 0; mask, record = mask&(mask-1), record[2:] {
		frame[bits.TrailingZeros8(mask)] = binary.LittleEndian.Uint16(record) & pad.Buttons
	}
	return frame
}
