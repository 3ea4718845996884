package external

import (
	"github.com/snesbench/snesbench/internal/sim"
)

// StandIn is a game with a program's rate and controls and no process, for a
// caller that wants only the netcode's figures.
func StandIn(game *sim.Game) *sim.Game {
	stand := *game
	stand.Backend, stand.Start = standIn{}, sim.Start{}
	return &stand
}

// standIn has one state, so it is always in step.
type standIn struct{}

func (s standIn) PowerOn(sim.Options) (sim.Simulation, error) { return s, nil }
func (standIn) Advance(sim.Inputs, bool) error                { return nil }
func (standIn) AdvanceWide([]uint16, bool) error              { return nil }
func (standIn) Save(int) error                                { return nil }
func (standIn) Load(int) error                                { return nil }
func (standIn) Checksum(int) (uint64, error)                  { return 1, nil }
func (standIn) Export(int) ([]byte, error)                    { return []byte{0}, nil }
func (standIn) Import([]byte) error                           { return nil }
func (standIn) Close() error                                  { return nil }
