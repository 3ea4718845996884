// Package sim is what the lab knows of a game: a description that any host can
// read, and an interface to running copies of it. The games themselves are in
// the packages below this one, and package games opens them.
package sim

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/pkg/clock"
)

// Inputs are one frame's words, one for each player, and zeros after the last.
type Inputs = pad.Row

// InputsOf takes a word for each player.
func InputsOf(words []uint16) (inputs Inputs) {
	copy(inputs[:], words)
	return inputs
}

// Options choose how an instance computes, never what.
type Options struct {
	// Reference turns every speed trick off, in a game that has such a mode.
	Reference bool
	// Mute says that nobody will listen, so a game may make no sound.
	Mute bool
}

// A Backend is one kind of game with its content loaded. It is safe for
// concurrent use, and may also be a Differ, an Overscanner and a Warner.
type Backend interface {
	// PowerOn makes a copy of the game in the state before frame 0.
	PowerOn(Options) (Simulation, error)
}

// A Differ lists where two of its state files differ.
type Differ interface {
	Diff(a, b []byte) ([]Difference, error)
}

// Difference is one field, or one run of addresses, on which two states differ.
type Difference struct {
	Chip string `json:"chip"`
	// Field is the whole path, such as "cpu.a" or "wram.data[0x10..0x13]".
	Field string `json:"field"`
	A     string `json:"a"`
	B     string `json:"b"`
	// Symbol is the name of the first byte, if it has one.
	Symbol string `json:"symbol,omitempty"`
}

// An Adopter refuses the states of other ROMs, unless it is asked to make them its own.
type Adopter interface {
	// Adopt changes nothing in a state that is its own already.
	Adopt(state []byte) ([]byte, error)
}

// ErrStateOfOtherROM marks the refusal of a state that the game could adopt.
var ErrStateOfOtherROM = errors.New("the state is of another ROM")

// An Overscanner may crop lines from its pictures that a television shows.
type Overscanner interface {
	// Televised gives a backend that keeps them, and the size of its usual picture.
	Televised() (Backend, image.Point)
}

// A Warner has something to tell whoever relies on its game's results.
type Warner interface {
	// Warnings may grow as instances run, so they are read after the work.
	Warnings() []string
}

// Traits are what the lab may know of a game's nature, in place of its kind.
// The zero value is right for any game, if not the quickest.
type Traits struct {
	// HasReference means that Options.Reference has an effect.
	HasReference bool
	// Observable means that Observe works.
	Observable bool
	// Light means that a frame takes microseconds, less than handing it to
	// another goroutine would.
	Light bool
	// Lacks are what the game is known to lack before it runs.
	Lacks []Lack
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
	// Found are the files that it was read from although Source does not name them.
	Found []string
	Start Start
	// Lead, if a script led from power-on to Start, is what it pressed.
	Lead []Inputs
	// Rate is the exact rate of frames.
	Rate clock.Rate
	// Cartridge is what a movie is checked against, or nil if there is none.
	Cartridge *input.Game
	// Controls are nil for a game that takes pads.
	Controls *input.Controls
	// Doubts are warnings from when it was opened.
	Doubts []string
	// Places finds addresses and symbols in its memories. It may be nil, and is then still of use.
	Places *place.Finder
	Traits
	Backend Backend
}

// PowerOn makes an instance that ignores the game's starting state. The caller closes it.
func (g *Game) PowerOn(options Options) (Instance, error) {
	simulation, err := g.Backend.PowerOn(options)
	if err != nil {
		return nil, err
	}
	return Complete(simulation), nil
}

// New makes an instance in the game's starting state. The caller closes it.
func (g *Game) New(options Options) (Instance, error) {
	instance, err := g.PowerOn(options)
	if err != nil || g.Start.State == nil {
		return instance, err
	}
	if err := instance.Import(g.Start.State); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start from the saved state: %w", err), instance.Close())
	}
	return instance, nil
}

// Diff lists where two of the game's state files differ.
func (g *Game) Diff(a, b []byte) ([]Difference, error) {
	if differ, ok := g.Backend.(Differ); ok {
		return differ.Diff(a, b)
	}
	return nil, NoFields
}

// Televised gives the game as a television shows it, and the size of its usual
// picture. That is zero if only playing the game can tell.
func (g *Game) Televised() (*Game, image.Point) {
	overscanner, ok := g.Backend.(Overscanner)
	if !ok {
		return g, image.Point{}
	}
	whole := *g
	var size image.Point
	whole.Backend, size = overscanner.Televised()
	return &whole, size
}

// Warnings are those of the backend so far.
func (g *Game) Warnings() (warnings []string) {
	warnings = slices.Clone(g.Doubts)
	if s := g.Places.Symbols(); s != nil && s.ROMCRC != nil && g.Cartridge != nil && *s.ROMCRC != g.Cartridge.CRC32 {
		warnings = append(warnings, fmt.Sprintf("%s was made with a ROM whose CRC-32 is %08x, and this one's is %08x, so its names may be out of date", s.Path, *s.ROMCRC, g.Cartridge.CRC32))
	}
	if warner, ok := g.Backend.(Warner); ok {
		warnings = append(warnings, warner.Warnings()...)
	}
	return warnings
}

// Players is how many pads the game reads.
func (g *Game) Players() int { return g.Description.Players() }

// NominalFPS is the round frame rate by which a duration becomes a frame count.
func (g *Game) NominalFPS() int {
	return int((g.Rate.Ticks + g.Rate.Seconds/2) / g.Rate.Seconds)
}

// BuiltInWarnings are those of the built-in SNES game, whatever runs it.
func BuiltInWarnings(players int) []string {
	if players <= pad.MinPlayers {
		return nil
	}
	return []string{fmt.Sprintf("the built-in game reads only two pads, so the other players' inputs change nothing in it: for %d players use --sim arena, or a --rom made for a multitap", players)}
}
