package machine

import (
	"slices"
	"testing"

	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

// selector is a device like half a multitap. It gives one of two words on the second
// data line, chosen by the I/O bit, and holds the first line high while it is latched.
type selector struct {
	counters struct {
		bit     uint8 `state:"bit"`
		latches uint8 `state:"latches"`
	}
}

const wordWithIOBit, wordWithout = 0xa5c3, 0x1234

func (s *selector) reset()            { *s = selector{} }
func (s *selector) state() state.Part { return state.Struct(&s.counters) }

func (s *selector) latch(high bool) {
	if s.counters.bit = 0; !high {
		s.counters.latches++
	}
}

func (s *selector) data(pins portPins) uint8 {
	if pins.latch {
		return data1
	}
	word := uint16(wordWithout)
	if pins.ioBit {
		word = wordWithIOBit
	}
	s.counters.bit++
	return uint8(word<<(s.counters.bit-1)>>15) * data2
}

func TestTheAutomaticReaderTakesBothLinesOfADevice(t *testing.T) {
	for _, c := range []struct {
		port int
		wrio byte
		want [4]uint16
	}{
		{0, 0x40, [4]uint16{0, 0x60a0, wordWithIOBit, 0}},
		{0, 0x80, [4]uint16{0, 0x60a0, wordWithout, 0}},
		{1, 0x80, [4]uint16{0x9050, 0, 0, wordWithIOBit}},
		{1, 0x40, [4]uint16{0x9050, 0, 0, wordWithout}},
	} {
		p := program{}.poke(regNMITIMEN, enableAutoRead, c.wrio).op(opSTP)
		m := newModesWith(t, p.cartridge(nil), Options{}, func(b *bus) { b.ports[c.port] = new(selector) })
		if m.run(t, 2, 0x9050, 0x60a0); m.fast.bus.io.joypad.results != c.want {
			t.Errorf("port %d, WRIO %02x: JOY1-4 are %04x, want %04x", c.port+1, c.wrio, m.fast.bus.io.joypad.results, c.want)
		}
	}
}

func plugSelector(b *bus) { b.ports[1] = new(selector) }

func TestAProgramLatchesAndClocksADevice(t *testing.T) {
	p := program{}.poke(regJOYSER0, 1).copyTo(0, regJOYSER1).poke(regJOYSER0, 0).copyTo(1, regJOYSER1, regJOYSER1, regJOYSER1)
	m := newModesWith(t, p.op(opSTP).cartridge(nil), Options{}, plugSelector)
	m.run(t, 1, 0, 0)
	m.run(t, 1, ResetButton, 0)
	for i, want := range []byte{data1, data2, 0, data2} {
		if got := m.wram()[i] & (data1 | data2); got != want {
			t.Errorf("read %d gave lines %02b, want %02b", i, got, want)
		}
	}
	if got := m.fast.bus.ports[1].(*selector).counters.latches; got != 1 {
		t.Errorf("the latch has fallen %d times since the reset, want 1", got)
	}
}

func TestADeviceIsASectionOnlyWhilePluggedIn(t *testing.T) {
	cartridge := program{opSTP}.cartridge(nil)
	build := func() *Machine { return powerOnWith(t, cartridge, Options{}, plugSelector) }
	requireInState(t, build, "port2.latches")
	withPads := []string{"cpu", "io", "wram", "ppu", "apu"}
	if got := sectionNames(powerOn(t, cartridge, Options{})); !slices.Equal(got, withPads) {
		t.Errorf("with two pads the sections are %v", got)
	}
	if got := sectionNames(build()); !slices.Equal(got, append(withPads, "port2")) {
		t.Errorf("with the device the sections are %v", got)
	}
}
