package rundir

import (
	"time"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Arrival reads one side's log up to the first frame that it showed, which is nil
// if there is none. So is its join, if it was there from the start. Damage is left
// for whoever reads the whole log to report.
func (l *Log) Arrival() (join, shown *telemetry.Record) {
	for {
		r, err := l.Next()
		switch {
		case err != nil:
			return join, nil
		case r.Type == telemetry.TypeJoin:
			join = new(*r)
		case r.Type == telemetry.TypeFrame:
			return join, new(*r)
		}
	}
}

// ClockOffset is what to add to the times in a side's log to put them on the clock
// of another's, which is usually the host's. A side that came late counts from its own start.
func ClockOffset(side, reference string) (time.Duration, error) {
	log, err := Open(side)
	if err != nil {
		return 0, err
	}
	defer log.Close()
	if header := log.Header(); side == reference || header.Peer == 0 || header.Shape.IsZero() {
		return 0, nil
	}
	join, shown := log.Arrival()
	if join == nil || shown == nil {
		return 0, nil
	}
	other, err := Open(reference)
	if err != nil {
		return 0, err
	}
	defer other.Close()
	var offset time.Duration
	for r, err := other.Next(); err == nil; r, err = other.Next() {
		if r.Type != telemetry.TypeFrame {
			continue
		}
		// The other may have been away at that frame, so the nearest one stands in for it.
		if offset = r.Time.Sub(shown.Time) + shown.Behind - r.Behind; r.Frame >= shown.Frame {
			break
		}
	}
	return offset, nil
}
