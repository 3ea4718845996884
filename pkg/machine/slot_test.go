package machine

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

// stopwatch is the least that a chip can be. Its first address reads the master
// clocks that have passed, and its second is a byte of memory that survives a reset.
type stopwatch struct {
	wasRead bool
	name    string
	address uint16
	state   struct {
		clocks uint32 `state:"clocks"`
		note   uint8  `state:"note"`
	}
}

func (w *stopwatch) Claims() []cart.Range   { return cart.InSystemBanks(w.address, w.address+1) }
func (w *stopwatch) RunUntil(end int32)     { w.state.clocks += uint32(end) }
func (w *stopwatch) Section() state.Section { return state.NewSection(w.name, state.Struct(&w.state)) }

func (w *stopwatch) Reset(power bool) {
	if w.state.clocks = 0; power {
		w.state.note = 0
	}
}

func (w *stopwatch) Read(address uint32, _ uint8) uint8 {
	if w.wasRead = true; uint16(address) == w.address {
		return uint8(w.state.clocks)
	}
	return w.state.note
}

func (w *stopwatch) Write(_ uint32, value uint8) { w.state.note = value }

// alarm is a stopwatch that raises the IRQ line at a set time, until its note is written.
type alarm struct {
	stopwatch
	at uint32
}

func (a *alarm) IRQ() (raised bool, steadyFor int32) {
	if a.state.clocks < a.at {
		return false, int32(a.at - a.state.clocks)
	}
	return a.state.note == 0, never
}

// One stopwatch is among the console's open addresses, and one in the middle of a page of ROM.
const firstWatch, secondWatch = 0x2800, 0xc081

func twoStopwatches(b *bus) {
	b.slot.insert(&stopwatch{name: "first", address: firstWatch})
	b.slot.insert(&stopwatch{name: "second", address: secondWatch})
}

func (p program) copyTo(cell uint16, addresses ...uint16) program {
	for i, address := range addresses {
		p = p.at(opLDA, address).at(opSTA, cell+uint16(i))
	}
	return p
}

func TestEachChipAnswersOnlyItsOwnAddresses(t *testing.T) {
	p := program{}.poke(firstWatch+1, 0x11).poke(secondWatch+1, 0x22).poke(firstWatch+2, 0x33).poke(secondWatch-1, 0x44).
		copyTo(0, firstWatch+1, secondWatch+1, firstWatch+2, secondWatch-1, secondWatch+2, 0xc700)
	cartridge := p.op(opSTP).cartridge(nil)
	copy(cartridge.image.ROM[secondWatch-1-0x8000:], []byte{0xa0, 0xa1, 0xa2, 0xa3})
	cartridge.image.ROM[0x4700] = 0xa4
	m := newModesWith(t, cartridge, Options{}, twoStopwatches)
	m.run(t, 1, 0, 0)
	const openBus = firstWatch >> 8
	if got, want := [6]byte(m.wram()), [6]byte{0x11, 0x22, openBus, 0xa0, 0xa3, 0xa4}; got != want {
		t.Errorf("read %x, want %x", got, want)
	}
}

func TestEveryDetectedChipHasAConstructor(t *testing.T) {
	made, detected := slices.Sorted(maps.Keys(constructors)), slices.Sorted(slices.Values(cart.EmulatedChips()))
	if !slices.Equal(made, detected) {
		t.Errorf("constructors has %q, and cart's detections has %q", made, detected)
	}
}

func TestOneConstructorPutsAChipBesideEitherLayout(t *testing.T) {
	constructors["stopwatch"] = func(*bus) []cart.Chip { return []cart.Chip{&stopwatch{name: "watch", address: firstWatch}} }
	defer delete(constructors, "stopwatch")
	for _, layout := range []cart.Layout{cart.LoROM, cart.HiROM} {
		cartridge := program{}.poke(firstWatch+1, 0x11).copyTo(0, firstWatch+1).op(opSTP).cartridge(nil)
		cartridge.image.Board = cart.Board{Layout: layout, Chip: "stopwatch"}
		m := newModes(t, cartridge, Options{})
		if m.run(t, 1, 0, 0); m.wram()[0] != 0x11 {
			t.Errorf("%s: the chip's byte reads as %#x", cartridge.Board(), m.wram()[0])
		}
	}
}

func TestChipsWithoutSpeedHooksKeepTime(t *testing.T) {
	const loadAndStoreClocks = 2 * 4 * 8
	loop := program{}.copyTo(0x10, secondWatch).at(opSTA, firstWatch+1).at(opLDA, firstWatch).at(opSTA, secondWatch+1)
	p := program{}.copyTo(0, secondWatch, secondWatch).op(loop.back(opBRA, len(loop))...)
	m := newModesWith(t, p.cartridge(nil), Options{}, twoStopwatches)
	m.run(t, 3, 0, 0)
	if got := m.wram()[1] - m.wram()[0]; got != loadAndStoreClocks {
		t.Errorf("%d clocks passed between two reads, want %d", got, loadAndStoreClocks)
	}
	for _, socket := range m.fast.bus.slot.sockets {
		if w := socket.Chip.(*stopwatch); uint64(w.state.clocks) != m.fast.bus.sincePowerOn() {
			t.Errorf("%s is at %d at the end of a frame, and the console at %d", w.name, w.state.clocks, m.fast.bus.sincePowerOn())
		}
	}
}

