package match

import (
	"sync"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// maxQueued is how many batches a game may fall behind its peer.
const maxQueued = 128

// runner runs one peer's batches, at once or on a goroutine of its own. Only
// checksums flow back from a game, so the match need not wait for the goroutine
// until it wants one, and no event can depend on how the two are scheduled.
type runner struct {
	game   rollback.Game
	visual *watcher

	// The goroutine owns these from submit until wait.
	sums []uint64
	err  error

	queue   chan []rollback.Op
	pending sync.WaitGroup
	batches [][]rollback.Op // one buffer for each batch since the last wait
	queued  int
}

func (r *runner) startGoroutine() {
	r.queue = make(chan []rollback.Op, maxQueued)
	r.batches = make([][]rollback.Op, maxQueued)
	go func() {
		for ops := range r.queue {
			r.run(ops)
			r.pending.Done()
		}
	}()
}

func (r *runner) run(ops []rollback.Op) {
	if r.err == nil {
		r.sums, r.err = r.game.Run(ops, r.sums)
	}
	if r.err == nil && r.visual != nil {
		r.err = r.visual.compare()
	}
}

func (r *runner) submit(ops []rollback.Op) {
	if r.queue == nil {
		r.run(ops)
		return
	}
	r.batches[r.queued] = append(r.batches[r.queued][:0], ops...)
	r.pending.Add(1)
	r.queue <- r.batches[r.queued]
	r.queued++
}

// collect returns the checksums of the batches so far. Unless the caller needs
// them, it does not wait for a goroutine that has room for more.
func (r *runner) collect(needed bool) ([]uint64, error) {
	if r.queued > 0 {
		if !needed && r.queued < maxQueued {
			return nil, nil
		}
		r.pending.Wait()
		r.queued = 0
	}
	sums := r.sums
	r.sums = sums[:0]
	return sums, r.err
}

// stop waits for the batches that are left, so the game is the caller's again.
func (r *runner) stop() error {
	_, err := r.collect(true)
	if r.queue != nil {
		close(r.queue)
	}
	return err
}
