package rundir

import (
	"slices"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Arrival reads one side's log up to the first frame that it showed, and returns
// its join, or nil if it was there from the start. Damage is left for whoever
// reads the whole log to report.
func (l *Log) Arrival() *telemetry.Record {
	for {
		switch r, err := l.Next(); {
		case err != nil || r.Type == telemetry.TypeFrame:
			return nil
		case r.Type == telemetry.TypeJoin:
			return r
		}
	}
}

// ClockOffset is what to add to the times in a side's log to put them on the clock
// of another's, which is usually the host's. A side that came late counts from its
// own start. It is the median over frames that both showed, since one may follow a stall.
func ClockOffset(side, reference string) (time.Duration, error) {
	log, err := Open(side)
	if err != nil {
		return 0, err
	}
	defer log.Close()
	if header := log.Header(); side == reference || header.Peer == 0 || header.Shape.IsZero() || log.Arrival() == nil {
		return 0, nil
	}
	const samples = 600
	shown := map[int]clock.Time{}
	for r, err := log.Next(); err == nil && len(shown) < samples; r, err = log.Next() {
		if r.Type == telemetry.TypeFrame {
			shown[r.Frame] = r.Time.Add(-r.Behind)
		}
	}
	other, err := Open(reference)
	if err != nil {
		return 0, err
	}
	defer other.Close()
	var offsets []time.Duration
	for r, err := other.Next(); err == nil && len(offsets) < len(shown); r, err = other.Next() {
		if at, both := shown[r.Frame]; both && r.Type == telemetry.TypeFrame {
			offsets = append(offsets, r.Time.Sub(at)-r.Behind)
		}
	}
	if len(offsets) == 0 {
		return 0, nil
	}
	slices.Sort(offsets)
	return offsets[len(offsets)/2], nil
}
