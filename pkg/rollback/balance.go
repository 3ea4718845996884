package rollback

import "time"

// balance allows for unequal input delays. A peer with a longer delay sends each
// input earlier, which spares only the other peer from guessing. So it runs behind
// by half of the difference, and both guess as far as under an even split.
//
// It does that by giving its origin as so much earlier than it is. The other peer
// needs no part in this, and two peers can never both wait for each other, even
// while they disagree about the delays.
type balance struct {
	remote      int // the other peer's delay
	remoteKnown bool
	// announce is false only while both delays are still the same as at the opening, and equal.
	announce bool

	// surplus is by how many frames the local delay counts as longer. It becomes
	// pending once the frames below settled are confirmed.
	surplus, pending, settled int
}

// synchronises reports whether ticks follow the other peer's. A tick-bound packet
// has no room for a delay.
func (s *Session) synchronises() bool {
	return !s.settings.Protocol.NoTimeSync && !s.settings.Protocol.TickBound && !s.engine.bugs.ignoreDelays()
}

// lengthOfDelay is the local delay as an opening would show it.
func (e *engine) lengthOfDelay() int { return min(e.delay, e.plan.frames) }

// openBalance takes the other peer's first delay, and starts this one in its place.
func (s *Session) openBalance(l *link, remote int) {
	if !s.synchronises() || s.ticks > 0 || l.balance.remoteKnown {
		return
	}
	local := s.engine.lengthOfDelay()
	surplus := max(local-remote, 0)
	l.balance = balance{remote: remote, remoteKnown: true, announce: local != remote, surplus: surplus, pending: surplus}
	if l.peer == Host || s.settings.Players == 2 {
		s.pacer.due = s.pacer.due.Add(s.lag(l))
	}
}

// rebalance follows a change of either delay, but only after the other peer has
// had time to make the same change and to say so.
func (s *Session) rebalance(l *link) {
	b, e := &l.balance, &s.engine
	if !b.remoteKnown {
		return
	}
	if surplus := max(e.lengthOfDelay()-b.remote, 0); surplus != b.pending {
		b.pending, b.settled = surplus, e.frame+e.limit+max(e.delay, b.remote)+2
	}
	if e.confirmed >= b.settled {
		b.surplus = b.pending
	}
}

// lag is how far behind the other peer this one should run.
func (s *Session) lag(l *link) time.Duration {
	halves := l.balance.surplus
	if l.stagger.behind {
		halves++
	}
	return s.pacer.period * time.Duration(halves) / 2
}
