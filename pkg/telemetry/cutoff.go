package telemetry

import (
	"math"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// A peer of a session that is cut off writes little, so its figures must be found
// in what is missing: packets that were sent to it, and frames that it never showed.

// countingSlack is the time's worth of packets by which two peers' counts may differ
// with none lost, because each reports only once a second.
const countingSlack = 250 * time.Millisecond

// dueFold counts the packets that were sent to a peer while it ran, by the sender's
// records. Gaps in sequence numbers miss an outage that ends the connection.
type dueFold struct {
	sure int64
	// unsure were sent since the peer's last totals, after which it may have vanished.
	unsure int64
}

// expect takes packets from a sender, as if spread evenly between two times.
func (p *peerFold) expect(sender int, packets int64, from, to clock.Time) {
	f := &p.session
	if !p.started {
		return
	}
	by := func(t clock.Time) int64 {
		if t >= to {
			return packets
		}
		return packets * max(t.Sub(from).Microseconds(), 0) / max(to.Sub(from).Microseconds(), 1)
	}
	reported, due := max(p.silence.reportedAt, f.began), &f.links[sender].due
	due.sure += by(reported) - by(f.began)
	due.unsure += packets - by(reported)
	if f.restarts > 0 {
		due.sure += by(f.vanished)
	}
}

// lostUnseen counts the packets from another peer that were lost and left no gap.
func (s *Summarizer) lostUnseen(p *peerFold, peer int) int64 {
	l := &p.session.links[peer]
	if !s.peers[peer-1].started {
		return s.lostAtEnd(p, peer)
	}
	underWay := ticksIn(l.rtt.Truncate(time.Microsecond)+countingSlack, p.tick) * int64(1+p.session.restarts)
	if missing := l.due.sure - l.totals.accounted(); missing > underWay {
		return missing
	}
	return 0
}

// lostAtEnd stands in for the sender's records, if the match timed out while the link was in use.
func (s *Summarizer) lostAtEnd(p *peerFold, peer int) int64 {
	l := &p.session.links[peer]
	if s.end.Outcome != Timeout || l.silence.reportedAt != p.silence.reportedAt || peer > s.Shape.Players {
		return 0
	}
	alone := peerFold{totals: l.totals, silence: l.silence, start: p.start, tick: p.tick}
	alone.trips.smoothed = l.rtt.Truncate(time.Microsecond)
	return alone.lostAtEnd(new(peerFold), true)
}

// openWait is how long the peer has been waiting for a state that has not come.
// Such a peer ticks, and so reports its totals, but neither shows a frame nor stalls.
func (f *sessionFold) openWait() time.Duration {
	if !f.played || f.leaves > f.joins && f.idleReports > 1 {
		return f.last.Sub(f.lastPlayed)
	}
	return 0
}

// finished reports whether the peer confirmed every frame that the match did.
func (s *Summarizer) finished(p *peerFold) bool { return s.end.Frame > 0 && p.confirmed >= s.end.Frame }

// leftBehind reports whether a session went on without the peer.
func (s *Summarizer) leftBehind(p *peerFold) bool {
	playedOut := s.end.Outcome == Completed || s.end.Checksum != 0
	return !s.Shape.IsZero() && !s.finished(p) && (playedOut || p.session.openWait() > 0)
}

// lagFold averages over ticks how far a spectator's picture is behind the host's.
type lagFold struct {
	latest        time.Duration
	micros, ticks int64
}

func (f *lagFold) show(behind time.Duration) {
	f.latest, f.micros, f.ticks = behind, f.micros+behind.Microseconds(), f.ticks+1
}

// hold keeps the latest picture up for a time, in which it falls behind tick by tick.
func (f *lagFold) hold(up, tick time.Duration) {
	if missed := ticksIn(up, tick) - 1; f.ticks > 0 {
		f.micros += missed*f.latest.Microseconds() + missed*(missed+1)/2*tick.Microseconds()
		f.ticks += missed
	}
}

func (f *lagFold) meanMS() float64 { return ratio(f.micros, f.ticks*time.Millisecond.Microseconds()) }

// unseated is a responseFold's filed while the player's pad is released.
const unseated = math.MaxInt

// unseat stops reading the pad until seat is called. The presses that have not been
// shown wait for that, as do those made meanwhile.
func (f *responseFold) unseat() {
	if f.reads.len() > 0 {
		first := f.reads.first()
		f.lastRead = first.at.Add(-time.Duration(first.presses) * f.tick)
	}
	f.reads.clear()
	f.filed = unseated
}

// seat has the pad count again from a frame on.
func (f *responseFold) seat(frame int) { f.filed = min(f.filed, frame) }
