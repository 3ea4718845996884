package telemetry

import (
	"cmp"
	"slices"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// host is the peer that feeds the spectators.
const host = 1

// SessionFigures are what a peer's figures gain in format 2.
type SessionFigures struct {
	Spectator bool `json:"spectator,omitempty"`
	// WorstLink is the peer for which this one stalled most. Between equals it is
	// the one with the longest round trip, where 1% of loss weighs as 10 ms. A
	// player's links to spectators do not count.
	WorstLink int `json:"worst_link"`
	// WorstLinkLossPct is the highest loss on any of those links.
	WorstLinkLossPct float64       `json:"worst_link_loss_pct"`
	Links            []LinkSummary `json:"links"`
	// BehindMS is how long after the host a spectator showed the picture that it had
	// up, on average over its ticks.
	BehindMS float64 `json:"behind_ms"`
	// Leaves counts the times that the host dropped the peer, and Joins the states
	// that it took to come in. JoinMS is how long it waited, also for one that never came.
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

// badness ranks links that caused equally many stalls.
func (l LinkSummary) badness() float64 {
	const msPerLossPct = 10
	return l.RTTMS + float64(msPerLossPct*l.LossPct) // the conversion forbids fusing
}

// sessionFold is the part of a peer's fold that only format 2 has.
type sessionFold struct {
	links   []linkFold // by peer
	slowest int

	last, lastConfirm clock.Time
	arriving          bool   // it has started, and shown no frame yet
	earlier           Totals // of the peer's sessions before a restart

	began, vanished clock.Time // the latest start, and the last record before it
	restarts        int

	played      bool // it has shown a frame, stalled or joined since it began
	lastPlayed  clock.Time
	idleReports int // totals since then

	behind                 lagFold
	leaves, joins, resyncs int
	joinTime, resyncTime   time.Duration
}

type linkFold struct {
	totals, earlier   Totals
	silence           silenceFold
	due               dueFold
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
		f.behind.hold(r.Time.Sub(p.lastShown), p.tick)
		f.behind.show(r.Behind)
		if r.Link != f.slowest { // a step to another link's round trip is no sample
			f.slowest, p.trips.smoothed = r.Link, r.RTT.Truncate(time.Microsecond)
		}
	case TypeSkip:
		p.pace.begin(r.Time)
		p.pace.charge(model.saving(r.Frame) + model.SilentFrameCost)
	case TypeConfirm:
		f.lastConfirm = r.Time
	case TypeStall:
		if r.Peer > s.Shape.Players { // a spectator has every player's input from the host
			link = &f.links[host]
		}
		link.stalls++
	case TypeRollback:
		link.rollbacks++
	case TypeLink:
		before := link.totals.PacketsSent
		link.add(r)
		s.peers[r.Link-1].expect(r.Peer, link.totals.PacketsSent-before, max(p.silence.reportedAt, f.began), r.Time)
		p.trips.echoed = p.trips.echoed || r.Totals.PacketsReceived > 0 && r.RTT == 0
	case TypeLeave:
		if r.Peer == max(s.OnlyPeer, host) {
			s.peers[r.Link-1].session.leaves++
		}
	case TypeReturn:
		if r.Link == r.Peer {
			p.response.seat(r.Frame)
		}
	case TypeJoin:
		if p.join(r); r.Peer > s.Shape.Players {
			p.response.seat(r.Frame) // a spectator has no seat to wait for
		}
	case TypeResync:
		f.resyncs++
		f.resyncTime += r.Elapsed
		p.pace.rollback(r, model)
	}
	if r.Type != TypeStart {
		p.add(r, model, nil)
	}
	switch r.Type {
	case TypeFrame, TypeStall, TypeJoin:
		f.played, f.lastPlayed, f.idleReports = true, r.Time, 0
	case TypeTotals:
		p.totals = p.totals.plus(f.earlier)
		f.idleReports++
		for i := range f.links {
			due := &f.links[i].due
			due.sure, due.unsure = due.sure+due.unsure, 0
		}
	}
	f.last = r.Time
}

// restart takes a start record. The time for which a peer was away is not its own.
func (p *peerFold) restart(r *Record, model *Model) {
	f := &p.session
	start, lived, frozen := r.Time, f.last.Sub(p.start), f.last.Sub(p.lastShown)
	if p.started {
		start = start.Add(-lived)
		f.restarts, f.vanished, f.joinTime = f.restarts+1, f.last, f.joinTime+f.openWait()
		if frozen > p.tick || p.response.filed == unseated {
			p.response.times = *p.response.cutOff(f.last)
		}
		p.response.reads.clear()
	}
	f.began, f.played, f.lastPlayed = r.Time, false, r.Time
	p.add(r, model, nil)
	if start != r.Time {
		p.start, p.lastShown = start, r.Time.Add(-frozen)
	}
	f.arriving, f.earlier = true, p.totals
	for i := range f.links {
		f.links[i].earlier, f.links[i].due.unsure = f.links[i].totals, 0
	}
}

// join leaves a newcomer's wait for its state out of its time. For a peer that was
// dropped while it played, the wait is a freeze.
func (p *peerFold) join(r *Record) {
	f := &p.session
	f.joins++
	f.joinTime += r.Elapsed
	p.response.unseat()
	if f.arriving {
		p.response.lastRead = r.Time.Add(-p.tick)
		p.start, p.lastShown = p.start.Add(r.Elapsed), p.lastShown.Add(r.Elapsed)
	}
	p.confirmed, p.wrongInputs = r.Frame, p.wrongInputs+p.unconfirmed.len()
	p.unconfirmed.clear()
	p.unconfirmedWords = p.unconfirmedWords[:0]
	p.pace.due, p.pace.busyUntil = r.Time.Add(-p.pace.step), r.Time
}

func (l *linkFold) add(r *Record) {
	report := Record{Time: r.Time, Totals: r.Totals.plus(l.earlier)}
	l.silence.add(&report, &l.totals)
	if report.Totals.PacketsReceived > l.totals.PacketsReceived && r.RTT >= time.Microsecond {
		l.rtt, l.rttSum, l.reports = r.RTT, l.rttSum+r.RTT.Truncate(time.Microsecond), l.reports+1
	}
	l.totals = report.Totals
}

// endOf is when a peer's own match ended. In a session that can be long before
// the last record: it may have left, or be feeding a spectator.
func (s *Summarizer) endOf(p *peerFold) clock.Time {
	switch {
	case s.Shape.IsZero():
		return s.last
	case s.end.Outcome != Timeout && s.end.Outcome != Interrupted && s.finished(p):
		return max(p.session.lastConfirm, p.lastShown)
	}
	return p.session.last
}

func (s *Summarizer) sessionFigures(index int) *SessionFigures {
	p := &s.peers[index]
	f := &p.session
	joinTime, behind := f.joinTime, f.behind
	if s.leftBehind(p) || s.end.Outcome == Timeout {
		behind.hold(s.endOf(p).Sub(p.lastShown), p.tick)
	}
	if !s.finished(p) {
		joinTime += f.openWait()
	}
	figures := &SessionFigures{
		Spectator: index >= s.Shape.Players, Links: []LinkSummary{},
		Leaves: f.leaves, Joins: f.joins, JoinMS: ratio(joinTime, time.Millisecond),
		Resyncs: f.resyncs, ResyncMS: ratio(f.resyncTime, time.Millisecond),
	}
	var toPlayers []LinkSummary
	for peer, l := range f.links {
		if peer == 0 || l.totals == (Totals{}) && s.lostUnseen(p, peer) == 0 {
			continue
		}
		lost := s.lostUnseen(p, peer)
		figures.Links = append(figures.Links, LinkSummary{
			Peer: peer, RTTMS: ratio(l.rttSum, time.Duration(l.reports)*time.Millisecond),
			LossPct:       percent(l.totals.PacketsLost+lost, l.totals.accounted()+lost),
			BandwidthKbps: kbps(l.totals.BytesSent, s.endOf(p).Sub(p.start)), Stalls: l.stalls, Rollbacks: l.rollbacks,
		})
		if peer <= s.Shape.Players {
			toPlayers = figures.Links
			figures.WorstLinkLossPct = max(figures.WorstLinkLossPct, toPlayers[len(toPlayers)-1].LossPct)
		}
	}
	if len(toPlayers) > 0 {
		figures.WorstLink = slices.MaxFunc(toPlayers, func(a, b LinkSummary) int {
			return cmp.Or(cmp.Compare(a.Stalls, b.Stalls), cmp.Compare(a.badness(), b.badness()))
		}).Peer
	}
	if figures.Spectator {
		figures.BehindMS = behind.meanMS()
	}
	return figures
}
