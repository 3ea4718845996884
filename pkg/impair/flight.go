package impair

import "github.com/snesbench/snesbench/pkg/clock"

// flight holds the packets under way, in order of arrival, and reuses their
// buffers. Packets are sent nearly in that order, so a sorted queue beats a heap.
type flight struct {
	queue []parcel
	head  int // the parcels before it have been taken
	spare [][]byte
	lent  []byte // what take last returned
}

type parcel struct {
	arrival clock.Time
	bytes   []byte
}

// minBuffer fits a typical packet, so that buffers are seldom grown.
const minBuffer = 128

// add copies a packet in and returns the copy.
func (f *flight) add(arrival clock.Time, packet []byte) []byte {
	var buffer []byte
	if last := len(f.spare) - 1; last >= 0 {
		buffer, f.spare = f.spare[last], f.spare[:last]
	} else {
		buffer = make([]byte, 0, max(minBuffer, len(packet)))
	}
	buffer = append(buffer[:0], packet...)

	if f.head > len(f.queue)/2 {
		f.queue, f.head = f.queue[:copy(f.queue, f.queue[f.head:])], 0
	}
	f.queue = append(f.queue, parcel{})
	at := len(f.queue) - 1
	for ; at > f.head && f.queue[at-1].arrival > arrival; at-- {
		f.queue[at] = f.queue[at-1]
	}
	f.queue[at] = parcel{arrival, buffer}
	return buffer
}

func (f *flight) next() clock.Time {
	if f.head == len(f.queue) {
		return clock.Never
	}
	return f.queue[f.head].arrival
}

func (f *flight) take() []byte {
	if f.lent != nil {
		f.spare = append(f.spare, f.lent)
	}
	f.lent = f.queue[f.head].bytes
	f.head++
	return f.lent
}

// holdsAtLeast reports whether n packets have yet to arrive. Those that have
// arrived do not count, whether or not the receiver has read them.
func (f *flight) holdsAtLeast(n int, now clock.Time) bool {
	at := len(f.queue) - n
	return at >= f.head && f.queue[at].arrival > now
}