func TestChipsAreToldOfResetAndPower(t *testing.T) {
	const opINCAbsolute = 0xee
	p := program{}.at(opINCAbsolute, secondWatch+1).copyTo(0, secondWatch+1).op(opSTP)
	m := newModesWith(t, p.cartridge(nil), Options{}, twoStopwatches)
	for _, step := range []struct {
		input uint16
		boots byte
	}{{0, 1}, {ResetButton, 2}, {PowerCycle, 1}} {
		if m.run(t, 1, step.input, 0); m.wram()[0] != step.boots {
			t.Errorf("frame %d: the chip has counted %d starts, want %d", m.frame, m.wram()[0], step.boots)
		}
	}
}

func TestChipsShareTheIRQLine(t *testing.T) {
	// The handler counts, and silences the first alarm, then the second.
	handler := program{}.op(opINC, 0).at(opLDA, firstWatch+1).op(opBEQ, 3).at(opSTA, secondWatch+1).poke(firstWatch+1, 1).op(opRTI)
	for _, second := range []uint32{50_000, 50_001, 200_003} {
		m := newModesWith(t, program{opCLI}.forever().cartridge(handler), Options{}, func(b *bus) {
			b.slot.insert(&alarm{stopwatch{name: "first", address: firstWatch}, 50_000})
			b.slot.insert(&alarm{stopwatch{name: "second", address: secondWatch}, second})
		})
		if m.run(t, 2, 0, 0); m.wram()[0] != 2 {
			t.Errorf("with the second alarm at %d there were %d interrupts, want 2", second, m.wram()[0])
		}
	}
}

func sectionNames(m *Machine) (names []string) {
	for _, sum := range m.NewSnapshot().Chips() {
		names = append(names, sum.Name)
	}
	return names
}

// requireInState checks that a field is in the checksum, the diff, a snapshot and a state file.
func requireInState(t *testing.T, build func() *Machine, path string) {
	t.Helper()
	m, other := build(), build()
	m.RunFrame(0, 0)
	saved, clean := m.NewSnapshot(), stateFileOf(t, m)
	if err := m.FlipBit(path, 3); err != nil {
		t.Fatal(err)
	}
	if m.Checksum() == saved.Checksum() {
		t.Errorf("%s is not in the checksum", path)
	}
	flipped := stateFileOf(t, m)
	section, _, _ := strings.Cut(path, ".")
	if d, err := DiffStateFiles(clean, flipped); err != nil || len(d) != 1 || d[0].Chip != section || d[0].Path != path || d[0].A^d[0].B != 1<<3 {
		t.Errorf("the diff of %s is %+v, %v", path, d, err)
	}
	if err := other.LoadStateFile(flipped); err != nil || other.Checksum() != m.Checksum() {
		t.Errorf("%s does not travel in a state file: %v", path, err)
	}
	if m.Load(saved); m.Checksum() != saved.Checksum() {
		t.Errorf("%s is not restored by a snapshot", path)
	}
}

func TestAChipIsASectionOfTheState(t *testing.T) {
	cartridge := program{}.poke(secondWatch+1, 0x22).op(opSTP).cartridge(nil)
	build := func() *Machine { return powerOnWith(t, cartridge, Options{}, twoStopwatches) }
	requireInState(t, build, "first.clocks")
	requireInState(t, build, "second.note")
	plain := powerOn(t, cartridge, Options{})
	if got, want := sectionNames(build()), append(sectionNames(plain), "first", "second"); !slices.Equal(got, want) {
		t.Errorf("the sections are %v, want %v", got, want)
	}
	if err := build().LoadStateFile(stateFileOf(t, plain)); err == nil || !strings.Contains(err.Error(), "first.clocks is missing") {
		t.Errorf("a state without the chips gave %v", err)
	}
}

func TestTwoChipsMayNotClaimOneAddress(t *testing.T) {
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "first and third both claim") {
			t.Errorf("got %q", message)
		}
	}()
	powerOnWith(t, program{}.cartridge(nil), Options{}, func(b *bus) {
		twoStopwatches(b)
		b.slot.insert(&stopwatch{name: "third", address: firstWatch + 1})
	})
}

// The coprocessors lose some of their speed hooks beside another chip, and none of their results.
func TestRandomCartridgesWithASecondChip(t *testing.T) {
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		cartridge := randomCartridge(r, pick(r, sa1Board, gsuBoard))
		m := newModesWith(t, cartridge, Options{}, func(b *bus) { b.slot.insert(&stopwatch{name: "watch", address: firstWatch}) })
		alone := powerOn(t, cartridge, Options{})
		if m.run(t, 2, 0, 0); m.fast.bus.slot.sockets[1].Chip.(*stopwatch).wasRead {
			t.Skip("this program reads the second chip, and so can tell that it is there")
		}
		alone.RunFrame(0, 0)
		alone.RunFrame(0, 0)
		if want := alone.NewSnapshot().Chips(); !slices.Equal(m.fast.NewSnapshot().Chips()[:len(want)], want) {
			t.Error("the second chip changed the others")
		}
	})
}
