package snes

import (
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
)

func TestEightFightInNWarpDaisakusen(t *testing.T) {
	const (
		// Everyone taps Start past the title and joins. A countdown then starts the fight.
		joinedBy, fightFrom = 720, 1550
		// The picture has eight fighters, and eight faces with full health.
		fightPicture = 0x4bc14398
		walkFrames   = 12
	)
	game := fixtures.Must(Open(sim.Source{ROM: fixtures.ROM(t, "nwarpdaisakusen.smc")}, nil, nil, pad.MaxPlayers))
	console := fixtures.Must(game.New(sim.Options{}))
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	for frame := range fightFrom {
		var inputs sim.Inputs
		for player := range inputs {
			if frame > 200 && frame < joinedBy && frame%60 < 4 {
				inputs[player] = pad.Start
			}
		}
		check(console.Advance(inputs, frame == fightFrom-1))
	}
	if crc := fixtures.Must(console.Picture()).CRC(); crc != fightPicture {
		t.Errorf("the picture's CRC is %08x, not that of the fight", crc)
	}
	check(console.Save(0))
	after := func(inputs sim.Inputs) uint32 {
		check(console.Load(0))
		for left := walkFrames; left > 0; left-- {
			check(console.Advance(inputs, left == 1))
		}
		return fixtures.Must(console.Picture()).CRC()
	}
	walker := map[uint32]int{after(sim.Inputs{}): 0}
	for player := range pad.MaxPlayers {
		var inputs sim.Inputs
		inputs[player] = pad.Right
		crc := after(inputs)
		if other, seen := walker[crc]; seen {
			t.Errorf("player %d's walk looks like player %d's (0 is nobody's)", player+1, other)
		}
		walker[crc] = player + 1
	}
}
