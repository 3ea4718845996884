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
func (p *Peer) synchronises() bool {
	return !p.settings.Protocol.NoTimeSync && !p.settings.Protocol.TickBound && !p.engine.bugs.ignoreDelays()
}

// lengthOfDelay is the local delay as an opening would show it.
func (e *engine) lengthOfDelay() int { return min(e.delay, e.plan.frames) }

// openBalance takes the other peer's first delay, and starts this one in its place.
func (p *Peer) openBalance(remote int) {
	if !p.synchronises() || p.ticks > 0 || p.balance.remoteKnown {
		return
	}
	local := p.engine.lengthOfDelay()
	surplus := max(local-remote, 0)
	p.balance = balance{remote: remote, remoteKnown: true, announce: local != remote, surplus: surplus, pending: surplus}
	p.pacer.due = p.pacer.due.Add(p.lag())
}

// rebalance follows a change of either delay, but only after the other peer has
// had time to make the same change and to say so.
func (p *Peer) rebalance() {
	b, e := &p.balance, &p.engine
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
func (p *Peer) lag() time.Duration { return p.pacer.period * time.Duration(p.balance.surplus) / 2 }
