package sim

import (
	"errors"

	"github.com/snesbench/snesbench/pkg/machine"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Live stands for the running state wherever a slot is read.
const Live = -1

// A Simulation is one running copy of a game, for one goroutine at a time, and
// all that a backend must provide. It owns its snapshots, in slots numbered from
// 0 that appear when first saved to. Any call may fail, because a game may live
// in another process.
//
// It may also be any of Painter, Speaker, StateFiler, ChipSummer, MemoryReader,
// BitFlipper, WideRunner and Batcher. What those return is valid until its next call.
type Simulation interface {
	// Advance runs one frame, with picture and sound only if it is shown.
	Advance(inputs Inputs, shown bool) error
	Save(slot int) error
	Load(slot int) error
	// Checksum covers the whole state in a slot, or the Live one.
	Checksum(slot int) (uint64, error)
	Close() error
}

// A Painter has a picture.
type Painter interface {
	// Picture is that of the last shown frame.
	Picture() (Picture, error)
}

// A Speaker has sound. Any other game is silent.
type Speaker interface {
	// Sound is that of the last shown frame, as interleaved stereo.
	Sound() ([]int16, error)
	// SampleRate is the sound's rate in hertz, or 0 for a game without sound.
	SampleRate() int
}

// A StateFiler can carry its state to another process or another day.
type StateFiler interface {
	// Export returns the state in a slot as a file, which the caller may keep.
	Export(slot int) ([]byte, error)
	// Import replaces the running state with a file's, or changes nothing.
	Import(file []byte) error
}

// A ChipSummer has a state in parts. Any other game has the one part WholeState.
type ChipSummer interface {
	// Chips gives a checksum for each part of the state in a slot, in a fixed order.
	Chips(slot int) ([]ChipSum, error)
}

// ChipSum is the checksum of one part of a state.
type ChipSum = telemetry.ChipSum

// WholeState names the only part of a state that is not divided.
const WholeState = "state"

// A MemoryReader shows its memories.
type MemoryReader interface {
	// Memory reads one by name, such as "wram".
	Memory(name string) ([]byte, error)
}

// A BitFlipper can be damaged on purpose.
type BitFlipper interface {
	// FlipBit changes the running state at a path such as "wram.data[0x1234]".
	FlipBit(field string, bit int) error
}

// A WideRunner takes several words for each player, as analog sticks would give.
type WideRunner interface {
	// AdvanceWide is Advance for a row of player 1's words, then player 2's, and so on.
	AdvanceWide(row []uint16, shown bool) error
}

// An Observed game can report each step of its processor. Traits.Observable says whether it is one.
type Observed interface {
	// Observe is machine.Machine's.
	Observe(report func(*machine.Step)) error
}

// An Instance is a Simulation as the lab uses it, with every capability. One
// that the game lacks has the default that its interface names, or else fails
// with a Lack.
type Instance interface {
	Simulation
	Painter
	Speaker
	StateFiler
	ChipSummer
	MemoryReader
	BitFlipper
	WideRunner
	Observed
}

// A Lack is the error of asking a game for what it cannot do. A backend that
// learns its capabilities only as it runs returns one itself.
type Lack string

// What a game may lack.
const (
	NoPicture    Lack = "has no picture"
	NoStateFiles Lack = "cannot write or read a state file"
	NoMemories   Lack = "shows none of its memory"
	NoBitFlips   Lack = "cannot have a bit of its state flipped"
	NoWideInputs Lack = "takes only one word of input for each player"
	NoSteps      Lack = "does not run on the built-in SNES, the only machine that can be looked into"
	NoFields     Lack = "cannot say where two of its states differ"
)

func (l Lack) Error() string { return "this game " + string(l) }

// Is makes every Lack an errors.ErrUnsupported.
func (l Lack) Is(target error) bool { return target == errors.ErrUnsupported }

// Complete fills in what a simulation lacks.
func Complete(s Simulation) Instance {
	if whole, ok := s.(Instance); ok {
		return whole
	}
	missing := defaults{s}
	filled := &completed{
		s, or[Painter](s, missing), or[Speaker](s, missing), or[StateFiler](s, missing),
		or[ChipSummer](s, missing), or[MemoryReader](s, missing), or[BitFlipper](s, missing),
		or[WideRunner](s, missing), or[Observed](s, missing),
	}
	if batcher, ok := s.(Batcher); ok {
		return completedRemote{filled, batcher}
	}
	return filled
}

func or[Capability any](s Simulation, fallback Capability) Capability {
	if own, ok := s.(Capability); ok {
		return own
	}
	return fallback
}

type completed struct {
	Simulation
	Painter
	Speaker
	StateFiler
	ChipSummer
	MemoryReader
	BitFlipper
	WideRunner
	Observed
}

type completedRemote struct {
	Instance
	Batcher
}

type defaults struct{ of Simulation }

func (defaults) Picture() (Picture, error)         { return Picture{}, NoPicture }
func (defaults) Sound() ([]int16, error)           { return nil, nil }
func (defaults) SampleRate() int                   { return 0 }
func (defaults) Export(int) ([]byte, error)        { return nil, NoStateFiles }
func (defaults) Import([]byte) error               { return NoStateFiles }
func (defaults) Memory(string) ([]byte, error)     { return nil, NoMemories }
func (defaults) AdvanceWide([]uint16, bool) error  { return NoWideInputs }
func (defaults) Observe(func(*machine.Step)) error { return NoSteps }
func (defaults) FlipBit(string, int) error         { return NoBitFlips }

func (d defaults) Chips(slot int) ([]ChipSum, error) {
	sum, err := d.of.Checksum(slot)
	return []ChipSum{{Name: WholeState, Checksum: sum}}, err
}
