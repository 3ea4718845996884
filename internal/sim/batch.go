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
	for i := range ops {
		switch op := &ops[i]; op.Kind {
		case rollback.OpSave:
			err = b.instance.Save(op.Slot)
		case rollback.OpLoad:
			err = b.instance.Load(op.Slot)
		case rollback.OpAdvance:
			err = b.instance.Advance(InputsOf(op.Inputs[:]), op.Shown)
		case rollback.OpChecksum:
			var sum uint64
			sum, err = b.instance.Checksum(op.Slot)
			sums = append(sums, sum)
		}
		if err != nil {
			return sums, fmt.Errorf("frame %d: %w", ops[i].Frame, err)
		}
	}
	return sums, nil
}
