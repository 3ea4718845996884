package rollback

const (
	habitBits = 12
	// A habit is trusted once it has been right this many times more than
	// repeating the input would have been, and forgets beyond maxTrust.
	minTrust = 2
	maxTrust = 6
	// Holds longer than this are all one situation.
	longestHold = 127
)

// learner is a predictor that picks up a player's habits: taps of a steady
// length, turbo fire, rehearsed motions. For each situation it keeps a majority
// vote on what came next, and repeats the last input until a vote is clear.
// A situation that includes the previous input is asked before one that does not.
type learner struct {
	now          situation
	exact, broad [1 << habitBits]habit

	// The last look ahead, which the engine usually extends by one frame.
	future situation
	ahead  int
}

// situation is the input that is held, for how long, and what came before it.
type situation struct {
	previous, current uint16
	held              uint8
}

type habit struct {
	in    situation
	next  uint16
	trust uint8
}

func (s situation) after(input uint16) situation {
	if input != s.current {
		return situation{previous: s.current, current: input}
	}
	s.held = min(s.held+1, longestHold)
	return s
}

func (s situation) broadly() situation { return situation{current: s.current, held: s.held} }

func (s situation) hash() uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return (uint64(s.previous)<<24 | uint64(s.current)<<8 | uint64(s.held)) * goldenRatio >> (64 - habitBits)
}

func (h *habit) vote(in situation, next uint16) {
	switch {
	case h.in == in && h.next == next:
		h.trust = min(h.trust+1, maxTrust)
	case h.trust == 0:
		*h = habit{in: in, next: next, trust: 1}
	default:
		h.trust--
	}
}

func (l *learner) Observe(input uint16) {
	broad := l.now.broadly()
	l.exact[l.now.hash()].vote(l.now, input)
	l.broad[broad.hash()].vote(broad, input)
	l.now = l.now.after(input)
	l.future, l.ahead = l.now, 0
}

func (l *learner) Predict(ahead int) uint16 {
	if ahead < l.ahead {
		l.future, l.ahead = l.now, 0
	}
	for ; l.ahead < ahead; l.ahead++ {
		l.future = l.future.after(l.next(l.future))
	}
	return l.future.current
}

func (l *learner) next(s situation) uint16 {
	if h := l.exact[s.hash()]; h.in == s && h.trust >= minTrust {
		return h.next
	}
	s = s.broadly()
	if h := l.broad[s.hash()]; h.in == s && h.trust >= minTrust {
		return h.next
	}
	return s.current
}
