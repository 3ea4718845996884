package proxy

import (
	"cmp"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/store/linklog"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
)

const (
	// segmentBytes fills a packet of 1,500, with TCP's timestamps.
	segmentBytes = 1448
	// moreHeaderBytes is what TCP's header has over the UDP one that a link counts.
	moreHeaderBytes = 24
	// maxWindow is in segments. It is the queue of a link that has a rate.
	maxWindow = 1000

	// The bounds of the retransmission time-out are Linux's.
	minTimeoutMargin = 200 * time.Millisecond
	maxTimeout       = 2 * time.Minute
)

// segment is a piece of a stream. One without data is its end.
type segment struct {
	data   []byte
	record linklog.Record
	// sent is when it last went out, or Never. Arrival is Never until a copy gets through.
	sent, arrival clock.Time
	// retry is when the sender will learn that it must go out, or Never if only the time-out will tell.
	retry clock.Time
}

// sender decides when a TCP sender's segments arrive, in the link's own time.
// It repairs a loss as Linux does: about a round trip later if a later segment
// gets through (RFC 8985), and else after a time-out that doubles (RFC 6298).
// Its acknowledgements are never lost, and it has no congestion control.
type sender struct {
	link *impair.Link
	// back is how long an acknowledgement takes.
	back time.Duration
	now  clock.Time

	// queue has every segment not yet passed on, and missing those of them that have no arrival.
	queue, missing []*segment
	roundTrip      time.Duration
	variation      time.Duration
	// timeouts counts those since a segment last got through. After one, only the
	// oldest segment may go out until resume.
	timeouts int
	resume   clock.Time
	// progress is when the sender last heard that its oldest missing segment had arrived.
	progress clock.Time
}

// wire stands in for a segment's bytes, of which a link needs only the number.
var wire [segmentBytes + moreHeaderBytes]byte

// add sends a new segment.
func (s *sender) add(now clock.Time, data []byte, record linklog.Record) {
	s.advance(now)
	next := &segment{data: data, record: record, sent: clock.Never, arrival: clock.Never, retry: s.resume}
	s.queue, s.missing = append(s.queue, next), append(s.missing, next)
	if s.now >= s.resume {
		s.transmit(next)
	}
}

// advance makes the retransmissions that are due by now.
func (s *sender) advance(now clock.Time) {
	for at, due := s.nextRetry(); at <= now; at, due = s.nextRetry() {
		if s.now = max(s.now, at); due == nil {
			s.timeouts, s.resume, due = s.timeouts+1, clock.Never, s.missing[0]
			for _, waiting := range s.missing {
				waiting.retry = clock.Never
			}
		}
		s.transmit(due)
	}
	s.now = max(s.now, now)
}

// nextRetry gives no segment if what comes next is the time-out.
func (s *sender) nextRetry() (at clock.Time, due *segment) {
	if len(s.missing) == 0 {
		return clock.Never, nil
	}
	due = slices.MinFunc(s.missing, func(a, b *segment) int { return cmp.Compare(a.retry, b.retry) })
	if oldest := s.missing[0]; oldest.sent != clock.Never {
		if expiry := max(oldest.sent, s.progress).Add(s.timeout()); expiry < due.retry {
			return expiry, nil
		}
	}
	return due.retry, due
}

func (s *sender) timeout() time.Duration {
	const maxDoublings = 10
	return min((s.roundTrip+max(4*s.variation, minTimeoutMargin))<<min(s.timeouts, maxDoublings), maxTimeout)
}

func (s *sender) transmit(seg *segment) {
	for s.link.NextArrival() <= s.now {
		s.link.Receive(s.now)
	}
	fate := s.link.Send(s.now, wire[:len(seg.data)+moreHeaderBytes])
	if seg.sent == clock.Never {
		seg.record.Fate = fate.String()
	} else {
		seg.record.Retransmissions++
	}
	seg.sent, seg.retry, seg.arrival = s.now, clock.Never, fate.DuplicateArrival
	if !fate.Corrupted { // else the receiver's checksum drops it
		seg.arrival = min(seg.arrival, fate.Arrival)
	}
	if seg.arrival != clock.Never {
		s.acknowledge(seg, seg.arrival.Add(s.back))
	}
}

// acknowledge works out what the sender will do once it hears of a segment.
func (s *sender) acknowledge(seg *segment, heard clock.Time) {
	sample := heard.Sub(seg.sent)
	s.variation += ((s.roundTrip - sample).Abs() - s.variation) / 4
	s.roundTrip += (sample - s.roundTrip) / 8
	place := slices.Index(s.missing, seg)
	if s.missing = slices.Delete(s.missing, place, place+1); place == 0 {
		s.progress = heard
	}
	if s.timeouts > 0 {
		s.timeouts, s.resume = 0, heard
	}
	for _, other := range s.missing {
		if other.sent == clock.Never {
			other.retry = min(other.retry, heard)
		} else { // a quarter of a round trip allows for mere reordering
			other.retry = min(other.retry, max(heard, other.sent.Add(s.roundTrip+s.roundTrip/4)))
		}
	}
}

// nextEvent is when a segment is next passed on or sent again, or Never.
func (s *sender) nextEvent() clock.Time {
	at, _ := s.nextRetry()
	if len(s.queue) > 0 {
		at = min(at, s.queue[0].arrival)
	}
	return at
}

// arrived takes the segments that the receiver can read by now: none that is behind a missing one.
func (s *sender) arrived(now clock.Time) []*segment {
	s.advance(now)
	count := 0
	for count < len(s.queue) && s.queue[count].arrival <= now {
		count++
	}
	ready := s.queue[:count:count]
	s.queue = s.queue[count:]
	return ready
}
