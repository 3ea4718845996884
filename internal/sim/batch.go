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
	return &batch{instance}
}

type batch struct{ instance Instance }

func (b *batch) Run(ops []rollback.Op, sums []uint64) (_ []uint64, err error) {
	for i := range ops {
		switch op := &ops[i]; op.Kind {
		case rollback.OpAdvance:
			err = b.instance.Advance(Inputs{op.Inputs[0], op.Inputs[1]}, op.Shown)
		case rollback.OpSave:
			err = b.instance.Save(op.Slot)
		default:
			sums, err = do(b.instance, op, Inputs{}, sums)
		}
		if err != nil {
			return sums, atFrame(&ops[i], err)
		}
	}
	return sums, nil
}

func atFrame(op *rollback.Op, err error) error { return fmt.Errorf("frame %d: %w", op.Frame, err) }

// Do runs one of the engine's operations, with these inputs if it is a frame. It
// appends a checksum to sums.
func Do(instance Instance, op *rollback.Op, inputs Inputs, sums []uint64) (_ []uint64, err error) {
	if sums, err = do(instance, op, inputs, sums); err != nil {
		err = atFrame(op, err)
	}
	return sums, err
}

// do is Do with the game's own error. Batches are nearly all frames and saves, and
// spare those the call.
func do(instance Instance, op *rollback.Op, inputs Inputs, sums []uint64) (_ []uint64, err error) {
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
	counter, _ := instance.(FrameCounter)
	return &sessionBatch{instance, players, counter}
}

type sessionBatch struct {
	Instance
	players int
	counter FrameCounter // nil unless the instance is one
}

func (b *sessionBatch) RunBatch(batch *rollback.Batch, sums []uint64) (_ []uint64, err error) {
	next := 0 // the start of the next row
	for i := range batch.Ops {
		op := &batch.Ops[i]
		if b.counter != nil && (op.Kind == rollback.OpAdvance || op.Kind == rollback.OpSave) {
			b.counter.StandsBefore(op.Frame)
		}
		switch op.Kind {
		case rollback.OpAdvance:
			row := batch.Inputs[next : next+batch.Stride : next+batch.Stride]
			switch next += len(row); {
			case len(row) > b.players:
				err = b.AdvanceWide(row, op.Shown)
			case len(row) == 2: // a pair is not worth a call to copy
				err = b.Advance(Inputs{row[0], row[1]}, op.Shown)
			default:
				err = b.Advance(InputsOf(row), op.Shown)
			}
		case rollback.OpSave:
			err = b.Save(op.Slot)
		default:
			sums, err = do(b.Instance, op, Inputs{}, sums)
		}
		if err != nil {
			return sums, atFrame(op, err)
		}
	}
	return sums, nil
}
