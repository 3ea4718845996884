package rollback

import "math/bits"

// Mismatch is a checksum on which the peers disagree.
type Mismatch struct {
	// Frame is the frame before which the states differ. They came apart after
	// Agreed, the latest such frame at which they were found equal, or 0.
	Frame, Agreed int
	Local, Remote uint64
}

// ledger pairs the two peers' checksums, whichever comes first, and tracks
// which of the local ones the other side still lacks. They go by index.
type ledger struct {
	plan    *slotPlan
	journal *journal
	loose   bool
	bugs    plantedBugs

	entries  []ledgerEntry // a ring, of a power of two
	taken    int           // local checksums
	received int           // remote checksums, without a gap
	acked    int           // local checksums that the other side has, without a gap
	cursor   int           // where the next packet starts, when one cannot hold them all
	final    uint64
	gotFinal bool // the other side's final checksum has arrived
	agreed   int
	mismatch *Mismatch
}

type ledgerEntry struct {
	index               int
	local, remote       uint64
	hasLocal, hasRemote bool
}

func newLedger(plan *slotPlan, journal *journal, loose bool, bugs plantedBugs) ledger {
	size := 1 << bits.Len(uint(min(history/plan.checksumEvery+8, 2*min(plan.checksums, history))))
	return ledger{plan: plan, journal: journal, loose: loose, bugs: bugs, entries: make([]ledgerEntry, size)}
}

func (l *ledger) at(index int) *ledgerEntry { return &l.entries[index&(len(l.entries)-1)] }

// claim returns the entry for index, emptying it of an older one.
func (l *ledger) claim(index int) *ledgerEntry {
	entry := l.at(index)
	if entry.index != index {
		*entry = ledgerEntry{index: index}
	}
	return entry
}

// oldest is the first index that must stay in the ring.
func (l *ledger) oldest() int {
	if l.loose {
		return max(l.taken-len(l.entries)/2, 0)
	}
	return min(l.acked, l.received)
}

// lastFrame is how far the game may run before the ring would overflow.
func (l *ledger) lastFrame() int {
	return l.plan.checksumFrame(min(l.oldest()+len(l.entries), l.plan.checksums) - 1)
}

func (l *ledger) addLocal(sum uint64) {
	entry := l.claim(l.taken)
	entry.local, entry.hasLocal = sum, true
	l.journal.checksum(l.plan.checksumFrame(l.taken), sum)
	l.taken++
	if l.allTaken() {
		l.final = sum
	}
	l.compare(entry)
}

func (l *ledger) addRemote(index int, sum uint64) {
	if index < l.oldest() || index >= min(l.oldest()+len(l.entries), l.plan.checksums) {
		return
	}
	entry := l.claim(index)
	if entry.hasRemote {
		return
	}
	entry.remote, entry.hasRemote = sum, true
	l.gotFinal = l.gotFinal || index == l.plan.checksums-1
	for l.at(l.received).index == l.received && l.at(l.received).hasRemote {
		l.received++
	}
	l.compare(entry)
	if l.bugs.dropEarlyChecksums() && !entry.hasLocal {
		entry.hasRemote = false
	}
}

func (l *ledger) compare(entry *ledgerEntry) {
	if !entry.hasLocal || !entry.hasRemote || l.mismatch != nil {
		return
	}
	frame := l.plan.checksumFrame(entry.index)
	l.journal.compare(frame, entry.local, entry.remote)
	if entry.local == entry.remote {
		l.agreed = max(l.agreed, frame)
		return
	}
	l.mismatch = &Mismatch{Frame: frame, Local: entry.local, Remote: entry.remote}
	if l.agreed < frame {
		l.mismatch.Agreed = l.agreed
	}
}

func (l *ledger) allTaken() bool { return l.taken == l.plan.checksums }

// complete reports that nothing more is wanted from the other side.
func (l *ledger) complete() bool {
	return l.allTaken() && l.gotFinal && (l.loose || l.received == l.plan.checksums)
}

// unacknowledged is the range of checksums for the next packet. A backlog too
// long for one is sent in turns, so that a long round trip cannot make it grow.
func (l *ledger) unacknowledged() (first, end int) {
	if l.cursor < l.acked || l.cursor >= l.taken || l.taken-l.acked <= maxChecksums {
		l.cursor = l.acked
	}
	return l.unsent()
}

// unsent is the range of checksums after those that it returned last time.
func (l *ledger) unsent() (first, end int) {
	first = l.cursor
	l.cursor = min(first+maxChecksums, l.taken)
	return first, l.cursor
}
