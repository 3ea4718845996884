package rollback

import (
	"fmt"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const (
	// watcherPatience is how long the host goes on feeding a silent peer that has no seat.
	watcherPatience = 3 * time.Second
	// seatingSlack is the frames allowed for jitter and loss when a player returns.
	seatingSlack = 8
)

// roster is the host's word on who is in the match. A later revision replaces an earlier one.
type roster struct {
	revision uint32
	seats    [MaxPlayers]seat
	desyncAt int // the frame of the first desync that the host saw, or 0

	leavingSince [MaxPlayers]uint32 // a revision; the host keeps this to itself
}

type seatState uint8

const (
	seatTaken seatState = iota
	// seatLeaving makes the others take no more inputs from the player, and pass on
	// to the host those that they hold.
	seatLeaving
	// seatEmpty has the host for the source of its inputs, which are released pads.
	seatEmpty
)

type seat struct {
	state      seatState
	stint      uint32
	left, back int // the pad was last released for the frames from left up to back
}

// seated reports whether the other end of a link is a player in its seat.
func (s *Session) seated(l *link) bool {
	if s.spectates(l.peer) {
		return false
	}
	seat := &s.roster.seats[l.peer-1]
	return seat.state == seatTaken && seat.stint == l.stint
}

// Present reports whether a player holds its seat, as far as this peer knows. Of a
// spectator only the host can tell: it is present while it is being fed.
func (s *Session) Present(peer int) bool {
	if peer == s.peer {
		return s.holdsSeat()
	}
	if peer >= 1 && !s.spectates(peer) {
		return s.roster.seats[peer-1].state == seatTaken
	}
	l := s.link(peer)
	return l != nil && l.open && l.heard
}

// keepCompany does a tick's work on who is in the match. It comes before any of
// the tick's operations, so that the game's states are as the last batch left them.
func (s *Session) keepCompany(now clock.Time) {
	if !s.slowest.open || !s.slowest.rtt.measured {
		s.findSlowest()
	}
	if s.peer != Host {
		s.takeState(now)
		s.resumePlaying()
		return
	}
	for _, l := range s.links {
		s.watchGuest(now, l)
		s.serveState(now, l)
		if l.answer {
			l.answer = false
			s.sendDisconnect(now, l, l.notice, s.engine.confirmed)
		}
		if !s.spectates(l.peer) {
			s.emptySeat(l.peer - 1)
			s.offerSeat(l)
		}
	}
}

// watchGuest drops a guest that is silent, or too far behind to be fed.
func (s *Session) watchGuest(now clock.Time, l *link) {
	silence := now.Sub(l.heardAt)
	switch {
	case !l.open:
	case !s.seated(l):
		if silence >= watcherPatience || l.ledger != nil && (l.ledger.overrun() || !s.engine.holds(s.leastAcked(l))) {
			s.drop(l)
		}
	case s.settings.DropAfter == 0 || silence < s.settings.DropAfter:
	case s.Ended():
		l.satisfied = true
	default:
		s.drop(l)
	}
}

func (s *Session) leastAcked(l *link) int {
	least := noFrame
	for _, acked := range l.acked[:s.settings.Players] {
		least = min(least, acked)
	}
	return least
}

// drop has the host close a link, and start a player's leaving.
func (s *Session) drop(l *link) {
	switch seat := l.peer - 1; {
	case !l.open:
		return
	case s.seated(l):
		s.revise()
		s.roster.seats[seat].state, s.roster.leavingSince[seat] = seatLeaving, s.roster.revision
		s.engine.forgetEarly(seat)
	case s.spectates(l.peer) && l.heard && !l.satisfied && !s.Ended():
		s.journal.emitAbout(telemetry.TypeLeave, s.leastAcked(l), l.peer)
	}
	l.close()
	l.notice = leftDropped
}

// revise counts as progress, so that one leaving after another is no time-out.
func (s *Session) revise() {
	s.roster.revision++
	s.ending.lastProgress = s.now()
}

// emptySeat ends a leaving once the host has every input that any survivor has.
// No survivor can have confirmed a later frame, so the pad is released from there.
func (s *Session) emptySeat(seat int) {
	e, taken := &s.engine, &s.roster.seats[seat]
	if taken.state != seatLeaving {
		return
	}
	last := e.queues[seat].known
	for _, l := range s.links {
		if s.seated(l) && (l.revision < s.roster.leavingSince[seat] || l.acked[seat] > last) && !e.bugs.hastyLeave() {
			return
		}
	}
	s.revise()
	taken.state, taken.left = seatEmpty, last
	s.journal.emitAbout(telemetry.TypeLeave, last, seat+1)
	e.setLocal(seat, true)
	e.release(seat, e.filed)
}

// offerSeat gives a player its seat back once it has caught up, from a frame so far
// ahead that it will hear of it in time.
func (s *Session) offerSeat(l *link) {
	e, index := &s.engine, l.peer-1
	seat := &s.roster.seats[index]
	if seat.state != seatEmpty || !l.open || l.loading {
		return
	}
	trip := int(min((l.rtt.smoothed+2*l.rtt.variation)/s.pacer.period, MaxInputDelay)) + seatingSlack
	back := max(e.filed+trip, e.queues[index].known)
	if l.frame+trip < e.confirmed || back < l.filed || back >= e.plan.frames {
		return
	}
	s.revise()
	seat.state, seat.stint, seat.back = seatTaken, l.stint, back
	e.release(index, back)
	e.setLocal(index, false)
	s.journal.emitAbout(telemetry.TypeReturn, back, l.peer)
}

// admit takes the first packet of a guest's new stint, which asks to join.
func (s *Session) admit(now clock.Time, l *link, stint uint32) {
	if !s.spectates(l.peer) && s.settings.DropAfter == 0 {
		return
	}
	if !s.Ended() {
		s.drop(l)
	}
	l.connect(stint, 0, now)
	l.loading, l.open, l.notice = true, !s.Ended(), leftRefused
}

// adopt has a guest follow a newer roster.
func (s *Session) adopt(newer *roster) {
	older := s.roster.seats
	s.revise()
	s.roster.revision, s.roster.seats = newer.revision, newer.seats
	s.roster.seats[Host-1] = seat{}
	for index, seat := range s.roster.seats[:s.settings.Players] {
		was := older[index]
		returned := seat.state == seatTaken && seat.stint != was.stint
		if was.state != seatEmpty && (seat.state == seatEmpty || returned) {
			s.journal.emitAbout(telemetry.TypeLeave, seat.left, index+1)
		}
		if returned {
			s.journal.emitAbout(telemetry.TypeReturn, seat.back, index+1)
		}
	}
	if newer.desyncAt > 0 && s.settings.Resync {
		s.noteMismatch(s.links[0], Mismatch{Frame: newer.desyncAt})
	}
	s.connectPlayers()
}

// holdsSeat reports whether the roster has this very stint of the peer as a player.
func (s *Session) holdsSeat() bool {
	if s.spectates(s.peer) {
		return false
	}
	own := &s.roster.seats[s.peer-1]
	return own.state == seatTaken && own.stint == s.stint
}

// connectPlayers opens a guest's links to the other seated guests, and closes the rest.
func (s *Session) connectPlayers() {
	for _, l := range s.links[1:] {
		seat := &s.roster.seats[l.peer-1]
		wanted := s.holdsSeat() && seat.state == seatTaken
		if l.open && (!wanted || l.stint != seat.stint) {
			l.close()
			s.engine.forgetEarly(l.peer - 1)
		}
		if wanted && !l.open {
			l.connect(seat.stint, s.relayedUntil(s.peer, l.peer-1), s.now())
		}
	}
}

// relayedUntil is the frame below which a guest gets a seat's inputs from the host.
func (s *Session) relayedUntil(guest, seat int) int {
	seats := &s.roster.seats
	if s.spectates(guest) || seats[guest-1].state != seatTaken || seats[seat].state != seatTaken {
		return noFrame
	}
	return max(seats[guest-1].back, seats[seat].back)
}

// resumePlaying goes back to the local pad, once the released ones before it are here.
func (s *Session) resumePlaying() {
	e := &s.engine
	if !e.playing && !s.joining() && s.holdsSeat() && e.queues[e.seat].known >= s.roster.seats[e.seat].back {
		e.filed = e.queues[e.seat].known
		s.setPlaying(true)
	}
}

// rejoin answers the host's word that it has dropped this peer.
func (s *Session) rejoin(frame int) {
	if s.states == nil || s.Ended() {
		s.leave(telemetry.Timeout, fmt.Sprintf("the host dropped peer %d at frame %d, and its game cannot import a state to join again", s.peer, frame))
		return
	}
	s.stint++
	s.startJoining()
}

func (s *Session) startJoining() {
	s.stopWaiting()
	s.setPlaying(false)
	s.links[0].connect(0, 0, s.now())
	s.connectPlayers()
	s.request, s.ending.lastProgress = 0, s.now()
	s.askForState(true)
}
