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
	game   rollback.SessionGame
	visual *watcher

	// The goroutine owns these from submit until wait.
	sums []uint64
	err  error

	queue   chan *rollback.Batch
	pending sync.WaitGroup
	batches []rollback.Batch // one buffer for each batch since the last wait
	queued  int
}

func (r *runner) startGoroutine() {
	r.queue = make(chan *rollback.Batch, maxQueued)
	r.batches = make([]rollback.Batch, maxQueued)
	go func() {
		for batch := range r.queue {
			r.run(batch)
			r.pending.Done()
		}
	}()
}

func (r *runner) run(batch *rollback.Batch) {
	if r.err == nil {
		r.sums, r.err = r.game.RunBatch(batch, r.sums)
	}
	if r.err == nil && r.visual != nil {
		r.err = r.visual.compare()
	}
}

func (r *runner) submit(batch *rollback.Batch) {
	if r.queue == nil {
		r.run(batch)
		return
	}
	own := &r.batches[r.queued]
	*own = rollback.Batch{Ops: append(own.Ops[:0], batch.Ops...), Inputs: append(own.Inputs[:0], batch.Inputs...), Stride: batch.Stride}
	r.pending.Add(1)
	r.queue <- own
	r.queued++
}

// wait returns once the game is idle.
func (r *runner) wait() error {
	r.pending.Wait()
	r.queued = 0
	return r.err
}

// idleFiler gives and takes a game's state once its batches have run.
type idleFiler struct {
	runner *runner
	filer  rollback.StateFiler
}

func (f idleFiler) Export(slot int) ([]byte, error) {
	if err := f.runner.wait(); err != nil {
		return nil, err
	}
	return f.filer.Export(slot)
}

func (f idleFiler) Import(state []byte) error {
	if err := f.runner.wait(); err != nil {
		return err
	}
	return f.filer.Import(state)
}

// collect returns the checksums of the batches so far. Unless the caller needs
// them, it does not wait for a goroutine that has room for more.
func (r *runner) collect(needed bool) ([]uint64, error) {
	if r.queued > 0 {
		if !needed && r.queued < maxQueued {
			return nil, nil
		}
		_ = r.wait()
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
