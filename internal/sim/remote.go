package sim

import (
	"time"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// A Batcher is a simulation in another process. Each call is a round trip, so
// whatever wraps one should pass its batches on whole.
type Batcher interface {
	rollback.Game
	// Outcomes has one entry for each operation of the last batch.
	Outcomes() []Outcome
	// StateSize is that of the game's own state at the last save, in bytes.
	StateSize() int
}

// Remote is the instance of a Batcher.
type Remote interface {
	Instance
	Batcher
}

// Outcome is what one operation of a batch gave.
type Outcome struct {
	// Took was measured in the other process.
	Took time.Duration
	// Checksum and Chips are set for a checksum.
	Checksum uint64
	Chips    []ChipSum
}

// Timed is rollback.Timed, except that a Remote keeps its batches whole and is
// timed by its own process.
func Timed(game rollback.Game, elapsed func() time.Duration, report func(rollback.Timing) error) rollback.Game {
	remote, ok := game.(Remote)
	if !ok {
		return rollback.Timed(game, elapsed, report)
	}
	t := &timedRemote{remote: remote}
	t.tally = rollback.Timed(&t.echo, func() time.Duration { return t.echo.now }, report)
	return t
}

type timedRemote struct {
	remote Remote
	echo   echo
	tally  rollback.Game
}

func (t *timedRemote) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	sums, err := t.remote.Run(ops, sums)
	if err == nil {
		t.echo.outcomes = t.remote.Outcomes()
		_, err = t.tally.Run(ops, nil)
	}
	return sums, err
}

// echo is a game that only moves its clock on, by what each operation took.
type echo struct {
	outcomes []Outcome
	now      time.Duration
}

func (e *echo) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	for range ops {
		e.now, e.outcomes = e.now+e.outcomes[0].Took, e.outcomes[1:]
	}
	return sums, nil
}
