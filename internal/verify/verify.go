// Package verify checks that a game gives the same states however and wherever
// it is played, and explains it when not.
package verify

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// session is a job being run.
type session struct {
	Job
	plain *trace
	// diary is that of a program's plain run.
	diary *diary
	steps atomic.Int64
}

func (s *session) advance(steps int) {
	if done := s.steps.Add(int64(steps)); s.Progress != nil {
		s.Progress(int(done))
	}
}

// runner plays the job's first frames as side 1, the plain run, or side 2.
func (s *session) runner(side int, w way, frames int) runner {
	r := runner{way: w, game: s.Game, inputs: s.frames(frames)}
	if s.Fault != nil && s.Fault.Peer == side {
		r.fault = s.Fault
	}
	return r
}

// begin plays the plain run, with which every other is compared.
func (s *session) begin(ctx context.Context) (Report, error) {
	if err := s.Validate(); err != nil {
		return Report{}, err
	}
	if s.Fault != nil { // find a wrong field before any long run
		instance, err := s.Game.NewPeer(s.Fault.Peer, s.Fault)
		if err == nil {
			err = instance.Close()
		}
		if err != nil {
			return Report{}, err
		}
	}
	plain := s.runner(1, plainWay, len(s.Inputs))
	plain.ran = func() { s.advance(1) }
	if s.diary != nil {
		plain.look = s.diary.write
	}
	var err error
	if s.plain, _, err = plain.play(ctx); err != nil {
		return Report{}, err
	}
	return Report{
		Passed: true, Game: s.Game.Description, Frames: len(s.Inputs), FinalChecksum: s.plain.Final,
		Fingerprint: &Fingerprint{
			Type: store.FingerprintType, Version: versionFor(s.Game.Description), Host: telemetry.ThisBuild(),
			Game: s.Game.Description, Start: s.Game.Start, Seed: s.Seed, pads: packInputs(plain.inputs, s.Game.Description), trace: *s.plain,
		},
	}, nil
}

func (s *session) record(report *Report, check Check) {
	report.Checks = append(report.Checks, check)
	report.Passed = report.Passed && check.Verdict != Failed
	if s.Checked != nil {
		s.Checked(check)
	}
}

// Run makes the job's checks, as many at once as there are cores. A check that
// fails is a result, not an error.
func Run(ctx context.Context, job Job) (Report, error) {
	s := &session{Job: job}
	s.Folder = sync.OnceValues(job.Folder)
	if job.isProgram() {
		return runProgram(ctx, s)
	}
	report, err := s.begin(ctx)
	if err != nil {
		return report, err
	}
	if job.isCore() {
		return runCore(ctx, s, report)
	}
	type outcome struct {
		check Check
		err   error
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	chosen := job.trials()
	queue, outcomes := make(chan int, len(chosen)), make([]chan outcome, len(chosen))
	for i := range chosen {
		outcomes[i] = make(chan outcome, 1)
		queue <- i
	}
	close(queue)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := range queue {
				check, err := s.try(ctx, chosen[i])
				outcomes[i] <- outcome{check, err}
			}
		})
	}
	for i, t := range chosen {
		o := <-outcomes[i]
		if o.err != nil {
			return report, fmt.Errorf("check %s: %w", t.name, o.err)
		}
		s.record(&report, o.check)
	}
	return report, nil
}
