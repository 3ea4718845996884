// Package fuzz hunts for faults in the netcode. It draws links, settings, costs,
// comings and goings from a seed, plays short arena matches, and shrinks the first that
// breaks a promise into a command that repeats it.
package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/snesbench/snesbench/internal/spec"
)

// Hunt says which matches to play. Its result does not depend on Workers.
type Hunt struct {
	Seed    uint64
	Runs    int
	Workers int
	// Progress, if set, is told how many matches have begun, by one goroutine at a time.
	Progress func(runs int)
}

// Result is how a hunt ended.
type Result struct {
	Seed uint64 `json:"seed"`
	// Runs counts the matches up to and including the one that failed.
	Runs int `json:"runs"`
	// Failures holds the first failure, at which the hunt stops, or is empty.
	Failures []Failure `json:"failures"`
}

// Failure is a match that broke a promise.
type Failure struct {
	// Run is its place in the hunt, from 1.
	Run int `json:"run"`
	finding
	// Command repeats it, shrunk, and Original as it was drawn.
	Command  string `json:"command"`
	Original string `json:"original_command"`
}

// hunter hands the matches out in order, and keeps the earliest failure.
type hunter struct {
	Hunt

	mutex  sync.Mutex
	next   int
	failed int // the earliest index that failed, or Runs
	err    error
}

// Run plays the matches, until one fails. If the context is cancelled it gives
// the context's error.
func Run(ctx context.Context, hunt Hunt) (Result, error) {
	h := hunter{Hunt: hunt, failed: hunt.Runs}
	var workers sync.WaitGroup
	for range max(1, min(hunt.Workers, hunt.Runs)) {
		workers.Go(func() { h.work(ctx) })
	}
	workers.Wait()
	result := Result{Seed: hunt.Seed, Runs: hunt.Runs, Failures: []Failure{}}
	if h.failed < hunt.Runs && h.err == nil && ctx.Err() == nil {
		result.Runs, result.Failures = h.failed+1, []Failure{h.explain(ctx, h.failed)}
	}
	return result, cmp.Or(ctx.Err(), h.err)
}

func (h *hunter) work(ctx context.Context) {
	for index, ok := h.take(); ok && ctx.Err() == nil; index, ok = h.take() {
		job, err := draw(h.Seed, index).job()
		if err != nil {
			h.stop(index, fmt.Errorf("run %d drew an impossible match: %w", index+1, err))
		} else if check(ctx, job).Kind != "" {
			h.stop(index, nil)
		}
	}
}

func (h *hunter) take() (index int, ok bool) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.next >= h.failed {
		return 0, false
	}
	if h.Progress != nil {
		h.Progress(h.next)
	}
	h.next++
	return h.next - 1, true
}

func (h *hunter) stop(index int, err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if index < h.failed {
		h.failed, h.err = index, err
	}
}

// try plays a recipe, and gives the command that does the same. One that is not
// valid finds nothing.
func (h *hunter) try(ctx context.Context, r recipe) (found finding, command string) {
	job, err := r.job()
	if err != nil || ctx.Err() != nil {
		return finding{}, ""
	}
	found = check(ctx, job)
	return found, job.Spec.Command(spec.Origin{}, found.gate...)
}

func (h *hunter) explain(ctx context.Context, index int) Failure {
	drawn := draw(h.Seed, index)
	original, originalCommand := h.try(ctx, drawn)
	found, command := h.try(ctx, shrink(drawn, func(candidate recipe) bool {
		found, _ := h.try(ctx, candidate)
		return found.Kind == original.Kind
	}))
	return Failure{Run: index + 1, finding: found, Command: command, Original: originalCommand}
}
