package impair

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// The limits lie far beyond real links, and keep the arithmetic within 64 bits.
const (
	maxDelay    = Duration(10 * time.Minute)
	maxSchedule = Duration(1000 * time.Hour)
	maxCost     = Duration(10 * time.Second)
	maxBurst    = 100_000 * Packet
	maxRate     = BitRate(1e12)
	minRate     = BitRate(100)
	maxCount    = 1_000_000
	maxOverhead = 65_535
	maxSkewPPM  = 500_000
	maxLead     = 600
	minSwell    = Duration(time.Millisecond)
	maxPeriod   = Duration(24 * time.Hour)
	maxPhases   = 1000
)

// Validate names the first impossible value, by its key in a profile file.
func (p Profile) Validate() error {
	return cmp.Or(
		within("backstep_lead", p.BackstepLead, 0, maxLead),
		either("from", p.From1.validate(), p.From2.validate()),
		either("peer", p.Peer1.validate(), p.Peer2.validate()),
		p.Trace.validate(),
		p.Capacity.validate(),
		within("trace_offset", p.TraceOffset, RandomOffset, Offset(maxSchedule)),
	)
}

// either says which of two tables is at fault, unless both have the same fault.
func either(table string, first, second error) error {
	switch {
	case first != nil && second != nil && first.Error() == second.Error():
		return first
	case first != nil:
		return fmt.Errorf("%s1: %w", table, first)
	case second != nil:
		return fmt.Errorf("%s2: %w", table, second)
	}
	return nil
}

func within[T cmp.Ordered](key string, value, low, high T) error {
	if value < low || value > high {
		return fmt.Errorf("%s is %v, but must be from %v to %v", key, value, low, high)
	}
	return nil
}

func forbid(broken bool, rule string) error {
	if broken {
		return errors.New(rule)
	}
	return nil
}

func (p Path) validate() error {
	if err := cmp.Or(p.Conditions.validate(), within("the number of phases", len(p.Phases), 0, maxPhases)); err != nil {
		return err
	}
	for i, phase := range p.Phases {
		err := cmp.Or(
			within("start", phase.Start, 0, maxSchedule),
			within("duration", phase.Duration, 0, maxSchedule),
			within("every", phase.Every, 0, maxSchedule),
			forbid(phase.Every > 0 && (phase.Duration == 0 || phase.Duration >= phase.Every),
				"a phase with every needs a duration that is shorter"),
			phase.over(p.Conditions).validate(),
		)
		if err != nil {
			return fmt.Errorf("phase %d: %w", i+1, err)
		}
	}
	return nil
}

func (c Conditions) validate() error {
	err := cmp.Or(
		within("delay", c.Delay, 0, maxDelay),
		within("jitter", c.Jitter, 0, maxDelay),
		within("distribution", c.Distribution, Uniform, ParetoNormal),
		within("wave_height", c.WaveHeight, 0, maxDelay),
		within("wave_period", cmp.Or(c.WavePeriod, minSwell), minSwell, maxPeriod),
		within("spike_height", cmp.Or(c.SpikeHeight, minSwell), minSwell, maxDelay),
		within("spike_every", cmp.Or(c.SpikeEvery, minSwell), minSwell, maxPeriod),
		within("spike_burst", cmp.Or(c.SpikeBurst, Packet), Packet, maxBurst),
		forbid(c.WaveHeight != 0 && c.WavePeriod == 0, "wave_height needs a wave_period"),
		forbid(c.SpikeHeight != 0 && c.SpikeEvery == 0, "spike_height needs a spike_every"),
		within("loss", c.Loss, 0, Always),
		within("burst", cmp.Or(c.Burst, Packet), Packet, maxBurst),
		within("bad_enter", c.BadEnter, 0, Always),
		within("bad_leave", c.BadLeave, 0, Always),
		within("bad_survival", c.BadSurvival, 0, Always),
		within("reorder", c.Reorder, 0, Always),
		within("reorder_delay", c.ReorderDelay, 0, maxDelay),
		within("reorder_gap", c.ReorderGap, 0, maxCount),
		within("duplicate", c.Duplicate, 0, Always),
		within("corrupt", c.Corrupt, 0, Always),
		within("rate", cmp.Or(c.Rate, minRate), minRate, maxRate),
		within("overhead", c.Overhead, -maxOverhead, maxOverhead),
		within("queue", c.Queue, 0, maxCount),
		within("jitter_correlation", c.JitterCorrelation, 0, Always),
		within("loss_correlation", c.LossCorrelation, 0, Always),
		within("reorder_correlation", c.ReorderCorrelation, 0, Always),
		within("duplicate_correlation", c.DuplicateCorrelation, 0, Always),
		within("corrupt_correlation", c.CorruptCorrelation, 0, Always),
		forbid(c.Burst != 0 && c.BadEnter != 0, "burst and bad_enter both describe bursts of loss: keep one"),
		forbid(c.LossCorrelation != 0 && (c.Burst != 0 || c.BadEnter != 0), "loss_correlation does not combine with burst or bad_enter: keep one"),
	)
	if err == nil && c.chain().enter > Always {
		return fmt.Errorf("loss of %v cannot come in bursts as short as %v: raise burst or lower loss", c.Loss, c.Burst)
	}
	return err
}

func (p Peer) validate() error {
	return cmp.Or(
		within("frame_cost", p.FrameCost, 0, maxCost),
		within("silent_frame_cost", p.SilentFrameCost, 0, maxCost),
		within("save_cost", p.SaveCost, 0, maxCost),
		within("load_cost", p.LoadCost, 0, maxCost),
		within("checksum_cost", p.ChecksumCost, 0, maxCost),
		within("skew_ppm", p.SkewPPM, -maxSkewPPM, maxSkewPPM),
		within("late_start", p.LateStart, 0, maxDelay),
		within("freeze_every", p.FreezeEvery, 0, maxSchedule),
		within("freeze_for", p.FreezeFor, 0, maxDelay),
		forbid(p.FreezeFor > 0 && p.FreezeFor >= p.FreezeEvery, "freeze_for needs a freeze_every that is longer"),
	)
}
