package match

import (
	"fmt"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// Visual compares what one peer shows with what really happened.
type Visual struct {
	// Truth is one more copy of the game, for this peer alone. It is only ever
	// advanced, on both players' true inputs, level with the peer.
	Truth rollback.Game
	// Compare counts the pixels that differ between the two games' pictures, and
	// all pixels. It is called after each frame shown, where the game is run.
	Compare func() (wrong, pixels int, err error)
}

// watcher runs a Visual for the frame that a batch shows.
type watcher struct {
	Visual
	tapes         *[2]tape
	op            [1]rollback.Op
	due           bool
	wrong, pixels int
}

// expect notes the frame that ops show, if any.
func (w *watcher) expect(ops []rollback.Op) {
	for _, op := range ops {
		if op.Shown {
			op.Inputs = [2]uint16{w.tapes[0].Input(op.Frame), w.tapes[1].Input(op.Frame)}
			w.op[0], w.due = op, true
		}
	}
}

func (w *watcher) compare() (err error) {
	if !w.due {
		return nil
	}
	if _, err := w.Truth.Run(w.op[:], nil); err != nil {
		return fmt.Errorf("true timeline: %w", err)
	}
	w.wrong, w.pixels, err = w.Compare()
	return err
}

// tapeLength exceeds the distance between the frames that the peers ask for.
const tapeLength = 4 * (rollback.MaxPredictionLimit + rollback.MaxInputDelay)

// tape lets a source be read out of order, while it is still asked for each
// frame once and in order.
type tape struct {
	source rollback.Source
	read   int
	inputs [tapeLength]uint16
}

func (t *tape) Input(frame int) uint16 {
	for ; t.read <= frame; t.read++ {
		t.inputs[t.read%tapeLength] = t.source.Input(t.read)
	}
	return t.inputs[frame%tapeLength]
}
