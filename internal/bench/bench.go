// Package bench measures what a game's frames, saves, loads and checksums cost
// on this host, and works out the deepest rollback that fits in a display frame.
package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
)

// The limits keep the samples, which all stay in memory, under 200 MiB.
const (
	MaxFrames  = 1_000_000
	MaxRepeats = 1000
	maxSamples = 10_000_000
)

const (
	// Depth is that of the rollback that is measured whole.
	Depth = 8
	// burst is how many saves, loads or checksums are timed back to back, as
	// tools/refrun.c times another emulator's.
	burst = 100
	// rollbacksTimed is the most in one repeat, spread evenly over its frames.
	rollbacksTimed = 60
	// rememberedFrames is at least as many as the built-in SNES keeps the sound of.
	rememberedFrames = 16
	// startSlot holds the state after the warm-up; the rollback's ring is below it.
	startSlot = Depth + 1
)

// Job says what to measure.
type Job struct {
	Game   *sim.Game
	Script playback.Script
	// Feed, if set, plays in place of Script.
	Feed playback.Feed
	// Frames includes the Warmup frames, which are not measured.
	Frames, Warmup int
	Repeats        int
	// Progress, if set, is told how many of Steps are done. It is not timed.
	Progress func(steps int)
}

// passes is how many times a repeat goes over the frames.
const passes = 3

// Steps is the total that Progress counts to.
func (j Job) Steps() int { return j.Repeats * passes }

// Validate names the first number that is out of range.
func (j Job) Validate() error {
	switch {
	case j.Warmup < 0 || j.Warmup >= j.Frames:
		return fmt.Errorf("nothing to measure: the warm-up (%d) must be from 0 to below the number of frames (%d)", j.Warmup, j.Frames)
	case j.Repeats < 1 || j.Repeats > MaxRepeats:
		return fmt.Errorf("the repeats must be from 1 to %d, not %d", MaxRepeats, j.Repeats)
	case j.Frames > MaxFrames || j.Frames*j.Repeats > maxSamples:
		return fmt.Errorf("too long: the most is %d frames, and %d over all repeats", MaxFrames, maxSamples)
	}
	return nil
}

// Run measures a job. Every repeat plays the same frames from the same state.
func Run(ctx context.Context, job Job) (Result, error) {
	start := time.Now()
	return run(ctx, job, func() time.Duration { return time.Since(start) })
}

func run(ctx context.Context, job Job, now func() time.Duration) (_ Result, err error) {
	if err := job.Validate(); err != nil {
		return Result{}, err
	}
	instance, err := job.Game.New(sim.Options{})
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, instance.Close()) }()
	inputs := job.Feed.Or(job.Script, job.Game).List(job.Frames + Depth)
	b := &bench{ctx: ctx, now: now, instance: instance, inputs: inputs, first: job.Warmup, end: job.Frames}
	if err := b.warmUp(); err != nil {
		return Result{}, err
	}
	if watch, ok := sim.Optional[sim.Stopwatch](instance); ok {
		b.now = watch.StartTiming()
	}
	for step := range job.Steps() {
		if job.Progress != nil {
			job.Progress(step)
		}
		if err := instance.Load(startSlot); err != nil {
			return Result{}, err
		}
		if err := [passes]func() error{b.drawnPass, b.silentPass, b.rollbackPass}[step%passes](); err != nil {
			return Result{}, err
		}
	}
	if remote, ok := instance.(sim.Remote); ok { // its file holds more than its state
		return b.result(job, remote.StateSize()), nil
	}
	state, err := instance.Export(sim.Live)
	return b.result(job, len(state)), err
}

type bench struct {
	ctx        context.Context
	now        func() time.Duration
	instance   sim.Instance
	inputs     []sim.Frame
	first, end int

	drawn, silent, save, load, checksum, rollback series
}

// warmUp also fills every slot, so that no timed save allocates.
func (b *bench) warmUp() error {
	if err := b.skip(0, b.first); err != nil {
		return err
	}
	for slot := range startSlot + 1 {
		if err := b.instance.Save(slot); err != nil {
			return err
		}
	}
	return b.show(b.first)
}

func (b *bench) skip(from, to int) error {
	for frame := from; frame < to; frame++ {
		if err := errors.Join(b.ctx.Err(), sim.Play(b.instance, b.inputs[frame], false)); err != nil {
			return err
		}
	}
	return nil
}

// show runs a frame and fetches its picture and sound, as a front end would.
func (b *bench) show(frame int) error {
	if err := sim.Play(b.instance, b.inputs[frame], true); err != nil {
		return err
	}
	if _, err := b.instance.Picture(); err != nil && !errors.Is(err, sim.NoPicture) {
		return err
	}
	_, err := b.instance.Sound()
	return err
}

// repeat times work for each i in [from, to), as one repeat of a series.
func (b *bench) repeat(s *series, from, to int, work func(i int) error) error {
	samples := make([]time.Duration, 0, to-from)
	last := b.now()
	for i := from; i < to; i++ {
		if err := errors.Join(b.ctx.Err(), work(i)); err != nil {
			return err
		}
		now := b.now()
		samples, last = append(samples, now-last), now
	}
	*s = append(*s, samples)
	return nil
}

func (b *bench) drawnPass() error {
	if err := b.repeat(&b.drawn, b.first, b.end, b.show); err != nil {
		return err
	}
	// A game may reuse the work of its last frames when they are run again, which the silent pass must not gain from.
	for range rememberedFrames {
		if err := errors.Join(b.instance.Save(0), b.show(b.end)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) silentPass() error {
	err := b.repeat(&b.silent, b.first, b.end, func(frame int) error { return sim.Play(b.instance, b.inputs[frame], false) })
	if err != nil {
		return err
	}
	return errors.Join(
		b.repeat(&b.save, 0, burst, func(int) error { return b.instance.Save(0) }),
		b.repeat(&b.load, 0, burst, func(int) error { return b.instance.Load(0) }),
		b.repeat(&b.checksum, 0, burst, func(int) error { _, err := b.instance.Checksum(0); return err }),
	)
}

func (b *bench) rollbackPass() error {
	var samples []time.Duration
	stride := max((b.end-b.first)/rollbacksTimed, Depth+1)
	for frame := b.first; frame < b.end; frame += stride {
		if err := b.mispredict(frame); err != nil {
			return err
		}
		start := b.now()
		if err := b.rollBack(frame); err != nil {
			return err
		}
		samples = append(samples, b.now()-start)
		if err := errors.Join(b.ctx.Err(), b.skip(frame+Depth+1, min(frame+stride, b.end))); err != nil {
			return err
		}
	}
	b.rollback = append(b.rollback, samples)
	return nil
}

// mispredict shows Depth wrong frames, which leaves the game's caches as a real
// rollback finds them.
func (b *bench) mispredict(from int) error {
	if err := b.instance.Save(0); err != nil {
		return err
	}
	for _, inputs := range b.inputs[from : from+Depth] {
		wrong := inputs.First
		wrong[1] ^= pad.Buttons
		if err := b.instance.Advance(wrong, true); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) rollBack(from int) error {
	if err := b.instance.Load(0); err != nil {
		return err
	}
	for i := range Depth {
		if err := errors.Join(sim.Play(b.instance, b.inputs[from+i], false), b.instance.Save(i+1)); err != nil {
			return err
		}
	}
	return b.show(from + Depth)
}
