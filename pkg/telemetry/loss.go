package telemetry

import (
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// longSilence is how long nothing must arrive for the link to count as down.
const longSilence = 500 * time.Millisecond

// silenceFold finds the packets lost at the end of a match. A peer knows of a loss
// only from the packets after it, so its totals miss those of a link that stays down.
type silenceFold struct {
	// heardAt is the time of the last totals that counted an arrival, and before
	// is the peer's surplus at the totals before those.
	heardAt, reportedAt clock.Time
	before              int64
}

func (t *Totals) accounted() int64 { return t.PacketsReceived + t.PacketsLost }

// surplus is how many more packets the peer has sent than it knows the other to have.
func (t *Totals) surplus() int64 { return t.PacketsSent - t.accounted() }

func (s *silenceFold) add(r *Record, previous *Totals) {
	if r.Totals.PacketsReceived > previous.PacketsReceived {
		s.heardAt, s.before = r.Time, previous.surplus()
	}
	s.reportedAt = r.Time
}

// lostAtEnd counts the packets that the other peer sent after the last that
// arrived, if the link was down. Without that peer's records it is taken to have
// sent as often as this one.
func (p *peerFold) lostAtEnd(other *peerFold, timedOut bool) int64 {
	missing := p.totals.surplus() - p.silence.before
	if other.started {
		missing = other.totals.PacketsSent - p.totals.accounted()
	}
	silent := p.silence.reportedAt.Sub(max(p.silence.heardAt, p.start)) >= longSilence
	// A time-out can be too short for the totals to show a silence.
	underWay := ticksIn(p.trips.smoothed, p.tick) + 1
	if silent || timedOut && missing > underWay {
		return max(missing, 0)
	}
	return 0
}
