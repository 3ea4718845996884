package impair

import (
	"cmp"
	"fmt"
	"time"

	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/pkg/clock"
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
	// Notes says what had to be assumed in reading the recording.
	Notes []string `json:"notes,omitempty" toml:"notes,omitempty"`
}

// LostProbe marks a probe that got no answer.
const LostProbe = -1

const (
	maxProbes   = 10_000_000
	minInterval = Duration(time.Microsecond)
	maxProbeUS  = int64(maxDelay) / int64(time.Microsecond)
)

func (t *Trace) validate() error {
	if t == nil {
		return nil
	}
	answered := false
	for i, delay := range t.DelaysUS {
		if delay < LostProbe || int64(delay) > maxProbeUS {
			return fmt.Errorf("trace: probe %d takes %d us, but must take from 0 to %v", i+1, delay, maxDelay)
		}
		answered = answered || delay != LostProbe
	}
	return cmp.Or(
		forbid(!answered, "no probe of the trace was answered, so it has no delay to replay"),
		within("the trace's length", len(t.DelaysUS), 1, maxProbes),
		within("the trace's interval", t.Interval, minInterval, maxDelay),
	)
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
		if victim := p.victims.At(probe - uint64(sinceAnswer)); t.OneWay || victim.Intn(2)+1 == p.from {
			return 0, true
		}
	}
	// The direction that a lost probe spares keeps the last delay measured.
	delay = Duration(t.DelaysUS[answered]) * Duration(time.Microsecond)
	if !t.OneWay {
		delay /= 2
	}
	return delay, false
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
