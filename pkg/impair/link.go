package impair

import (
	"fmt"
	"time"

	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/pkg/clock"
)

// Options are what a link needs besides its profile.
type Options struct {
	// Seed fixes every draw. Give both directions the same one.
	Seed uint64
	// WholeMilliseconds runs the link on a clock of whole milliseconds.
	WholeMilliseconds bool
}

// Drop is why a packet will never arrive.
type Drop uint8

// The causes of a drop.
const (
	NotDropped Drop = iota
	Lost            // by the loss model, a phase or the trace
	QueueFull
)

// String returns "none", "lost" or "queue_full".
func (d Drop) String() string {
	switch d {
	case Lost:
		return "lost"
	case QueueFull:
		return "queue_full"
	}
	return "none"
}

// Fate is what becomes of a packet. It is settled when the packet is sent.
type Fate struct {
	Drop Drop
	// Arrival is clock.Never for a dropped packet.
	Arrival clock.Time
	// DuplicateArrival is when an intact second copy arrives, or clock.Never. Under
	// Linux's rules both copies may be corrupted, and then the second goes unreported.
	DuplicateArrival clock.Time
	// Corrupted says that the packet arrives with one bit flipped.
	Corrupted bool
	// Reordered says that the reorder fault picked it. Jitter can swap packets too.
	Reordered bool
}

// String is the fate in a word, such as "delivered", "lost" or "reordered".
func (f Fate) String() string {
	switch {
	case f.Drop != NotDropped:
		return f.Drop.String()
	case f.Corrupted:
		return "corrupted"
	case f.DuplicateArrival != clock.Never:
		return "duplicated"
	case f.Reordered:
		return "reordered"
	}
	return "delivered"
}

// Stats counts the fates of a link's packets.
type Stats struct {
	Sent, Lost, QueueFull, Corrupted, Duplicated, Reordered int64
}

// Link is one direction of a profile. It is not safe for concurrent use.
type Link struct {
	usual    Conditions
	phases   []Phase
	changed  Conditions // usual, under the phases now in force
	chain    lossChain  // of the conditions now in force
	trace    tracePlayer
	wholeMS  bool
	linux    bool
	swell    swell
	capacity bottleneck
	// traceStart is the trace's time when the link's is zero.
	traceStart time.Duration

	jitter, copyJitter, loss, burst, reorder, duplicate, corrupt dice
	corruptBit                                                   random.Stream

	bad          bool       // the state of the loss chain
	sinceReorder int64      // packets passed over since the last pick
	lastWord     uint64     // the last draw of jitter under Linux's rules
	lastInLine   clock.Time // the latest arrival of those that keep their place
	flight       flight
	stats        Stats
}

// NewLink returns the direction that carries what peer from, 1 or 2, sends.
func NewLink(p Profile, from int, options Options) (*Link, error) {
	if err := within("the sending peer", from, 1, 2); err != nil {
		return nil, err
	}
	if err := p.Validate(); err != nil {
		return nil, err
	}
	path := [...]Path{p.From1, p.From2}[from-1]
	name := fmt.Sprintf("link/%d/", from)
	deliveries := p.Capacity.Of(from)
	link := &Link{
		linux:      p.LinuxRules,
		swell:      newSwell(&path.Conditions, options.Seed),
		capacity:   newBottleneck(deliveries, p.TraceOffset.Into(deliveries.Loop(), options.Seed)),
		usual:      path.Conditions,
		phases:     path.Phases,
		chain:      path.chain(),
		trace:      tracePlayer{trace: p.Trace, from: from, victims: random.New(options.Seed, "link/trace"), gapEnd: -1},
		traceStart: p.TraceOffset.Into(p.Trace.loop(), options.Seed),
		wholeMS:    options.WholeMilliseconds,
		jitter:     newDice(options.Seed, name+"jitter"),
		copyJitter: newDice(options.Seed, name+"duplicate-jitter"),
		loss:       newDice(options.Seed, name+"loss"),
		burst:      newDice(options.Seed, name+"burst"),
		reorder:    newDice(options.Seed, name+"reorder"),
		duplicate:  newDice(options.Seed, name+"duplicate"),
		corrupt:    newDice(options.Seed, name+"corrupt"),
		corruptBit: random.New(options.Seed, name+"corrupt-bit"),
	}
	if link.linux {
		link.jitterWord(0)
	}
	return link, nil
}

// Send puts a copy of packet on the link. Times must not go backwards. Once the
// link has been as full as it gets, sending and receiving do not allocate.
func (l *Link) Send(now clock.Time, packet []byte) (fate Fate) {
	c := &l.usual
	if l.changes() {
		c = l.conditionsAt(now)
		l.chain = c.chain()
	}
	var extra Duration
	var traceLost bool
	if l.trace.trace != nil {
		extra, traceLost = l.trace.at(now.Add(l.traceStart))
	}
	if l.usual.WaveHeight != 0 || l.usual.SpikeHeight != 0 {
		extra += l.swell.at(now, &l.usual)
	}
	if l.linux {
		fate = l.sendAsLinux(now, c, extra, traceLost, packet)
	} else {
		l.send(&fate, now, c, extra, traceLost, packet)
	}
	l.stats.Sent++
	switch fate.Drop {
	case Lost:
		l.stats.Lost++
	case QueueFull:
		l.stats.QueueFull++
	}
	return fate
}

