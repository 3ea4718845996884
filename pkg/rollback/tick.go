package rollback

import (
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

const (
	// totalsInterval is the number of ticks between records of the running totals.
	totalsInterval = 60
	// maxSkips is how many frames a peer that is behind runs unseen in one tick.
	maxSkips = 8
	// cushion is how many frames a spectator may keep in hand against late packets.
	cushion = 12
)

// Tick advances the peer. sums is what the game returned for the last step.
// Before NextWake the step is empty. An error is the sink's, or a wrong number of
// checksums; a match that fails is not an error, but an outcome in Status.
func (s *Session) Tick(now clock.Time, sums []uint64) (*SessionStep, error) {
	e, step := &s.engine, &s.step
	step.Packets, step.Batch.Ops, step.Batch.Inputs = step.Packets[:0], step.Batch.Ops[:0], step.Batch.Inputs[:0]
	if want := e.hashed - s.tally.taken; len(sums) != want {
		step.Checksums = 0
		return step, wrongChecksumCount(len(sums), want)
	}
	s.journal.record.Time = now
	for _, sum := range sums {
		s.addLocalChecksum(sum)
	}
	switch {
	case now < s.NextWake():
	case now < s.pacer.due:
		s.stopWaiting()
		if !s.Ended() {
			s.show()
			e.settle()
		}
	default:
		s.tick(now)
	}
	step.Checksums = e.hashed - s.tally.taken
	return step, s.journal.err
}

func (s *Session) stopWaiting() { s.waiting, s.resumeAt = false, clock.Never }

func (s *Session) tick(now clock.Time) {
	e := &s.engine
	if s.ticks == 0 {
		s.journal.start(e.delay, s.pacer.period)
		s.ending.lastProgress = now
	}
	s.ticks++
	for _, l := range s.links {
		if l.withHost {
			s.rebalance(l)
		}
	}
	if s.waiting {
		s.journal.stall(e.frame, e.awaited+1)
		s.stopWaiting()
	}
	if s.journal.wide && !s.ending.leaving {
		s.keepCompany(now)
	}
	s.origin = s.pacer.begin(now)
	if len(s.in.inbox) > 0 {
		s.readInbox(now)
	}
	if s.mayEnd() {
		s.judge()
	}
	if s.ending.leaving {
		s.sayGoodbye(now)
	} else {
		s.play(now)
		s.watchProgress(now)
	}
	if s.ticks%totalsInterval == 0 {
		s.journal.report(s.links)
		s.findSlowest()
	}
	if !s.settings.Protocol.DoubleFirstTick || s.ticks > 1 {
		s.pacer.schedule(s.lead())
	}
}

// originFor is the origin as the peer at the other end of a link should take it.
func (s *Session) originFor(l *link) stamp {
	if l.balance.surplus == 0 && !l.stagger.behind {
		return s.origin
	}
	return s.origin - stamp(s.lag(l)/time.Microsecond)
}

// lead is how far a guest is ahead of the host, or the host of the last player.
func (s *Session) lead() (lead time.Duration) {
	if s.settings.Protocol.NoTimeSync || !s.engine.playing {
		return 0
	}
	for _, l := range s.links {
		if l.withHost && (!s.journal.wide || s.seated(l)) {
			lead = max(lead, l.sync.lead(s.originFor(l)))
		}
	}
	if s.settings.Protocol.Stagger {
		return gently(lead, s.pacer.period)
	}
	return lead
}

func (s *Session) play(now clock.Time) {
	e, protocol := &s.engine, &s.settings.Protocol
	if s.joining() {
		s.sendToAll(now, true)
		return
	}
	e.repair()
	if e.finished() {
		e.settle()
		s.sendToAll(now, true)
		return
	}
	if s.behind() {
		s.catchUp()
	}
	if e.playing {
		s.updateDelay()
	}
	stalled := s.blocked()
	// With no delay and no prediction, each side waits for the other's input
	// for this very frame: that one must go out, stalled or not.
	mustFile := e.limit == 0 && e.filed <= e.frame
	if !stalled || mustFile || !protocol.SilentStalls && !e.bugs.silentStalls() {
		s.file()
		s.sendToAll(now, false)
	}
	switch {
	case !stalled:
		s.show()
		s.sendExtras(now)
	case e.limit == 0 && e.playing && !protocol.TickBound:
		s.waiting = true
	default:
		s.journal.stall(e.frame, e.awaited+1)
	}
	e.settle()
}

// file reads the local pad. The host keeps the empty seats' pads level with it.
func (s *Session) file() {
	e := &s.engine
	if !e.playing {
		return
	}
	e.file(e.frame + e.delay + 1)
	if s.roster.revision == 0 {
		return
	}
	for seat := range e.queues {
		if seat != e.seat && e.queues[seat].local {
			e.release(seat, e.filed)
		}
	}
}

func (s *Session) blocked() bool {
	if s.engine.frame >= s.clearUntil {
		s.clearUntil = s.lastFrame()
	}
	return s.engine.windowFull() || s.engine.frame >= s.clearUntil
}

// lastFrame is how far the game may run before a ledger would overflow.
func (s *Session) lastFrame() int {
	last := s.engine.plan.frames
	for _, l := range s.links {
		if s.waitsFor(l) {
			last = min(last, l.ledger.lastFrame())
		}
	}
	return last
}

// behind reports that the peer only watches, or has yet to reach the frame from
// which it plays again. Nobody waits for it meanwhile.
func (s *Session) behind() bool {
	e := &s.engine
	return !e.playing || e.frame < s.roster.seats[e.seat].back
}

// hostsLead is about how long ago the host showed the frame that is next here.
func (s *Session) hostsLead() time.Duration {
	host := s.links[0]
	return time.Duration(host.frame-s.engine.frame)*s.pacer.period + s.now().Sub(host.frameAt) + host.rtt.smoothed/2
}

// catchUp runs frames unseen, and leaves one that can be shown.
func (s *Session) catchUp() {
	e := &s.engine
	end := min(e.frame+int(min(s.hostsLead()/s.pacer.period, maxSkips)), e.known+e.limit-1, s.lastFrame()-1)
	if s.spectates(s.peer) {
		end = min(end, min(e.known, s.links[0].frame)-cushion)
	} else if e.playing {
		end = min(end, s.roster.seats[e.seat].back)
	}
	for e.frame < end {
		row := e.advance(false)
		s.journal.skip(e.frame-1, row)
		s.pacer.position += s.pacer.period
	}
}

func (s *Session) show() {
	e := &s.engine
	s.journal.record.Behind = 0
	if !e.playing {
		s.journal.record.Behind = max(s.hostsLead(), 0)
	}
	row := e.advance(true)
	s.journal.frame(e.frame-1, max(e.frame-e.known, 0), s.slowest.peer, row)
	s.pacer.position += s.pacer.period
}
