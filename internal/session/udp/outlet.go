package udp

import (
	"net/netip"
	"sync"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
)

// maxFlush bounds the wait, after a match, for packets that a profile still holds.
const maxFlush = 2 * time.Second

// outlet puts a profile's link before the socket. A timer releases what the link
// delays, so a packet leaves on time even while the game runs.
type outlet struct {
	start  time.Time
	socket *socket
	sent   int64

	mutex  sync.Mutex
	to     netip.AddrPort
	link   *impair.Link
	timer  *time.Timer
	last   clock.Time // when the link will be empty
	closed bool
}

func (o *outlet) now() clock.Time { return clock.Time(max(time.Since(o.start), 0)) }

func (o *outlet) send(packet []byte, to netip.AddrPort) (sent clock.Time, _ impair.Fate) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	sent, o.to, o.sent = o.now(), to, o.sent+1
	fate := o.link.Send(sent, packet)
	if fate.Drop == impair.NotDropped {
		o.last = max(o.last, fate.Arrival)
	}
	o.release()
	return sent, fate
}

// release sends what is due, with the mutex held.
func (o *outlet) release() {
	now := o.now()
	for packet, due := o.link.Receive(now); due; packet, due = o.link.Receive(now) {
		if o.to.IsValid() {
			o.socket.send(packet, o.to)
		}
	}
	switch next := o.link.NextArrival(); {
	case next == clock.Never:
	case o.timer == nil:
		o.timer = time.AfterFunc(next.Sub(now), o.wake)
	default:
		o.timer.Reset(next.Sub(now))
	}
}

func (o *outlet) wake() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !o.closed {
		o.release()
	}
}

// flush lets the last packets, which say goodbye, go their way.
func flush(outlets []*outlet) {
	deadline := time.Now().Add(maxFlush)
	for _, o := range outlets {
		if o != nil {
			time.Sleep(min(o.last.Sub(o.now()), time.Until(deadline)))
			o.close()
		}
	}
}

func (o *outlet) close() {
	o.wake()
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.closed = true
	if o.timer != nil {
		o.timer.Stop()
	}
}
