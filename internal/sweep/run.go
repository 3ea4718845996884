package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// MaxJobs is the most matches that play at once.
const MaxJobs = 4096

// aheadPerJob bounds the finished runs that wait for a slower one before them.
const aheadPerJob = 32

// Options say where and how a plan is played. None changes the result.
type Options struct {
	Folder string
	Shard  sweepdir.Shard
	// Jobs is how many matches play at once, from 1 to MaxJobs.
	Jobs int
	// Begin, if set, is told how many runs the folder has and how many are to
	// play. It returns what to tell each time that another has been played,
	// with a guess at the share of the work that is done.
	Begin func(kept, left int) (progress func(played int, share float64))
}

// Run plays whatever of the plan the folder lacks.
func (p *Plan) Run(ctx context.Context, o Options) (_ *sweepdir.Folder, err error) {
	manifest := p.Manifest
	manifest.Shard = o.Shard
	w, err := sweepdir.Resume(ctx, o.Folder, manifest, p.Recipe.Text)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()

	files.RemoveHidden(o.Folder)
	if err := p.keepPortable(w); err != nil {
		return nil, err
	}
	lost, written := w.Lost, w.Written()
	left := len(lost) + o.Shard.Size(manifest.Runs) - written
	progress := func(int, float64) {}
	if o.Begin != nil {
		progress = o.Begin(written-len(lost), left)
	}
	next := func(n int) (*task, error) {
		if n < len(lost) {
			return p.task(lost[n].Index)
		}
		return p.task(o.Shard.Index(written + n - len(lost)))
	}
	var total, done float64
	for n := range left {
		t, err := next(n)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		total += effort(t.job)
	}
	keep := func(n int, t *task) error {
		run := &t.run
		done += effort(t.job)
		defer progress(n+1, done/total)
		if n >= len(lost) {
			return w.Append(run)
		}
		if run.Digest != lost[n].Digest {
			return fmt.Errorf("run %s gave another log when it was played again: this is not the snesbench that began the sweep, so choose another --out", run.ID)
		}
		return nil
	}
	if err := o.playInOrder(ctx, left, next, keep); err != nil {
		return nil, err
	}
	return w.Folder, w.Finish()
}

// playInOrder plays count tasks at once, and hands them to keep in order.
func (o Options) playInOrder(ctx context.Context, count int, next func(n int) (*task, error), keep func(n int, t *task) error) error {
	group, ctx := errgroup.WithContext(ctx)
	// Each task has a channel, which gets it once played or else is closed.
	results := make(chan chan *task, o.Jobs*aheadPerJob)

	group.Go(func() error {
		n := 0
		for result := range results {
			t, played := <-result
			if !played {
				return nil // its own goroutine has the error
			}
			if err := keep(n, t); err != nil {
				return err
			}
			n++
		}
		return nil
	})
	players := make(chan struct{}, o.Jobs)
	group.Go(func() error {
		defer close(results)
		for n := range count {
			t, err := next(n)
			if err := cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			t.job.Parallel = 2*count <= o.Jobs
			result := make(chan *task, 1)
			select {
			case results <- result:
			case <-ctx.Done():
				return ctx.Err()
			}
			players <- struct{}{}
			group.Go(func() error {
				defer func() { close(result); <-players }()
				err := t.play(ctx, o.Folder)
				if err == nil {
					result <- t
				}
				return err
			})
		}
		return nil
	})
	return group.Wait()
}

func (t *task) play(ctx context.Context, folder string) (err error) {
	if t.job.Events {
		// What is there is what a killed sweep left.
		t.job.Folder, t.job.Force = sweepdir.LogPath(folder, t.run.Index), true
		files.RemoveHidden(t.job.Folder)
	}
	t.run.Result, err = session.Run(ctx, t.job)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// The explanation names this host's paths, and stays in the run's own summary.
	t.run.Desync = nil
	if err == nil && t.job.Events {
		t.run.Digest, err = sweepdir.DigestLog(t.job.Folder)
	}
	if err != nil {
		return fmt.Errorf("run %s: %w", t.run.ID, err)
	}
	return nil
}
