package machine

import "github.com/snesbench/snesbench/pkg/machine/internal/state"

const multitapSockets = 4

// multitap is a switch in front of four pads. The port's I/O bit connects the clock
// and both data lines to the first two, or to the last two (the SNESdev wiki's "Multitap").
type multitap struct {
	// pads lacks those of empty sockets, which read as zeros for ever.
	pads      []pad
	registers struct {
		shifters [multitapSockets]uint16 `state:"shifter"`
	}
}

func newMultitap(buttons []uint16) *multitap {
	t := &multitap{}
	for i := range buttons {
		t.pads = append(t.pads, pad{buttons: &buttons[i], shifter: &t.registers.shifters[i]})
	}
	return t
}

func (t *multitap) reset()            { clear(t.registers.shifters[:]) }
func (t *multitap) state() state.Part { return state.Struct(&t.registers) }

func (t *multitap) latch(high bool) {
	for i := range t.pads {
		t.pads[i].latch(high)
	}
}

// data holds the second line high while the latch is, by which a game detects a multitap.
func (t *multitap) data(pins portPins) uint8 {
	if pins.latch {
		return data2
	}
	first := 2
	if pins.ioBit {
		first = 0
	}
	return t.socket(first, pins)*data1 | t.socket(first+1, pins)*data2
}

func (t *multitap) socket(i int, pins portPins) uint8 {
	if i >= len(t.pads) {
		return 0
	}
	return t.pads[i].data(pins)
}
