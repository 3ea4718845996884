package main

import (
	"encoding/binary"
	"hash/fnv"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// The buttons, where the SNES pad has them, so that snesbench's bots can play.
const (
	up   = 0x0800
	down = 0x0400
)

const (
	width, height = 320, 200
	reach         = 24 // from the middle of a bat to its end
	batSpeed      = 3
)

// court is the whole state of the game: integers only, and no pointers, so that
// an assignment saves it and every machine computes the same.
type court struct {
	X, Y, DX, DY int32
	Bats, Scores [2]int32
}

func (c *court) step(inputs [2]uint16, fault fault) {
	for i, input := range inputs {
		if input&up != 0 {
			c.Bats[i] = max(c.Bats[i]-batSpeed, 0)
		}
		if input&down != 0 {
			c.Bats[i] = min(c.Bats[i]+batSpeed, height)
		}
	}
	c.X, c.Y = c.X+c.DX, c.Y+c.DY
	if c.Y < 0 || c.Y > height {
		c.DY = -c.DY
	}
	if c.X >= 0 && c.X <= width {
		return
	}
	side := 0
	if c.X > width {
		side = 1
	}
	c.DX = -c.DX
	if offset := c.Y - c.Bats[side]; -reach <= offset && offset <= reach {
		c.DY = offset / 6
	} else {
		c.Scores[1-side]++
		c.X, c.Y, c.DY = width/2, height/2, fault.serve(c.Scores[0]+c.Scores[1])
	}
}

func (c *court) checksum() (uint64, error) {
	hash := fnv.New64a()
	err := binary.Write(hash, binary.LittleEndian, c)
	return hash.Sum64(), err
}

// rally puts the court under the engine: it is a rollback.Game.
type rally struct {
	court court
	slots []court
	fault fault
}

func newRally(slots int) *rally {
	return &rally{
		court: court{X: width / 2, Y: height / 2, DX: 4, DY: 1, Bats: [2]int32{height / 2, height / 2}},
		slots: make([]court, slots),
	}
}

func (r *rally) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	for _, op := range ops {
		switch op.Kind {
		case rollback.OpSave:
			r.slots[op.Slot] = r.court
		case rollback.OpLoad:
			r.court = r.fault.load(r.court, r.slots[op.Slot])
		case rollback.OpAdvance:
			r.court.step(op.Inputs, r.fault)
		case rollback.OpChecksum:
			sum, err := r.slots[op.Slot].checksum()
			if err != nil {
				return sums, err
			}
			sums = append(sums, sum)
		}
	}
	return sums, nil
}
