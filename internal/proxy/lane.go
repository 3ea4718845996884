package proxy

import (
	"slices"
	"sync"
	"time"

	"github.com/snesbench/snesbench/internal/alarm"
	"github.com/snesbench/snesbench/internal/store/linklog"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
)

// All links together hold at most so much.
const (
	maxHeldPackets = 100_000
	maxHeldBytes   = 128 << 20
)

// lane is one direction of a client's datagrams.
type lane struct {
	*proxy
	client, from int
	// start is zero on the link's clock: when the client's first packet came.
	start time.Time
	send  func([]byte) error
	alarm *alarm.Alarm

	mutex    sync.Mutex
	link     *impair.Link
	now      clock.Time
	sequence int64
	// held is in the order in which the link gives the packets back.
	held   []heldPacket
	closed bool
}

type heldPacket struct {
	due    clock.Time
	record linklog.Record
}

func (p *proxy) newLane(client, from int, link *impair.Link, start time.Time, send func([]byte) error) (*lane, error) {
	bell, err := alarm.New()
	if err != nil {
		return nil, err
	}
	l := &lane{proxy: p, client: client, from: from, start: start, send: send, alarm: bell, link: link}
	p.workers.Go(func() {
		for bell.Wait() {
			l.mutex.Lock()
			l.release()
			l.mutex.Unlock()
		}
	})
	return l, nil
}

func (l *lane) wall(t clock.Time) time.Time { return l.start.Add(time.Duration(t)) }

// take puts a packet on the link as of the instant at which it came, so that
// the time it waited to be read is a part of its delay.
func (l *lane) take(packet []byte, at time.Time) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.closed {
		return
	}
	l.now = max(l.now, clock.Time(at.Sub(l.start)))
	record := l.packetRecord(l.client, l.from, l.sequence, len(packet), l.wall(l.now))
	l.sequence++
	if l.heldPackets.Load() >= maxHeldPackets || l.heldBytes.Load() >= maxHeldBytes {
		record.Fate = linklog.Overload
		l.record(&record)
		return
	}
	next := l.link.NextArrival()
	fate := l.link.Send(l.now, packet)
	if record.Fate = fate.String(); fate.Drop != impair.NotDropped {
		l.record(&record)
		return
	}
	// A receiver cannot tell the copy from the original, so the first to arrive has the packet's delay.
	l.keep(min(fate.Arrival, fate.DuplicateArrival), record)
	if record.Fate = linklog.Copy; fate.DuplicateArrival != clock.Never {
		l.keep(max(fate.Arrival, fate.DuplicateArrival), record)
	}
	if l.link.NextArrival() < next {
		l.release()
	}
}

func (l *lane) keep(due clock.Time, record linklog.Record) {
	place := len(l.held)
	for place > 0 && l.held[place-1].due > due {
		place--
	}
	l.held = slices.Insert(l.held, place, heldPacket{due, record})
	l.hold(1, record.Bytes)
}

// release sends what is due, with the mutex held, and sets the alarm for the rest.
func (l *lane) release() {
	for !l.closed && l.link.NextArrival() != clock.Never {
		due, now := l.link.NextArrival(), time.Now()
		if now.Before(l.wall(due)) {
			l.alarm.Set(l.wall(due))
			return
		}
		packet, _ := l.link.Receive(due)
		err := l.send(packet)
		if len(l.held) == 0 || l.held[0].due != due {
			continue // the second of two corrupted copies, which no fate reports
		}
		record := &l.held[0].record
		if err != nil {
			l.warnOnce("cannot send a packet: %v", err)
			record.Fate = linklog.SendFailed
			l.record(record)
		} else {
			l.recordSent(record, l.wall(due), now)
		}
		l.hold(-1, -record.Bytes)
		l.held = l.held[1:]
	}
}

// busyUntil is when the last packet came, or when the last that is held will leave.
func (l *lane) busyUntil() time.Time {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.held) > 0 {
		return l.wall(l.held[len(l.held)-1].due)
	}
	return l.wall(l.now)
}

func (l *lane) close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.closed = true
	l.alarm.Close()
	for _, p := range l.held {
		if l.hold(-1, -p.record.Bytes); p.record.Fate != linklog.Copy {
			p.record.Fate = linklog.Unsent
			l.record(&p.record)
		}
	}
	l.held = nil
}
