package input

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"github.com/snesbench/snesbench/pkg/clock"
)

// The header of a Snes9x movie. Version 1 ends before the port types.
const (
	smvVersion     = 0x04
	smvFrames      = 0x10
	smvPadMask     = 0x14
	smvOptions     = 0x15
	smvSyncOptions = 0x17
	smvStateOffset = 0x18
	smvInputOffset = 0x1c
	smvHeaderV1    = 0x20
	smvPortTypes   = 0x24
	smvHeaderV4    = 0x40

	smvFromReset = 1 << 0
	smvPAL       = 1 << 1

	// With this sync option, the ROM's CRC-32 and then its name end at the state's offset.
	smvHasROMInfo = 1 << 6
	smvCRCAndName = 4 + 23
)

// smvDevices are the port types; the first two are no device and a pad.
var smvDevices = []string{2: "mouse", 3: "Super Scope", 4: "Justifier", 5: "multitap"}

var errSMVShort = errors.New("the movie is cut short within its header")

// readSMV reads a Snes9x movie.
func readSMV(data []byte) (*Recording, error) {
	if err := checkSMVHeader(data); err != nil {
		return nil, err
	}
	r := &Recording{region: new(clock.NTSC)}
	if data[smvOptions]&smvPAL != 0 {
		r.region = new(clock.PAL)
	}
	state := int64(binary.LittleEndian.Uint32(data[smvStateOffset:]))
	if data[smvSyncOptions]&smvHasROMInfo != 0 && state >= smvHeaderV1+smvCRCAndName && state <= int64(len(data)) {
		r.crc32 = fmt.Sprintf("%08x", binary.LittleEndian.Uint32(data[state-smvCRCAndName:]))
	}
	mask := data[smvPadMask]
	size := 2 * int64(bits.OnesCount8(mask))
	frames := int64(binary.LittleEndian.Uint32(data[smvFrames:]))
	// The first record is the state of the pads before frame 0.
	start := int64(binary.LittleEndian.Uint32(data[smvInputOffset:])) + size
	if held := (int64(len(data)) - start) / size; held < frames {
		return nil, fmt.Errorf("the movie is cut short: its header counts %d frames, and it holds %d", frames, max(0, held))
	}
	for i := range frames {
		record := data[start+i*size:]
		var frame [2]uint16
		reset := true
		for player := range frame {
			if mask>>player&1 != 0 {
				word := binary.LittleEndian.Uint16(record)
				frame[player], record = word&padButtons, record[2:]
				reset = reset && word == 0xffff
			}
		}
		if reset {
			frame = [2]uint16{Reset, 0}
		}
		if err := r.add(frame); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func checkSMVHeader(data []byte) error {
	if len(data) < smvHeaderV1 {
		return errSMVShort
	}
	switch version := binary.LittleEndian.Uint32(data[smvVersion:]); version {
	case 1:
	case 4, 5:
		if len(data) < smvHeaderV4 {
			return errSMVShort
		}
		for _, device := range data[smvPortTypes:][:2] {
			if int(device) >= len(smvDevices) {
				return otherDevice(fmt.Sprintf("type %d", device))
			} else if name := smvDevices[device]; name != "" {
				return otherDevice(name)
			}
		}
	default:
		return fmt.Errorf("the movie has .smv version %d, and only 1, 4 and 5 are read", version)
	}
	const twoPads = 0b11
	switch mask := data[smvPadMask]; {
	case data[smvOptions]&smvFromReset == 0:
		return errSavestate
	case mask&^twoPads != 0:
		return otherDevice("more pads, on a multitap")
	case mask == 0:
		return errors.New("the movie records no pad")
	}
	return nil
}
