package machine

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/game"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

// program is 65C816 machine code, for tests that need a few instructions at $8000.
type program []byte

const (
	opBRA = 0x80
	opBPL = 0x10
	opBEQ = 0xf0
	opCLI = 0x58
	opINC = 0xe6 // dp
	opLDA = 0xad // abs
	opNOP = 0xea
	opRTI = 0x40
	opSTA = 0x8d // abs
	opSTP = 0xdb
	opWAI = 0xcb
)

func (p program) op(bytes ...byte) program { return slices.Concat(p, bytes) }

func (p program) at(opcode byte, address uint16) program {
	return p.op(opcode, byte(address), byte(address>>8))
}

// poke stores values at consecutive addresses.
func (p program) poke(address uint16, values ...byte) program {
	const opLDAImmediate = 0xa9
	for i, value := range values {
		p = p.op(opLDAImmediate, value).at(opSTA, address+uint16(i))
	}
	return p
}

// back branches to the instruction size bytes before this one.
func (p program) back(opcode byte, size int) program { return p.op(opcode, byte(-size-2)) }

func (p program) forever() program { return p.back(opBRA, 0) }

// cartridge puts the program on a LoROM board, with handler behind the NMI and the IRQ.
func (p program) cartridge(handler program) *Cartridge {
	const handlerAt = 0x7000
	rom := make([]byte, 32<<10)
	copy(rom, p)
	copy(rom[handlerAt:], handler)
	binary.LittleEndian.PutUint16(rom[0x7ffa:], 0x8000+handlerAt)
	binary.LittleEndian.PutUint16(rom[0x7ffc:], 0x8000)
	binary.LittleEndian.PutUint16(rom[0x7ffe:], 0x8000+handlerAt)
	return newCartridge(&cart.Image{ROM: rom, DumpSize: len(rom)})
}

// fataler is what testing.T and rapid.T have in common.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func powerOn(t fataler, cartridge *Cartridge, options Options) *Machine {
	t.Helper()
	m, err := New(cartridge, options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return m
}

// powerOnWith lets connect add chips and devices first.
func powerOnWith(t fataler, cartridge *Cartridge, options Options, connect func(*bus)) *Machine {
	t.Helper()
	m, err := assemble(cartridge, options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	connect(&m.bus)
	m.start()
	return m
}

func builtInGame(t testing.TB) *Cartridge {
	t.Helper()
	cartridge, err := ParseCartridge(game.ROM())
	if err != nil {
		t.Fatal(err)
	}
	return cartridge
}

func stateFileOf(t fataler, m *Machine) []byte {
	t.Helper()
	file, err := m.NewSnapshot().MarshalBinary()
	if err != nil {
		t.Fatalf("%v", err)
	}
	return file
}

// modes runs a cartridge three ways that must agree: fast, in reference mode,
// and silently on a machine that is reloaded before every frame.
type modes struct {
	fast, reference, reloaded *Machine
	before                    *Snapshot
	frame                     int
}

func newModes(t fataler, cartridge *Cartridge, options Options) *modes {
	return newModesWith(t, cartridge, options, func(*bus) {})
}

func newModesWith(t fataler, cartridge *Cartridge, options Options, connect func(*bus)) *modes {
	m := &modes{fast: powerOnWith(t, cartridge, options, connect), reloaded: powerOnWith(t, cartridge, options, connect)}
	options.Reference = true
	m.reference, m.before = powerOnWith(t, cartridge, options, connect), m.fast.NewSnapshot()
	return m
}

func (m *modes) run(t fataler, frames int, p1, p2 uint16) {
	t.Helper()
	for range frames {
		m.fast.Save(m.before)
		m.reloaded.Load(m.before)
		m.fast.RunFrame(p1, p2)
		m.reference.RunFrame(p1, p2)
		m.reloaded.RunSilentFrame(p1, p2)
		for _, other := range []*Machine{m.reference, m.reloaded} {
			if other.Checksum() != m.fast.Checksum() {
				differences, _ := DiffStateFiles(stateFileOf(t, m.fast), stateFileOf(t, other))
				t.Fatalf("frame %d, reference %v: %+v", m.frame, other.bus.reference, differences[:min(len(differences), 8)])
			}
		}
		if !slices.Equal(m.fast.Picture().Pixels, m.reference.Picture().Pixels) || !slices.Equal(m.fast.Sound(), m.reference.Sound()) {
			t.Fatalf("frame %d: the picture or the sound differs from reference mode's", m.frame)
		}
		m.frame++
	}
}

func (m *modes) wram() []byte { return m.fast.bus.wram.data[:] }
