// Package arena is a two-fighter game with 200 bytes of state. Netcode figures
// do not depend on the game, so a match on the arena stands for one on the
// SNES and runs thousands of times faster.
package arena

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/clock"
)

// Revision rises whenever the same inputs give another state or picture.
const Revision = 1

// Open returns the arena, ticking at the frame rate of a console of a region.
func Open(region clock.Region) *sim.Game {
	return &sim.Game{
		Description: sim.Description{Kind: sim.Arena, Title: "Arena", BuiltIn: true, Revision: Revision, Region: region.String()},
		Source:      sim.Source{Kind: sim.Arena},
		Rate:        region.FrameRate(),
		Traits:      sim.Traits{Light: true},
		Backend:     Backend{},
	}
}

// Backend makes instances of the arena.
type Backend struct{}

// PowerOn implements sim.Backend.
func (Backend) PowerOn(sim.Options) (sim.Simulation, error) { return &instance{live: powerOn()}, nil }

// New returns an arena at the start of its first round.
func New() sim.Instance { return sim.Complete(&instance{live: powerOn()}) }

type instance struct {
	live  state
	slots sim.Slots[state]
	// shown is the state after the last shown frame. It is drawn only on
	// request, which is what keeps a match fast.
	shown  state
	pixels []uint16
}

func (a *instance) Advance(inputs sim.Inputs, shown bool) error {
	err := a.live.step(inputs)
	if shown {
		a.shown = a.live
	}
	return err
}

func (a *instance) Save(slot int) error {
	s, err := a.slots.ForSave(slot, func() *state { return new(state) })
	if err == nil {
		*s = a.live
	}
	return err
}

func (a *instance) Load(slot int) error {
	s, err := a.slots.Saved(slot)
	if err == nil {
		a.live = *s
	}
	return err
}

func (a *instance) at(slot int) (*state, error) {
	if slot == sim.Live {
		return &a.live, nil
	}
	return a.slots.Saved(slot)
}

func (a *instance) Checksum(slot int) (uint64, error) {
	s, err := a.at(slot)
	if err != nil {
		return 0, err
	}
	encoded := s.encode()
	return xxh3.Hash(encoded[:]), nil
}

func (a *instance) Chips(slot int) ([]sim.ChipSum, error) {
	s, err := a.at(slot)
	if err != nil {
		return nil, err
	}
	encoded := s.encode()
	sums := make([]sim.ChipSum, len(chips))
	for i, c := range chips {
		sums[i] = sim.ChipSum{Name: c.name, Checksum: xxh3.Hash(encoded[c.start*wordBytes : c.end*wordBytes])}
	}
	return sums, nil
}

func (a *instance) Export(slot int) ([]byte, error) {
	s, err := a.at(slot)
	if err != nil {
		return nil, err
	}
	return s.marshal(), nil
}

func (a *instance) Import(file []byte) error {
	s, err := unmarshal(file)
	if err == nil {
		a.live = s
	}
	return err
}

func (a *instance) Picture() (sim.Picture, error) {
	if a.pixels == nil {
		a.pixels = make([]uint16, screenWidth*screenHeight)
	}
	canvas(a.pixels).draw(&a.shown)
	return sim.Picture{Width: screenWidth, Height: screenHeight, BGR555: a.pixels}, nil
}

func (a *instance) Memory(name string) ([]byte, error) {
	if name != "wram" {
		return nil, fmt.Errorf("the arena has no memory %q; its whole state is \"wram\"", name)
	}
	encoded := a.live.encode()
	return encoded[:], nil
}

func (a *instance) FlipBit(field string, bit int) error { return a.live.flipBit(field, bit) }
func (a *instance) Close() error                        { return nil }
