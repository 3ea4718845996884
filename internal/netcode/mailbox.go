package netcode

import (
	"bytes"
	"slices"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// letter is a packet, with what the engine would have written into its header.
// The lab keeps that beside the link, so it adds nothing to a netcode's bytes.
type letter struct {
	data     []byte
	sequence int64
	sent     clock.Time
	// timed letters give a round trip: their own transit, and echo, which is that
	// of the last one that came the other way.
	timed     bool
	echo      time.Duration
	delivered bool
}

type delivery struct {
	at     clock.Time
	letter *letter
}

// mailbox counts and times what comes to one peer, by the engine's rules.
type mailbox struct {
	expected []delivery
	next     int64 // one more than the highest sequence number that has come

	heard   bool
	transit time.Duration // of the last letter
	// rtt is smoothed as in RFC 6298.
	rtt      time.Duration
	measured bool
}

// expect notes the copies of a letter that will arrive intact.
func (m *mailbox) expect(l *letter, fate impair.Fate) {
	if fate.Drop == impair.NotDropped && !fate.Corrupted {
		m.expected = append(m.expected, delivery{fate.Arrival, l})
	}
	if fate.DuplicateArrival != clock.Never {
		m.expected = append(m.expected, delivery{fate.DuplicateArrival, l})
	}
}

// take counts a packet, and reports whether it is intact.
func (m *mailbox) take(now clock.Time, packet []byte, totals *telemetry.Totals) bool {
	i := slices.IndexFunc(m.expected, func(d delivery) bool { return d.at <= now && bytes.Equal(d.letter.data, packet) })
	if i < 0 {
		totals.PacketsRejected++
		return false
	}
	l := m.expected[i].letter
	if m.expected = slices.Delete(m.expected, i, i+1); l.delivered {
		totals.PacketsDuplicate++
		return true
	}
	l.delivered, m.next = true, max(m.next, l.sequence+1)
	totals.PacketsReceived++
	totals.PacketsLost = m.next - totals.PacketsReceived
	m.heard, m.transit = true, micros(now)-micros(l.sent)
	const smoothing = 8
	switch sample := m.transit + l.echo; {
	case !l.timed:
	case m.measured:
		m.rtt += (sample - m.rtt) / smoothing
	default:
		m.rtt, m.measured = sample, true
	}
	return true
}

func micros(t clock.Time) time.Duration { return time.Duration(t).Truncate(time.Microsecond) }
