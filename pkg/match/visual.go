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

// SessionVisual is a [Visual] for a session. A frame is held against the inputs
// that are true when it is shown. When the host then releases a leaver's pad from
// an earlier frame, Truth goes back to a state that it has saved in slot 0 or 1.
type SessionVisual struct {
	Truth   rollback.SessionGame
	Compare func() (wrong, pixels int, err error)
}

// watcher runs a SessionVisual for the frame that a batch shows.
type watcher struct {
	SessionVisual
	script *script
	batch  rollback.Batch
	next   int // the frame before which Truth stands
	ahead  int // how much later than its frame the peer's picture is

	// Truth is saved every saveEvery frames, which is further than any peer runs
	// past a leaver's last input. It is 0 if nobody can leave.
	saveEvery int
	lastSaved int
	heard     int // of the script's revisions

	due           bool
	wrong, pixels int
}

func newWatcher(visual *SessionVisual, script *script, c *SessionConfig, ahead int) *watcher {
	w := &watcher{SessionVisual: *visual, script: script, ahead: ahead, batch: rollback.Batch{Stride: c.Players * c.InputWords}}
	if c.DropAfter > 0 {
		w.saveEvery = 2 * (c.PredictionLimit + rollback.MaxInputDelay + 1 + ahead)
	}
	return w
}

// expect notes the frame that ops show, if any.
func (w *watcher) expect(ops []rollback.Op) {
	for _, op := range ops {
		if op.Shown {
			w.plan(op.Frame + w.ahead)
		}
	}
}

// plan makes the batch that brings Truth level with a frame.
func (w *watcher) plan(shown int) {
	b := &w.batch
	b.Ops, b.Inputs, w.due = b.Ops[:0], b.Inputs[:0], true
	from := shown
	for ; w.heard < len(w.script.revised); w.heard++ {
		from = min(from, w.script.revised[w.heard])
	}
	if from < w.next {
		w.next = max(from-from%w.saveEvery, w.lastSaved-w.saveEvery)
		b.Ops = append(b.Ops, rollback.Op{Kind: rollback.OpLoad, Slot: w.next / w.saveEvery % 2, Frame: w.next})
	}
	for ; w.next <= shown; w.next++ {
		if w.saveEvery > 0 && w.next%w.saveEvery == 0 {
			w.lastSaved = max(w.lastSaved, w.next)
			b.Ops = append(b.Ops, rollback.Op{Kind: rollback.OpSave, Slot: w.next / w.saveEvery % 2, Frame: w.next})
		}
		b.Inputs = w.script.appendRow(b.Inputs, w.next)
		row := b.Inputs[len(b.Inputs)-b.Stride:]
		b.Ops = append(b.Ops, rollback.Op{Kind: rollback.OpAdvance, Shown: w.next == shown, Frame: w.next, Inputs: [2]uint16{row[0], row[w.script.width]}})
	}
}

func (w *watcher) compare() (err error) {
	if !w.due {
		return nil
	}
	if _, err := w.Truth.RunBatch(&w.batch, nil); err != nil {
		return fmt.Errorf("true timeline: %w", err)
	}
	w.wrong, w.pixels, err = w.Compare()
	return err
}
