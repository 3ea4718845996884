package external

import (
	"math"
	"strconv"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// stopwatch times a program's work between two pings.
type stopwatch struct {
	// overhead is the least time between two pings with nothing to do.
	overhead, worked time.Duration
}

// count gives the work in the time between two pings.
func (s *stopwatch) count(between time.Duration) time.Duration {
	work := max(between-s.overhead, 0)
	s.worked += work
	return work
}

var began = time.Now()

// pingWord is the cheapest request that has an answer.
func (g *Instance) pingWord() string {
	if g.backend.can[canTime] {
		return "time"
	}
	return "hash"
}

// receivePing gives the time by the program's clock if it has one, and else by ours.
func (g *Instance) receivePing() (time.Duration, error) {
	if !g.backend.can[canTime] {
		_, err := g.receiveHash()
		return time.Since(began), err
	}
	line, err := g.receive("time")
	if err != nil {
		return 0, err
	}
	nanoseconds, err := strconv.ParseUint(line.Text, 10, 63)
	if err != nil {
		return 0, g.process.Nonsense(line, "time NANOSECONDS, a whole number")
	}
	return time.Duration(nanoseconds), nil
}

// StartTiming is for sim.Stopwatch.
func (g *Instance) StartTiming() func() time.Duration {
	const samples = 32
	watch := &stopwatch{overhead: math.MaxInt64}
	for range samples {
		took, _ := g.span(nil, nil) // the next call reports a failure
		watch.overhead = min(watch.overhead, took)
	}
	g.stopwatch = watch
	return func() time.Duration { return watch.worked }
}

// exchange sends a request, and has its answer read if it has one. It gives the
// time that the program took, or 0 if nobody is timing.
func (g *Instance) exchange(request []byte, answer func() error) (took time.Duration, err error) {
	if g.stopwatch != nil {
		took, err = g.span(request, answer)
		return g.stopwatch.count(took), err
	}
	if g.process.SendLine(request); answer != nil {
		return 0, answer()
	}
	if g.ahead++; g.ahead >= maxAhead {
		g.process.Send(g.pingWord())
		_, err = g.receivePing()
		return 0, err
	}
	return 0, g.late(g.process.Err())
}

// span sends a request and the pings around it together, so that the program's
// clock sees no wait for the pipe. Our own clock needs no first ping, nor a last
// one after an answer.
func (g *Instance) span(request []byte, answer func() error) (_ time.Duration, err error) {
	start, ownClock := time.Since(began), g.backend.can[canTime]
	if ownClock {
		g.process.Send(g.pingWord())
	}
	if request != nil {
		g.process.SendLine(request)
	}
	if !ownClock && answer != nil {
		err = answer()
		return time.Since(began) - start + g.stopwatch.overhead, err
	}
	if g.process.Send(g.pingWord()); ownClock {
		start, err = g.receivePing()
	}
	if err == nil && answer != nil {
		err = answer()
	}
	if err != nil {
		return 0, err
	}
	end, err := g.receivePing()
	return end - start, err
}

// runTimed times a whole batch by the program's clock, in one round trip.
func (g *Instance) runTimed(batch *rollback.Batch) error {
	g.process.Send(g.pingWord())
	for op, row := range batch.All() {
		request, err := g.request(*op, row)
		if err != nil {
			return g.process.Fail("cannot go on: %w", err) // its answers would be out of step
		}
		g.process.SendLine(request)
		g.process.Send(g.pingWord())
	}
	last, err := g.receivePing()
	for i := 0; i < len(batch.Ops) && err == nil; i++ {
		var outcome sim.Outcome
		if batch.Ops[i].Kind == rollback.OpChecksum {
			outcome.Checksum, _ = g.receiveHash() // the ping fails too
		}
		before := last
		if last, err = g.receivePing(); err == nil {
			outcome.Took = g.stopwatch.count(last - before)
			g.outcomes = append(g.outcomes, outcome)
		}
	}
	return err
}
