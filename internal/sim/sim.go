// Package sim is what the lab knows of a game: a description that any host can
// read, and an interface to running copies of it. The games themselves are in
// the packages below this one, and package games opens them.
package sim

import (
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Inputs are the two players' input words for one frame.
type Inputs = [2]uint16

// PadButtons are the bits of an input word that are a pad's.
const PadButtons = 0xfff0

// Live stands for the running state wherever a slot is read.
const Live = -1

// An Instance is one running copy of a game, for one goroutine at a time. It
// owns its snapshots, in slots numbered from 0 that appear when first saved to.
// Any call may fail, because a game may live in another process. Pictures,
// sound, memories and chip lists are valid until the instance's next call.
type Instance interface {
	// Advance runs one frame, with picture and sound only if it is shown.
	Advance(inputs Inputs, shown bool) error
	Save(slot int) error
	Load(slot int) error
	// Checksum covers the whole state in a slot, or the Live one.
	Checksum(slot int) (uint64, error)
	// Chips gives a checksum for each part of that state, in a fixed order.
	Chips(slot int) ([]ChipSum, error)
	// Export returns that state as a state file, which the caller may keep.
	Export(slot int) ([]byte, error)
	// Import replaces the running state with a state file's, or changes nothing.
	Import(file []byte) error
	// Picture is that of the last shown frame.
	Picture() (Picture, error)
	// Sound is that of the last shown frame, as interleaved stereo.
	Sound() ([]int16, error)
	// SampleRate is the sound's rate in hertz, or 0 for a game without sound.
	SampleRate() int
	// Memory reads one of the game's memories by name, such as "wram".
	Memory(name string) ([]byte, error)
	// FlipBit damages the running state at a path such as "wram.data[0x1234]".
	FlipBit(field string, bit int) error
	Close() error
}

// ChipSum is the checksum of one part of a state.
type ChipSum = telemetry.ChipSum

// Difference is one field, or one run of addresses, on which two states differ.
type Difference struct {
	Chip string `json:"chip"`
	// Field is the whole path, such as "cpu.a" or "wram.data[0x10..0x13]".
	Field string `json:"field"`
	A     string `json:"a"`
	B     string `json:"b"`
}

// Options choose how an instance computes, never what.
type Options struct {
	// Reference turns every speed trick off, in a game that has such a mode.
	Reference bool
}

// A Backend is one kind of game with its content loaded. It is safe for
// concurrent use.
type Backend interface {
	// PowerOn makes an instance in the state before frame 0.
	PowerOn(Options) (Instance, error)
	// Diff lists where two of its state files differ.
	Diff(a, b []byte) ([]Difference, error)
}

// Start is what a game begins from, where that is not a plain power-on.
type Start struct {
	State []byte `json:"state,omitempty"`
	SRAM  []byte `json:"sram,omitempty"`
}

// Game is an opened game, of which any number of instances can be made.
type Game struct {
	Description Description
	// Source is where this host found it.
	Source Source
	Start  Start
	// Rate is the exact rate of frames.
	Rate clock.Rate
	// Cartridge is what a movie is checked against, or nil if there is none.
	Cartridge *input.Game
	// HasReference reports whether Options.Reference has any effect.
	HasReference bool
	Backend      Backend
}

// New makes an instance in the game's starting state. The caller closes it.
func (g *Game) New(options Options) (Instance, error) {
	instance, err := g.Backend.PowerOn(options)
	if err != nil || g.Start.State == nil {
		return instance, err
	}
	if err := instance.Import(g.Start.State); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start from the saved state: %w", err), instance.Close())
	}
	return instance, nil
}

// NominalFPS is the round frame rate by which a duration becomes a frame count.
func (g *Game) NominalFPS() int {
	return int((g.Rate.Ticks + g.Rate.Seconds/2) / g.Rate.Seconds)
}
