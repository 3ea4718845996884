package rollback

// sequenceWindow is how far behind the newest packet another may arrive and
// still be told from a replay: about a minute of play.
const sequenceWindow = 4096

// sequences remembers which of the other side's packets have been seen.
type sequences struct {
	next int64 // one more than the highest
	seen [sequenceWindow / 64]uint64
}

// gaps is how the number of packets missing changes with a fresh one. Call it before admit.
func (s *sequences) gaps(sequence uint32) int64 { return max(int64(sequence)-s.next, -1) }

// admit reports whether the packet is new, and whether it is the newest.
func (s *sequences) admit(sequence uint32) (fresh, newest bool) {
	n := int64(sequence)
	if n < s.next-sequenceWindow {
		return false, false
	}
	newest = n >= s.next
	for s.next = max(s.next, n-sequenceWindow); s.next <= n; s.next++ {
		word, bit := s.place(uint32(s.next))
		*word &^= bit
	}
	word, bit := s.place(sequence)
	fresh = *word&bit == 0
	*word |= bit
	return fresh, newest
}

func (s *sequences) place(sequence uint32) (word *uint64, bit uint64) {
	return &s.seen[sequence%sequenceWindow/64], 1 << (sequence % 64)
}
