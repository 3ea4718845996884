package impair

import "github.com/snesbench/snesbench/pkg/clock"

// flight holds the packets under way, in order of arrival. Packets are sent nearly
// in that order, so a sorted ring beats a heap. Each place keeps a buffer.
type flight struct {
	ring []parcel // of a power of two
	// The parcels from head up to tail are under way. The one before them is lent out.
	head, tail uint
	due        clock.Time // the first one's arrival, if there is one
}

type parcel struct {
	arrival clock.Time
	bytes   []byte
}

const (
	// minBuffer fits a typical packet, so that buffers are seldom grown.
	minBuffer = 128
	minRing   = 8
)

func (f *flight) at(place uint) *parcel { return &f.ring[place&uint(len(f.ring)-1)] }

// add copies a packet in and returns the copy.
func (f *flight) add(arrival clock.Time, packet []byte) []byte {
	if int(f.tail-f.head)+1 >= len(f.ring) {
		f.grow(len(packet))
	}
	place, p := f.tail, f.at(f.tail)
	for f.tail++; place != f.head; place-- {
		before := f.at(place - 1)
		if before.arrival <= arrival {
			break
		}
		*p, *before, p = *before, *p, before
	}
	if p.arrival = arrival; place == f.head {
		f.due = arrival
	}
	p.bytes = p.bytes[:0]
	p.bytes = append(p.bytes, packet...)
	return p.bytes
}

// grow doubles a full ring, with new buffers for packets of about this size.
func (f *flight) grow(size int) {
	ring := make([]parcel, max(2*len(f.ring), minRing))
	for i := range f.ring {
		ring[i] = *f.at(f.head - 1 + uint(i))
	}
	for i := len(f.ring); i < len(ring); i++ {
		ring[i].bytes = make([]byte, 0, max(minBuffer, size))
	}
	f.ring, f.head, f.tail = ring, 1, 1+f.tail-f.head
}

func (f *flight) next() clock.Time {
	if f.head == f.tail {
		return clock.Never
	}
	return f.due
}

func (f *flight) take() []byte {
	f.head++
	f.due = f.at(f.head).arrival
	return f.at(f.head - 1).bytes
}

// holdsAtLeast reports whether n packets have yet to arrive. Those that have
// arrived do not count, whether or not the receiver has read them.
func (f *flight) holdsAtLeast(n int, now clock.Time) bool {
	return uint(n) <= f.tail-f.head && f.at(f.tail-uint(n)).arrival > now
}
