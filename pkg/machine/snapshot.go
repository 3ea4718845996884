package machine

import (
	"github.com/snesbench/snesbench/pkg/machine/internal/apu"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

// Snapshot is the whole state of a machine between two frames. It loads into
// any machine of this build with the same cartridge and options; MarshalBinary
// gives a form that other hosts and builds can read.
type Snapshot struct {
	flat     []byte
	layout   *state.Layout
	identity identity
	hasher   state.Hasher
	// sound lets the machine that saved it reuse work.
	sound apu.Mark
}

// ChipSum is the checksum of one chip's state.
type ChipSum struct {
	Name     string
	Checksum uint64
}

func (b *bus) sections() []state.Section {
	sections := []state.Section{
		state.NewSection("cpu", state.Struct(&b.cpu.State)),
		state.NewSection("io", state.Struct(&b.io)),
		state.NewSection("wram", state.Struct(&b.wram)),
		state.NewSection("ppu", state.Struct(&b.ppu.State)),
		state.NewSection("apu", state.Struct(&b.apu.State)),
	}
	if len(b.sram) > 0 {
		sections = append(sections, state.NewSection("sram", state.Memory("data", b.sram)))
	}
	for _, chip := range b.slot.sockets {
		sections = append(sections, chip.Section())
	}
	return append(sections, b.deviceSections()...)
}

// NewSnapshot allocates a snapshot and saves the present state in it.
func (m *Machine) NewSnapshot() *Snapshot {
	s := &Snapshot{flat: make([]byte, m.layout.Size()), layout: m.layout, identity: m.identity()}
	m.Save(s)
	return s
}

// draftSnapshot is NewSnapshot for a caller that will change the state in it.
func (m *Machine) draftSnapshot() *Snapshot {
	s := m.NewSnapshot()
	s.sound = apu.Mark{}
	return s
}

// Save copies the machine's state into s. It panics if s was made for another cartridge or other options.
func (m *Machine) Save(s *Snapshot) {
	m.requireFit(s)
	m.layout.Save(s.flat)
	s.sound = m.bus.apu.Mark()
}

// Load returns the machine to the state in s. The picture and sound are not
// state, and stay as they are. It panics if s was made for another cartridge or other options.
func (m *Machine) Load(s *Snapshot) {
	m.requireFit(s)
	m.layout.Load(s.flat)
	b := &m.bus
	b.ppu.Loaded()
	b.apu.Loaded()
	b.apu.Resume(s.sound)
	b.slot.loaded()
	b.loaded()
}

func (m *Machine) requireFit(s *Snapshot) {
	if s.layout != m.layout && (s.identity != m.identity() || len(s.flat) != m.layout.Size()) {
		panic("machine: the snapshot is of another cartridge or other options")
	}
}

// Checksum covers the whole state, and is the same on every host.
func (m *Machine) Checksum() uint64 { return m.hasher.Whole(m.layout, nil) }

// FlipBit inverts one bit of the state, to plant a fault. path is a field as
// DiffStateFiles names it, such as "cpu.a" or "wram.data[0x1234]".
func (m *Machine) FlipBit(path string, bit int) error {
	s := m.draftSnapshot()
	if err := m.layout.Flip(s.flat, path, bit); err != nil {
		return err
	}
	m.Load(s)
	return nil
}

// Checksum is what Machine.Checksum gave when the snapshot was saved.
func (s *Snapshot) Checksum() uint64 { return s.hasher.Whole(s.layout, s.flat) }

// Chips lists the checksum of each chip, in a fixed order.
func (s *Snapshot) Chips() []ChipSum {
	sums := make([]ChipSum, s.layout.Sections())
	for i := range sums {
		sums[i] = ChipSum{s.layout.SectionName(i), s.hasher.Section(s.layout, i, s.flat)}
	}
	return sums
}

// Size is the number of bytes that a save or a load copies.
func (s *Snapshot) Size() int { return len(s.flat) }
