package rollback

import "math/bits"

// Mismatch is a checksum on which the peers disagree.
type Mismatch struct {
	// Frame is the frame before which the states differ. They came apart after
	// Agreed, the latest such frame at which they were found equal, or 0.
	Frame, Agreed int
	Local, Remote uint64
	// With is the other peer, in a session whose Shape is not zero.
	With int
}

// tally holds a peer's own checksums, by index.
type tally struct {
	sums  []uint64 // a ring, as long as each ledger's
	taken int
	final uint64
}

func (t *tally) at(index int) *uint64 { return &t.sums[index&(len(t.sums)-1)] }

func ledgerSize(plan *slotPlan) int {
	return 1 << bits.Len(uint(min(history/plan.checksumEvery+8, 2*min(plan.checksums, history))))
}

// ledger pairs the checksums of the host and one other peer, whichever comes
// first, and tracks which of the local ones the other side still lacks.
type ledger struct {
	plan  *slotPlan
	local *tally
	loose bool

	entries  []ledgerEntry // a ring, of a power of two
	received int           // remote checksums, without a gap
	acked    int           // local checksums that the other side has, without a gap
	cursor   int           // where the next packet starts, when one cannot hold them all
	gotFinal bool          // the other side's final checksum has arrived
	agreed   int
}

type ledgerEntry struct {
	index     int
	remote    uint64
	hasRemote bool
}

// openLedger starts a link's ledger at a frame. A spectator checks itself against
// the host, which takes no notice of what it finds.
func (s *Session) openLedger(l *link, frame int) {
	plan := &s.engine.plan
	first := plan.checksumAfter(frame)
	l.ledger = &ledger{
		plan: plan, local: &s.tally, loose: s.settings.Protocol.LooseChecksums,
		entries: make([]ledgerEntry, len(s.tally.sums)), received: first, acked: first, agreed: frame,
	}
	if s.spectates(l.peer) {
		l.ledger.received, l.ledger.gotFinal = plan.checksums, true
	} else if s.spectates(s.peer) {
		l.ledger.acked = plan.checksums
	}
}

func (l *ledger) at(index int) *ledgerEntry { return &l.entries[index&(len(l.entries)-1)] }

// oldest is the first index that must stay in the ring.
func (l *ledger) oldest() int {
	if l.loose {
		return max(l.local.taken-len(l.entries)/2, 0)
	}
	return min(l.acked, l.received)
}

// lastFrame is how far the game may run before the ring would overflow.
func (l *ledger) lastFrame() int {
	return l.plan.checksumFrame(min(l.oldest()+len(l.entries), l.plan.checksums) - 1)
}

func (s *Session) addLocalChecksum(sum uint64) {
	index := s.tally.taken
	*s.tally.at(index) = sum
	s.journal.checksum(s.engine.plan.checksumFrame(index), sum)
	s.tally.taken++
	if s.allTaken() {
		s.tally.final = sum
	}
	for _, l := range s.links {
		if l.ledger != nil {
			s.compare(l, index)
		}
	}
}

func (s *Session) addRemoteChecksum(from *link, index int, sum uint64) {
	l := from.ledger
	if index < l.oldest() || index >= min(l.oldest()+len(l.entries), l.plan.checksums) {
		return
	}
	entry := l.at(index)
	if entry.index == index && entry.hasRemote {
		return
	}
	*entry = ledgerEntry{index: index, remote: sum, hasRemote: true}
	l.gotFinal = l.gotFinal || index == l.plan.checksums-1
	for l.at(l.received).index == l.received && l.at(l.received).hasRemote {
		l.received++
	}
	s.compare(from, index)
	if s.engine.bugs.dropEarlyChecksums() && index >= s.tally.taken {
		entry.hasRemote = false
	}
}

func (s *Session) compare(with *link, index int) {
	l := with.ledger
	entry := l.at(index)
	if index >= s.tally.taken || entry.index != index || !entry.hasRemote || s.halted() {
		return
	}
	frame, local := l.plan.checksumFrame(index), *s.tally.at(index)
	s.journal.compare(frame, with.peer, local, entry.remote)
	if local == entry.remote {
		l.agreed = max(l.agreed, frame)
		return
	}
	mismatch := Mismatch{Frame: frame, Local: local, Remote: entry.remote}
	if l.agreed < frame {
		mismatch.Agreed = l.agreed
	}
	s.noteMismatch(with, mismatch)
	if s.settings.Resync && s.peer != Host && index >= s.soundFrom && s.download == nil {
		s.askForState(false)
	}
}

// noteMismatch keeps the first mismatch.
func (s *Session) noteMismatch(with *link, mismatch Mismatch) {
	if s.mismatch != nil {
		return
	}
	s.mismatch = new(mismatch)
	if s.journal.wide {
		s.mismatch.With = with.peer
	}
	if s.peer == Host && s.settings.Resync {
		s.roster.desyncAt = mismatch.Frame
		s.roster.revision++
	}
}

// halted reports a desync that ends the match.
func (s *Session) halted() bool { return s.mismatch != nil && !s.settings.Resync }

func (s *Session) allTaken() bool { return s.tally.taken == s.engine.plan.checksums }

// overrun reports that checksums which the other side lacks have left the ring.
func (l *ledger) overrun() bool { return l.local.taken > l.oldest()+len(l.entries) }

// complete reports that no more checksums are wanted from the other side.
func (l *ledger) complete() bool {
	return l.gotFinal && (l.loose || l.received == l.plan.checksums)
}

// unacknowledged is the range of checksums for the next packet. A backlog too
// long for one is sent in turns, so that a long round trip cannot make it grow.
func (l *ledger) unacknowledged() (first, end int) {
	if l.cursor < l.acked || l.cursor >= l.local.taken || l.local.taken-l.acked <= maxChecksums {
		l.cursor = l.acked
	}
	return l.unsent()
}

// unsent is the range of checksums after those that it returned last time.
func (l *ledger) unsent() (first, end int) {
	first = l.cursor
	l.cursor = min(first+maxChecksums, l.local.taken)
	return first, l.cursor
}
