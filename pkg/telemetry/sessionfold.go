package telemetry

import (
	"cmp"
	"slices"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// SessionFigures are what a peer's figures gain in format 2.
type SessionFigures struct {
	Spectator bool `json:"spectator,omitempty"`
	// WorstLink is the peer for which this one stalled most. Between equals it is
	// the one with the longest round trip, then the highest loss. A player's links
	// to spectators do not count.
	WorstLink int           `json:"worst_link"`
	Links     []LinkSummary `json:"links"`
	// BehindMS is how long after the host a spectator showed a frame, on average.
	BehindMS float64 `json:"behind_ms"`
	// Leaves counts the times that the host dropped the peer, and Joins the states
	// that it took to come in. JoinMS is how long it waited for those.
	Leaves int     `json:"leaves"`
	Joins  int     `json:"joins"`
	JoinMS float64 `json:"join_ms"`
	// ResyncMS is the time from finding a desync to being in step again, over all Resyncs.
	Resyncs  int     `json:"resyncs"`
	ResyncMS float64 `json:"resync_ms"`
}

// LinkSummary is what one other peer meant for this one.
type LinkSummary struct {
	Peer int `json:"peer"`
	// RTTMS is the mean of the smoothed round trip, taken once a second.
	RTTMS         float64 `json:"rtt_ms"`
	LossPct       float64 `json:"loss_pct"`
	BandwidthKbps float64 `json:"bandwidth_kbps"`
	// Stalls were for want of that peer's input, and Rollbacks for a wrong guess at it.
	Stalls    int `json:"stalls"`
	Rollbacks int `json:"rollbacks"`
}

// sessionFold is the part of a peer's fold that only format 2 has.
type sessionFold struct {
	links   []linkFold // by peer
	slowest int

	last, lastConfirm clock.Time
	arriving          bool   // it has started, and shown no frame yet
	earlier           Totals // of the peer's sessions before a restart

	behind                 time.Duration
	leaves, joins, resyncs int
	joinTime, resyncTime   time.Duration
}

type linkFold struct {
	totals, earlier   Totals
	silence           silenceFold
	rtt, rttSum       time.Duration
	reports           int64
	stalls, rollbacks int
}

func (t Totals) plus(u Totals) Totals {
	return Totals{
		t.PacketsSent + u.PacketsSent, t.BytesSent + u.BytesSent, t.PacketsReceived + u.PacketsReceived,
		t.PacketsLost + u.PacketsLost, t.PacketsDuplicate + u.PacketsDuplicate, t.PacketsRejected + u.PacketsRejected,
		t.Saves + u.Saves, t.Loads + u.Loads, t.Busy + u.Busy,
	}
}

// addSession folds a record of format 2.
func (s *Summarizer) addSession(r *Record) {
	p, model := &s.peers[r.Peer-1], s.model(r.Peer-1)
	f := &p.session
	if f.links == nil {
		f.links = make([]linkFold, 1+len(s.peers))
	}
	link := &f.links[r.Link]
	switch r.Type {
	case TypeStart:
		p.restart(r, model)
	case TypeFrame:
		f.arriving = false
		f.behind += r.Behind.Truncate(time.Microsecond) // a log keeps no more
		if r.Link != f.slowest {                        // a step to another link's round trip is no sample
			f.slowest, p.trips.smoothed = r.Link, r.RTT.Truncate(time.Microsecond)
		}
	case TypeSkip:
		p.pace.begin(r.Time)
		p.pace.charge(model.saving(r.Frame) + model.SilentFrameCost)
	case TypeConfirm:
		f.lastConfirm = r.Time
	case TypeStall:
		link.stalls++
	case TypeRollback:
		link.rollbacks++
	case TypeLink:
		link.add(r)
		p.trips.echoed = p.trips.echoed || r.Totals.PacketsReceived > 0 && r.RTT == 0
	case TypeLeave:
		if r.Peer == max(s.OnlyPeer, 1) {
			s.peers[r.Link-1].session.leaves++
		}
	case TypeJoin:
		p.join(r)
	case TypeResync:
		f.resyncs++
		f.resyncTime += r.Elapsed
		p.pace.rollback(r, model)
	}
	if r.Type != TypeStart {
		p.add(r, model, nil)
	}
	if r.Type == TypeTotals {
		p.totals = p.totals.plus(f.earlier)
	}
	f.last = r.Time
}

// restart takes a start record. The time for which a peer was away is not its own.
func (p *peerFold) restart(r *Record, model *Model) {
	f := &p.session
	start, lived, frozen := r.Time, f.last.Sub(p.start), f.last.Sub(p.lastShown)
	if p.started {
		start = start.Add(-lived)
	}
	p.add(r, model, nil)
	if start != r.Time {
		p.start, p.lastShown = start, r.Time.Add(-frozen)
	}
	f.arriving, f.earlier = true, p.totals
	for i := range f.links {
		f.links[i].earlier = f.links[i].totals
	}
}

// join leaves a newcomer's wait for its state out of its time. For a peer that was
// dropped while it played, the wait is a freeze.
func (p *peerFold) join(r *Record) {
	f := &p.session
	f.joins++
	f.joinTime += r.Elapsed
	if f.arriving {
		p.start, p.lastShown = p.start.Add(r.Elapsed), p.lastShown.Add(r.Elapsed)
	}
	p.confirmed, p.wrongInputs = r.Frame, p.wrongInputs+p.unconfirmed.len()
	p.unconfirmed.clear()
	p.unconfirmedWords = p.unconfirmedWords[:0]
	p.pace.due, p.pace.busyUntil = r.Time.Add(-p.pace.step), r.Time
	p.response.reads.clear()
	p.response.filed, p.response.lastRead = r.Frame+p.delay, r.Time.Add(-p.tick)
}

func (l *linkFold) add(r *Record) {
	report := Record{Time: r.Time, Totals: r.Totals.plus(l.earlier)}
	l.silence.add(&report, &l.totals)
	if report.Totals.PacketsReceived > l.totals.PacketsReceived {
		l.rtt, l.rttSum, l.reports = r.RTT, l.rttSum+r.RTT.Truncate(time.Microsecond), l.reports+1
	}
	l.totals = report.Totals
}

// lostAtEnd is as a peer's, for a match that timed out while the link was in use.
func (s *Summarizer) lostAtEnd(p *peerFold, peer int) int64 {
	l := &p.session.links[peer]
	if s.end.Outcome != Timeout || l.silence.reportedAt != p.silence.reportedAt || peer > s.Shape.Players {
		return 0
	}
	alone := peerFold{totals: l.totals, silence: l.silence, start: p.start, tick: p.tick}
	alone.trips.smoothed = l.rtt.Truncate(time.Microsecond)
	return alone.lostAtEnd(new(peerFold), true)
}

// endOf is when a peer's own match ended. In a session that can be long before
// the last record: it may have left, or be feeding a spectator.
func (s *Summarizer) endOf(p *peerFold) clock.Time {
	switch {
	case s.Shape.IsZero():
		return s.last
	case s.end.Outcome != Timeout && s.end.Outcome != Interrupted && s.end.Frame > 0 && p.confirmed >= s.end.Frame:
		return max(p.session.lastConfirm, p.lastShown)
	}
	return p.session.last
}

func (s *Summarizer) sessionFigures(index int) *SessionFigures {
	p := &s.peers[index]
	f := &p.session
	figures := &SessionFigures{
		Spectator: index >= s.Shape.Players, Links: []LinkSummary{},
		Leaves: f.leaves, Joins: f.joins, JoinMS: ratio(f.joinTime, time.Millisecond),
		Resyncs: f.resyncs, ResyncMS: ratio(f.resyncTime, time.Millisecond),
	}
	var toPlayers []LinkSummary
	for peer, l := range f.links {
		if peer == 0 || l.totals == (Totals{}) {
			continue
		}
		lost := s.lostAtEnd(p, peer)
		figures.Links = append(figures.Links, LinkSummary{
			Peer: peer, RTTMS: ratio(l.rttSum, time.Duration(l.reports)*time.Millisecond),
			LossPct:       percent(l.totals.PacketsLost+lost, l.totals.accounted()+lost),
			BandwidthKbps: kbps(l.totals.BytesSent, s.endOf(p).Sub(p.start)), Stalls: l.stalls, Rollbacks: l.rollbacks,
		})
		if peer <= s.Shape.Players {
			toPlayers = figures.Links
		}
	}
	if len(toPlayers) > 0 {
		figures.WorstLink = slices.MaxFunc(toPlayers, func(a, b LinkSummary) int {
			return cmp.Or(cmp.Compare(a.Stalls, b.Stalls), cmp.Compare(a.RTTMS, b.RTTMS), cmp.Compare(a.LossPct, b.LossPct))
		}).Peer
	}
	if figures.Spectator {
		figures.BehindMS = ratio(f.behind, time.Duration(p.shown)*time.Millisecond)
	}
	return figures
}
