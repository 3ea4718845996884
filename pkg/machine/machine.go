// Package machine is a Super Nintendo with no window, no sound card and no
// clock of its own: inputs go in, and a frame comes out. The same cartridge and
// inputs give the same state, picture and sound on every host.
//
// A Machine is not safe for use by several goroutines at once. Separate
// machines are independent, and may share a Cartridge.
package machine

import (
	"cmp"
	"fmt"

	inputbits "github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/ppu"
	"github.com/snesbench/snesbench/pkg/machine/internal/rtc"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
	"github.com/snesbench/snesbench/pkg/machine/internal/w65816"
)

// Revision rises whenever the results of emulation change. Checksums compare
// only between builds of the same revision. State files of earlier ones still load.
const Revision = 3

// The console's own buttons travel in player 1's input, in bits that no pad uses.
// They act at the start of the frame.
const (
	ResetButton uint16 = inputbits.Reset
	PowerCycle  uint16 = inputbits.Power
)

// MaxPlayers is how many pads two multitaps take.
const MaxPlayers = portCount * multitapSockets

// The limits of Options.SoundHz, far outside what any console's resonator does.
const (
	MinSoundHz = 24_000_000
	MaxSoundHz = 25_200_000
)

// Options are the choices made when a machine is built. The zero value is a usual console.
type Options struct {
	// Region overrides the cartridge header's.
	Region *clock.Region
	// Mute leaves the sound out of every frame. It gives the same states, sooner.
	Mute bool
	// Reference steps every chip on every cycle and skips nothing. It is many
	// times slower, and defines the results that the fast mode must give.
	Reference bool
	// SoundHz is the rate of the sound chips' resonator; 0 means clock.SoundHz.
	SoundHz int64
	// RAMFill is what RAM holds at power-on, and after a PowerCycle.
	RAMFill RAMFill
	// Date is where the cartridge's clock starts, if it has one. The zero Date means 1 January 2000.
	Date Date
	// SRAM is a battery save to start from. It may be shorter than the
	// cartridge's RAM, or longer if the excess is only padding or repeats.
	SRAM []byte
	// Players is from 2 to MaxPlayers, or 0 for 2. With more than two, players 2 and
	// up share a multitap in port 2. With more than five, port 1 has one too, for players 1 to 4.
	Players int
}

// Machine is a console with a cartridge in it and a pad for each player.
type Machine struct {
	bus     bus
	romHash [32]byte
	soundHz int64
	layout  *state.Layout
	hasher  state.Hasher
}

// New powers a machine on.
func New(cartridge *Cartridge, options Options) (*Machine, error) {
	m, err := assemble(cartridge, options)
	if err != nil {
		return nil, err
	}
	m.start()
	return m, nil
}

// assemble connects the parts. More chips and other devices may be added before start.
func assemble(cartridge *Cartridge, options Options) (*Machine, error) {
	m := &Machine{romHash: cartridge.SHA256(), soundHz: cmp.Or(options.SoundHz, clock.SoundHz)}
	if m.soundHz < MinSoundHz || m.soundHz > MaxSoundHz {
		return nil, fmt.Errorf("a sound clock of %d Hz is outside %d to %d", m.soundHz, MinSoundHz, MaxSoundHz)
	}
	players := cmp.Or(options.Players, portCount)
	if players < portCount || players > MaxPlayers {
		return nil, fmt.Errorf("a console takes from %d to %d players, not %d", portCount, MaxPlayers, players)
	}
	b := &m.bus
	b.image, b.region, b.reference, b.mute = cartridge.image, cartridge.Region(), options.Reference, options.Mute
	if options.Region != nil {
		b.region = *options.Region
	}
	if b.date = rtc.Date(cmp.Or(options.Date, defaultDate)); !b.date.Valid() {
		return nil, fmt.Errorf("a cartridge's clock cannot start from %+v", options.Date)
	}
	b.ramFill, b.sram = options.RAMFill, make([]byte, b.image.RAMSize)
	b.ramFill.apply("sram", b.sram)
	if err := cart.LoadSave(b.sram, options.SRAM); err != nil {
		return nil, err
	}
	b.ppu = ppu.New(b.region, b.reference)
	b.apu = apu.New(clock.Domain{MasterHz: b.region.MasterHz(), Hz: m.soundHz}, b.reference)
	b.cpu.Init(b.forProcessor(), w65816.Console)
	for _, chip := range b.newChips() {
		b.slot.insert(chip)
	}
	b.plugIn(players)
	return m, nil
}

// start powers on with the parts that are connected.
func (m *Machine) start() {
	b := &m.bus
	if !b.reference {
		b.connectSpeedHooks()
	}
	b.mapMemory(0)
	b.power()
	m.layout = state.NewLayout(b.sections()...)
}

// RunFrame runs until the next vertical blank begins, with picture and sound.
// p1 and p2 are the pads, in the bit order of $4218: B is 0x8000 and R is 0x0010.
func (m *Machine) RunFrame(p1, p2 uint16) { m.RunPads([]uint16{p1, p2}, true) }

// RunSilentFrame is RunFrame without picture or sound. It leaves the same state, sooner.
func (m *Machine) RunSilentFrame(p1, p2 uint16) { m.RunPads([]uint16{p1, p2}, false) }

// RunPads is RunFrame, or RunSilentFrame if the frame is not shown, with a word for
// each player. A player without one has a released pad.
func (m *Machine) RunPads(pads []uint16, shown bool) {
	var words [MaxPlayers]uint16
	copy(words[:], pads)
	m.runFrame(words, shown)
}

// Region is the machine's television standard.
func (m *Machine) Region() clock.Region { return m.bus.region }

// Picture is the last picture drawn. Its pixels are valid until the next frame.
func (m *Machine) Picture() Picture {
	pixels, width, height := m.bus.ppu.Picture()
	return Picture{Width: width, Height: height, Pixels: pixels}
}

// Sound is the last frame's samples, left and right in turn; none after a
// silent frame. They are valid until the next frame.
func (m *Machine) Sound() []int16 { return m.bus.apu.Samples() }

// SampleRate is the number of pairs of samples in a second of the console's time.
func (m *Machine) SampleRate() int {
	const ticksPerSample = 768
	return int(m.soundHz / ticksPerSample)
}

// Memory is the live contents of "wram", "vram", "cgram", "oam", "aram" or
// "sram". It is for reading only.
func (m *Machine) Memory(name string) ([]byte, error) {
	if memory := m.bus.memory(name); memory != nil || name == "sram" {
		return memory, nil
	}
	return nil, fmt.Errorf("there is no memory named %q: use wram, vram, cgram, oam, aram or sram", name)
}

func (b *bus) memory(name string) []byte {
	switch name {
	case "wram":
		return b.wram.data[:]
	case "vram":
		return b.ppu.VRAM()
	case "cgram":
		return b.ppu.CGRAM()
	case "oam":
		return b.ppu.OAM()
	case "aram":
		return b.apu.RAM()
	case "sram":
		return b.sram
	}
	return nil
}
