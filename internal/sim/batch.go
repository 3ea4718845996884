package sim

import (
	"fmt"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// Batch puts an instance under the engine. An instance that is a rollback.Game
// already, because it sends whole batches to another process, is left as it is.
func Batch(instance Instance) rollback.Game {
	if game, ok := instance.(rollback.Game); ok {
		return game
	}
	return batch{instance}
}

type batch struct{ instance Instance }

func (b batch) Run(ops []rollback.Op, sums []uint64) (_ []uint64, err error) {
	for i := 0; i < len(ops) && err == nil; i++ {
		sums, err = Do(b.instance, &ops[i], Inputs{ops[i].Inputs[0], ops[i].Inputs[1]}, sums)
	}
	return sums, err
}

// Do runs one of the engine's operations, with these inputs if it is a frame. It
// appends a checksum to sums.
func Do(instance Instance, op *rollback.Op, inputs Inputs, sums []uint64) (_ []uint64, err error) {
	switch op.Kind {
	case rollback.OpSave:
		err = instance.Save(op.Slot)
	case rollback.OpLoad:
		err = instance.Load(op.Slot)
	case rollback.OpAdvance:
		err = instance.Advance(inputs, op.Shown)
	case rollback.OpChecksum:
		var sum uint64
		sum, err = instance.Checksum(op.Slot)
		sums = append(sums, sum)
	}
	if err != nil {
		err = fmt.Errorf("frame %d: %w", op.Frame, err)
	}
	return sums, err
}

// A SessionInstance can play in a rollback.Session, and join or resync as a rollback.StateFiler.
type SessionInstance interface {
	Instance
	rollback.SessionGame
}

// SessionBatch is Batch for a session of so many players. Rows of more than a
// word for each need a WideRunner.
func SessionBatch(instance Instance, players int) SessionInstance {
	if game, ok := instance.(SessionInstance); ok {
		return game
	}
	return sessionBatch{instance, players}
}

type sessionBatch struct {
	Instance
	players int
}

func (b sessionBatch) RunBatch(batch *rollback.Batch, sums []uint64) (_ []uint64, err error) {
	counter, _ := b.Instance.(FrameCounter)
	for op, row := range batch.All() {
		if counter != nil && (op.Kind == rollback.OpAdvance || op.Kind == rollback.OpSave) {
			counter.StandsBefore(op.Frame)
		}
		if len(row) <= b.players {
			sums, err = Do(b.Instance, op, InputsOf(row), sums)
		} else if err = b.AdvanceWide(row, op.Shown); err != nil {
			err = fmt.Errorf("frame %d: %w", op.Frame, err)
		}
		if err != nil {
			break
		}
	}
	return sums, err
}
