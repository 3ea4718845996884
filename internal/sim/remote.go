package sim

import (
	"time"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// A Batcher is a simulation in another process. Each call is a round trip, so
// whatever wraps one should pass its batches on whole.
type Batcher interface {
	rollback.Game
	rollback.SessionGame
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

// TimedSession is Timed for a session.
func TimedSession(game SessionInstance, elapsed func() time.Duration, report func(rollback.Timing) error) SessionInstance {
	t := &timedSession{SessionInstance: game}
	if t.remote, _ = game.(Remote); t.remote != nil {
		t.tally = rollback.Timed(&t.echo, func() time.Duration { return t.echo.now }, report)
	} else {
		t.single.game = game
		t.tally = rollback.Timed(&t.single, elapsed, report)
	}
	return t
}

type timedSession struct {
	SessionInstance
	remote Remote
	echo   echo
	single singleOps
	tally  rollback.Game
}

func (t *timedSession) RunBatch(batch *rollback.Batch, sums []uint64) ([]uint64, error) {
	if t.remote == nil {
		t.single.rest, t.single.part.Stride = batch.Inputs, batch.Stride
		return t.tally.Run(batch.Ops, sums)
	}
	sums, err := t.remote.RunBatch(batch, sums)
	if err == nil {
		t.echo.outcomes = t.remote.Outcomes()
		_, err = t.tally.Run(batch.Ops, nil)
	}
	return sums, err
}

// singleOps gives each operation of a batch its row again, as a stopwatch passes them on one by one.
type singleOps struct {
	game rollback.SessionGame
	part rollback.Batch
	rest []uint16
}

func (s *singleOps) Run(op []rollback.Op, sums []uint64) ([]uint64, error) {
	if s.part.Ops, s.part.Inputs = op, nil; op[0].Kind == rollback.OpAdvance {
		s.part.Inputs, s.rest = s.rest[:s.part.Stride], s.rest[s.part.Stride:]
	}
	return s.game.RunBatch(&s.part, sums)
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
