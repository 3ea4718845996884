package rollback

import "time"

const (
	// staggerTurn is the number of frames for which one player has the benefit.
	// Each change of turn costs the match one frame's time.
	staggerTurn = 900
	// The gain is a mean over about staggerMemory packets, in parts of gainUnit of
	// a frame. The ticks are staggered from one bound until it falls below the other.
	staggerMemory = 128
	gainUnit      = 1 << 16
	staggerOn     = gainUnit / 4
	staggerOff    = gainUnit / 8
)

// stagger decides whether a peer should run half a frame behind the other.
//
// Guesses come in whole frames. Where inputs are just too late for a tick, peers
// that tick together each guess a frame for want of a few milliseconds. Half a
// frame apart, the later one is spared that guess, and the earlier one guesses no
// more than before. As with balance, the other peer needs no part in it.
type stagger struct {
	gain       int
	worthwhile bool
	behind     bool
}

// weighStagger takes a packet's transit, which stands for those of both directions.
func (s *Session) weighStagger(l *link, transit stamp) {
	e, period := &s.engine, s.pacer.period
	if !l.sync.heard || !l.sync.warm() || e.limit == 0 {
		return
	}
	delays := 2 * e.delay
	if l.balance.remoteKnown {
		delays = e.delay + l.balance.remote
	}
	late := (l.sync.oneWay() + transit - l.sync.transit()).duration() - period*time.Duration(delays)/2
	depth := func(late time.Duration) int { return int(max(late+period-1, 0) / period) }
	g, saved := &l.stagger, 2*depth(late)-depth(late+period/2)-depth(late-period/2)
	if depth(late+period/2) >= e.limit { // the earlier peer would have less in hand against a stall
		saved = -1
	}
	g.gain += (saved*gainUnit - g.gain) / staggerMemory
	g.worthwhile = g.gain > staggerOn || g.worthwhile && g.gain > staggerOff
	g.behind = g.worthwhile && e.frame/staggerTurn%2 == e.seat
}

// gently spreads a lead over ticks that are a tenth longer, or more if it is over a frame.
func gently(lead, period time.Duration) time.Duration {
	const divisor = 10
	return min(lead, max(lead, period)/divisor)
}
