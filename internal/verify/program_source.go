package verify

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/external"
)

// A Source is where nondeterminism seems to come from.
type Source string

// The sources that a field's values can point to.
const (
	SourceClock   Source = "clock"
	SourceAddress Source = "address"
	SourceOrder   Source = "order"
	// SourceProcess is something that a process is dealt when it starts.
	SourceProcess Source = "process"
)

// repeats of one frame are enough to see two orders of a map come back.
const repeats = 48

// samples are a field's values when the frame that made it differ is played again.
type samples struct {
	// runs are those of the two runs that parted. again are from one more process in
	// quick succession, and later from the same one after a clockTick.
	runs  [2]string
	again []string
	later string
}

// traceSource says what the first field that differs behaves like.
func (s *session) traceSource(ctx context.Context, found *parting) (_ Source, evidence string, err error) {
	first := found.differences()[0]
	values := samples{runs: [2]string{first.A, first.B}}
	if found.frame > 0 {
		if err := s.sample(ctx, found.frame, first.Field, &values); err != nil {
			return "", "", err
		}
	}
	source, evidence := values.judge(time.Now(), found.fields() != nil)
	return source, first.Field + " " + evidence, nil
}

func (s *session) sample(ctx context.Context, frame int, name string, into *samples) (err error) {
	instance, err := s.Game.New(sim.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, instance.Close()) }()
	inputs := s.frames(frame)
	for _, before := range inputs[:frame-1] {
		if err := errors.Join(ctx.Err(), playDrawn(instance, before)); err != nil {
			return err
		}
	}
	once := func() (string, error) {
		if err := instance.Load(0); err != nil {
			return "", err
		}
		if err := playDrawn(instance, inputs[frame-1]); err != nil {
			return "", err
		}
		seen, err := see(instance)
		if i := slices.IndexFunc(seen.Fields, func(f external.Field) bool { return f.Name == name }); i >= 0 {
			return seen.Fields[i].Value, err
		}
		return fmt.Sprintf("%016x", seen.Hash), err
	}
	into.again = make([]string, repeats)
	for i, err := 0, instance.Save(0); i < repeats; i++ {
		if err == nil {
			into.again[i], err = once()
		}
		if err != nil {
			return err
		}
	}
	if err = wait(ctx, clockTick); err == nil {
		into.later, err = once()
	}
	return err
}

// judge names a source only on evidence, and says what that is. Numbers mean nothing in a hash.
func (v samples) judge(now time.Time, numeric bool) (Source, string) {
	distinct := len(slices.Compact(slices.Sorted(slices.Values(v.again))))
	changes := len(slices.Compact(slices.Clone(v.again)))
	// A coarse clock rests on a value, moves on, and seldom comes back.
	ticks := distinct == 1 && v.later != v.again[0] || distinct > 1 && changes <= repeats*3/4 && changes*3 <= distinct*4
	switch {
	case numeric && isTimeOfDay(v.runs[0], now) && isTimeOfDay(v.runs[1], now):
		return SourceClock, "holds the time of day, so the game reads the clock"
	case numeric && areAddresses(v.runs):
		return SourceAddress, "looks like an address in memory, which differs from one process to the next"
	case ticks || numeric && rises(v.again):
		return SourceClock, "follows the time at which the frame is played, so the game most likely reads the clock"
	case distinct > 1 && distinct <= repeats/4:
		return SourceOrder, fmt.Sprintf("goes back and forth between %d values when one frame is played %d times from one state: most likely the order of a map, "+
			"or else threads, an unseeded random choice or a clock's lowest bits", distinct, repeats)
	case distinct > 1:
		return "", fmt.Sprintf("takes %d values when one frame is played %d times from one state: look for the clock, unseeded random numbers, a new address or the order of a large map", distinct, repeats)
	case v.again == nil:
		return "", "differs before the first frame: look for a seed taken from the clock or the system, an address, or memory that is never set"
	}
	return SourceProcess, "is steady within a process, and differs between two: look for the order of a hash map, an address, or a seed taken at the start"
}

func asNumber(text string) (*big.Float, bool) { return new(big.Float).SetString(text) }

// isTimeOfDay reports a count of seconds, or of thousandths of them and so on, since 1970 that is within a day of now.
func isTimeOfDay(text string, now time.Time) bool {
	const day, units = 24 * 60 * 60, 4
	value, ok := asNumber(text)
	for i := 0; ok && i < units; i++ {
		if seconds, _ := value.Int64(); seconds > now.Unix()-day && seconds < now.Unix()+day {
			return true
		}
		value.Quo(value, big.NewFloat(1000))
	}
	return false
}

// areAddresses knows those of 64-bit systems, which move memory by whole pages.
func areAddresses(texts [2]string) bool {
	const lowest, highest, page = 1 << 32, 1 << 48, 1 << 12
	a, errA := strconv.ParseUint(texts[0], 0, 64)
	b, errB := strconv.ParseUint(texts[1], 0, 64)
	return errA == nil && errB == nil && min(a, b) >= lowest && max(a, b) < highest && a%page == b%page
}

// rises allows a clock's low bits to wrap round. Chance would fall as often as it rose.
func rises(texts []string) bool {
	ups := 0
	for i := 1; i < len(texts); i++ {
		before, okBefore := asNumber(texts[i-1])
		after, okAfter := asNumber(texts[i])
		if okBefore && okAfter && after.Cmp(before) > 0 {
			ups++
		}
	}
	return ups >= repeats*3/4
}
