// Package simtest has the least game that the lab must be able to play.
package simtest

import (
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/clock"
)

// Bare is a game with no optional capability and no trait. Its state is a hash
// of its inputs.
func Bare() *sim.Game {
	return &sim.Game{
		Description: sim.Description{Kind: "bare", Title: "Bare", Region: clock.NTSC.String()},
		Rate:        clock.NTSC.FrameRate(),
		Backend:     backend{},
	}
}

type backend struct{}

func (backend) PowerOn(sim.Options) (sim.Simulation, error) { return new(bare), nil }

type bare struct {
	live  uint64
	slots sim.Slots[uint64]
}

func (b *bare) Advance(inputs sim.Inputs, _ bool) error {
	const prime = 1099511628211
	b.live = (b.live + 1 + uint64(inputs[0])<<16 + uint64(inputs[1])) * prime
	for _, word := range inputs[pad.MinPlayers:] {
		b.live = b.live*prime + uint64(word)
	}
	return nil
}

func (b *bare) Save(slot int) error {
	saved, err := b.slots.ForSave(slot, func() *uint64 { return new(uint64) })
	if err == nil {
		*saved = b.live
	}
	return err
}

func (b *bare) Load(slot int) error {
	state, err := b.Checksum(slot)
	if err == nil {
		b.live = state
	}
	return err
}

func (b *bare) Checksum(slot int) (uint64, error) {
	if slot == sim.Live {
		return b.live, nil
	}
	saved, err := b.slots.Saved(slot)
	if err != nil {
		return 0, err
	}
	return *saved, nil
}

func (*bare) Close() error { return nil }
