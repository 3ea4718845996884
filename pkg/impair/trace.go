package impair

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair/internal/recording"
)

// Trace is a recorded link: probes at a fixed interval, replayed in a loop. A
// packet meets the delay of the probe in whose interval it is sent.
type Trace struct {
	Interval Duration `json:"interval" toml:"interval"`
	// OneWay gives each direction the whole delay and every loss. Otherwise the
	// values are round trips: each direction gets half of the delay, and a run
	// of lost probes drops one direction, chosen by the seed.
	OneWay bool `json:"one_way,omitempty" toml:"one_way,omitempty"`
	// DelaysUS holds each probe's delay in microseconds, or LostProbe.
	DelaysUS []int32 `json:"delays_us" toml:"delays_us"`
	// OutboundUS, if the recording tells the directions apart, holds for each
	// probe the part of its round trip that it took from peer 1 to peer 2. For a
	// lost probe it holds LostOutbound, LostReturning or, if unknown, LostProbe.
	OutboundUS []int32 `json:"outbound_us,omitempty" toml:"outbound_us,omitempty"`
	// Waits is how many of the lost entries of DelaysUS are not probes, but
	// intervals that the recorder spent waiting for a lost probe's answer.
	Waits int `json:"waits,omitempty" toml:"waits,omitempty"`
	// Notes says what had to be assumed in reading the recording.
	Notes []string `json:"notes,omitempty" toml:"notes,omitempty"`
	// Reading says which columns, units and host of the recording were used. It
	// describes a file and not the link, so profiles and logs leave it out.
	Reading string `json:"-" toml:"-"`
}

// The marks of a probe that got no answer.
const (
	LostProbe = recording.Lost
	// LostOutbound and LostReturning occur only in Trace.OutboundUS.
	LostOutbound  = recording.LostOutbound
	LostReturning = recording.LostReturning
)

const (
	maxProbes   = recording.MaxProbes
	minInterval = Duration(time.Microsecond)
	maxProbeUS  = int64(maxDelay) / int64(time.Microsecond)
)

func (t *Trace) validate() error {
	if t == nil {
		return nil
	}
	lost := 0
	for i, delay := range t.DelaysUS {
		if delay < LostProbe || int64(delay) > maxProbeUS {
			return fmt.Errorf("trace: probe %d takes %d us, but must take from 0 to %v", i+1, delay, maxDelay)
		}
		if delay == LostProbe {
			lost++
		}
	}
	return cmp.Or(
		forbid(lost == len(t.DelaysUS), "no probe of the trace was answered, so it has no delay to replay"),
		within("the trace's length", len(t.DelaysUS), 1, maxProbes),
		within("the trace's interval", t.Interval, minInterval, maxDelay),
		within("the trace's waits", t.Waits, 0, max(0, lost-1)),
		t.validateOutbound(),
	)
}

func (t *Trace) validateOutbound() error {
	if len(t.OutboundUS) == 0 {
		return nil
	}
	if t.OneWay || len(t.OutboundUS) != len(t.DelaysUS) {
		return errors.New("trace: outbound_us needs round trips in delays_us, and as many")
	}
	for i, outbound := range t.OutboundUS {
		low, high := int32(0), t.DelaysUS[i]
		if high == LostProbe {
			low = LostReturning
		}
		if outbound < low || outbound > high {
			return fmt.Errorf("trace: outbound_us of probe %d is %d, but must be from %d to %d", i+1, outbound, low, high)
		}
	}
	return nil
}

// tracePlayer replays a trace, if there is one, for one direction.
type tracePlayer struct {
	trace *Trace
	from  int
	// victims is the same stream in both directions, so that they agree.
	victims random.Stream
	// Probes from answered+1 to gapEnd are known to be lost, which spares a
	// search of a long gap for every packet.
	answered, gapEnd int
}

func (p *tracePlayer) at(now clock.Time) (delay Duration, lost bool) {
	t := p.trace
	if t == nil {
		return 0, false
	}
	probe := uint64(max(0, now)) / uint64(t.Interval)
	index := int(probe % uint64(len(t.DelaysUS)))
	answered := p.lastAnswered(index)
	if answered != index {
		// One draw for a whole run of losses keeps an outage an outage.
		sinceAnswer := (index - answered + len(t.DelaysUS)) % len(t.DelaysUS)
		victim := p.victims.At(probe - uint64(sinceAnswer))
		if t.OneWay || cmp.Or(t.recordedLoser(index), victim.Intn(2)+1) == p.from {
			return 0, true
		}
	}
	// The direction that a lost probe spares keeps the last delay measured.
	return t.share(answered, p.from), false
}

// recordedLoser is the peer whose packets a lost probe drops, or zero if the
// recording does not say.
func (t *Trace) recordedLoser(index int) int {
	if len(t.OutboundUS) == 0 {
		return 0
	}
	switch t.OutboundUS[index] {
	case LostOutbound:
		return 1
	case LostReturning:
		return 2
	}
	return 0
}

// share is the part of an answered probe's delay that a peer's packets meet.
func (t *Trace) share(index, from int) Duration {
	const microsecond = Duration(time.Microsecond)
	whole := Duration(t.DelaysUS[index]) * microsecond
	switch {
	case t.OneWay:
		return whole
	case len(t.OutboundUS) == 0:
		return whole / 2
	case from == 1:
		return Duration(t.OutboundUS[index]) * microsecond
	}
	return whole - Duration(t.OutboundUS[index])*microsecond
}

func (p *tracePlayer) lastAnswered(index int) int {
	delays, at := p.trace.DelaysUS, index
	for delays[at] == LostProbe {
		if at == p.gapEnd {
			at = p.answered
			break
		}
		at = cmp.Or(at, len(delays)) - 1
	}
	p.answered, p.gapEnd = at, index
	return at
}
