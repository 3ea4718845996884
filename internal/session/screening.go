package session

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// screening compares what the two peers show until it differs. Their games
// differ only in the inputs that they guess, so that proves that inputs matter,
// with no further frame run. The answer does not depend on which peer is first.
type screening struct {
	differed atomic.Bool
	mutex    sync.Mutex
	waiting  map[int]uint64 // the sums of the frames that only one peer has shown
}

func (s *screening) add(frame int, sum uint64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	other, shown := s.waiting[frame]
	if !shown {
		s.waiting[frame] = sum
		return
	}
	delete(s.waiting, frame)
	if other != sum {
		s.differed.Store(true)
	}
}

// watch returns a peer's game with its pictures screened.
func (s *screening) watch(game rollback.Game, instance sim.Instance) rollback.Game {
	s.waiting = map[int]uint64{}
	return screenedGame{game, instance, s}
}

type screenedGame struct {
	rollback.Game
	instance  sim.Instance
	screening *screening
}

func (g screenedGame) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	sums, err := g.Game.Run(ops, sums)
	if err != nil || g.screening.differed.Load() {
		return sums, err
	}
	for _, op := range slices.Backward(ops) {
		if op.Kind == rollback.OpAdvance && op.Shown {
			picture, err := g.instance.Picture()
			g.screening.add(op.Frame, roughSum(picture))
			return sums, err
		}
	}
	return sums, nil
}

// roughSum is a Fletcher sum of some rows, at a small part of a CRC's cost.
func roughSum(p sim.Picture) uint64 {
	// A taller picture may hold an older field, and so depend on more than state and inputs.
	const tallestProgressive = 240
	const rowStride = 4 // anything that moves spans this many rows
	if p.Height > tallestProgressive {
		return 0
	}
	var sum, weighted uint64
	for y := 0; y < p.Height; y += rowStride {
		for row := p.BGR555[y*p.Width:][:p.Width]; len(row) >= 4; row = row[4:] {
			sum += uint64(row[0]) | uint64(row[1])<<16 | uint64(row[2])<<32 | uint64(row[3])<<48
			weighted += sum
		}
	}
	return weighted
}