// changes reports whether the conditions depend on the time. If they do not, a
// fault that is off stays off, and nothing can show that its dice were not rolled.
func (l *Link) changes() bool { return len(l.phases) > 0 }

// send draws every fault for every packet, so that each is independent of the others.
func (l *Link) send(fate *Fate, now clock.Time, c *Conditions, extra Duration, traceLost bool, packet []byte) {
	lost := l.loses(c) || traceLost
	delay := c.Delay + extra + c.jitter(l.jitter.roll(c.JitterCorrelation), l.wholeMS)
	reordered := (c.Reorder != 0 || l.changes()) && l.reorder.roll(c.ReorderCorrelation) < c.Reorder
	corrupted := (c.Corrupt != 0 || l.changes()) && l.corrupt.roll(c.CorruptCorrelation) < c.Corrupt
	var copyRoll Chance
	var duplicated bool
	if c.Duplicate != 0 || l.changes() {
		copyRoll, duplicated = l.copyJitter.roll(c.JitterCorrelation), l.duplicate.roll(c.DuplicateCorrelation) < c.Duplicate
	}
	switch {
	case lost:
		*fate = dropped(Lost)
		return
	case l.full(now, c):
		*fate = dropped(QueueFull)
		return
	}

	l.sinceReorder++
	fate.DuplicateArrival, fate.Reordered = clock.Never, reordered && l.sinceReorder >= c.ReorderGap
	fate.Arrival, fate.Corrupted = l.carry(now, c, delay, packet, fate.Reordered, corrupted)
	if duplicated && !l.full(now, c) {
		delay = c.Delay + extra + c.jitter(copyRoll, l.wholeMS)
		fate.DuplicateArrival, _ = l.carry(now, c, delay, packet, false, false)
		l.stats.Duplicated++
	}
}

func dropped(cause Drop) Fate {
	return Fate{Drop: cause, Arrival: clock.Never, DuplicateArrival: clock.Never}
}

// carry puts one copy of a packet in flight.
func (l *Link) carry(now clock.Time, c *Conditions, delay Duration, packet []byte, reordered, corrupt bool) (arrival clock.Time, corrupted bool) {
	if reordered {
		l.sinceReorder = 0
		l.stats.Reordered++
	}
	if l.capacity.deliveries != nil {
		now = l.capacity.departure(now, c.bytesOnWire(len(packet)))
	}
	arrival = l.schedule(now, c, delay, len(packet), reordered)
	if carried := l.flight.add(arrival, packet); corrupt && len(carried) > 0 {
		bit := l.corruptBit.Intn(8 * len(carried))
		carried[bit/8] ^= 1 << (bit % 8)
		l.stats.Corrupted++
		corrupted = true
	}
	return arrival, corrupted
}

// NextArrival is when Receive next has a packet, or clock.Never.
func (l *Link) NextArrival() clock.Time { return l.flight.next() }

// Receive takes the earliest packet that has arrived by now; ties go in the
// order of sending. The bytes are valid until the next Receive.
func (l *Link) Receive(now clock.Time) (packet []byte, ok bool) {
	if next := l.flight.next(); next > now || next == clock.Never {
		return nil, false
	}
	return l.flight.take(), true
}

// Stats returns the counts so far.
func (l *Link) Stats() Stats { return l.stats }

func (l *Link) conditionsAt(now clock.Time) *Conditions {
	c := &l.usual
	for i := range l.phases {
		if phase := &l.phases[i]; phase.covers(now) {
			l.changed = phase.over(*c)
			c = &l.changed
		}
	}
	return c
}

func (l *Link) loses(c *Conditions) bool {
	chain := &l.chain
	loss, change := chain.goodLoss, chain.enter
	if l.bad {
		loss, change = chain.badLoss, chain.leave
	}
	if (chain.enter != 0 || l.changes()) && l.burst.roll(0) < change {
		l.bad = !l.bad
	}
	return l.loss.roll(c.LossCorrelation) < loss
}

func (l *Link) full(now clock.Time, c *Conditions) bool {
	limit := int(c.Queue)
	if limit == 0 && (c.Rate != 0 || l.linux || l.capacity.deliveries != nil) {
		limit = defaultQueue
	}
	return limit != 0 && l.flight.holdsAtLeast(limit, now)
}

// schedule returns the arrival time of a packet that leaves now.
func (l *Link) schedule(now clock.Time, c *Conditions, delay Duration, size int, reordered bool) clock.Time {
	if reordered && c.ReorderDelay == 0 {
		return now
	}
	arrival := l.onClock(now).Add(max(0, delay.Std()))
	if c.KeepOrder || c.Rate != 0 {
		arrival = max(arrival, l.lastInLine).Add(c.transmission(size))
	}
	l.lastInLine = max(l.lastInLine, arrival)
	if reordered {
		arrival = arrival.Add(c.ReorderDelay.Std())
	}
	return max(now, l.onClock(arrival))
}

// onClock rounds an instant down to one that the link's clock can show.
func (l *Link) onClock(t clock.Time) clock.Time {
	if l.wholeMS {
		return t - t%clock.Time(time.Millisecond)
	}
	return t
}
