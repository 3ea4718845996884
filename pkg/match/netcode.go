package match

import (
	"errors"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// netcode is what a match drives of a [rollback.Session].
type netcode interface {
	Receive(now clock.Time, packet []byte) (authentic bool)
	Tick(now clock.Time, sums []uint64) (*rollback.SessionStep, error)
	Charge(d time.Duration)
	NextWake() clock.Time
	Ended() bool
	Status() rollback.Status
	Saved() []rollback.Saved
	Present(peer int) bool
	ReportTotals(now clock.Time) error
}

// Netcode plays one peer in the place of a [rollback.Session]. It has that type's
// methods Receive, Tick, Charge, NextWake, Ended, Status, Saved, Present and
// ReportTotals, and writes the same records.
type Netcode interface {
	netcode
	// Sent is told what the link did with each packet of the last step, in order.
	Sent(fate impair.Fate)
}

// Seat is what a [Netcode] is started with.
type Seat struct {
	rollback.SessionOptions
	// Price is the virtual time that operations take on the peer's computer.
	Price func(ops []rollback.Op) time.Duration
}

func (m *match) startOutside() error {
	if c := m.config; !c.Shape().IsZero() || c.Protocol.TickBound {
		return errors.New("another netcode can play only a plain match of two players")
	}
	seats := make([]Seat, len(m.sides))
	for i, s := range m.sides {
		s.options.Start, s.wake = s.host.start, s.host.start
		seats[i] = Seat{s.options, s.host.price}
	}
	netcodes, err := m.options.Netcodes(m.config.Settings, seats)
	if err != nil {
		return err
	}
	if len(netcodes) != len(seats) {
		return errors.New("the match needs a netcode for each seat")
	}
	for i, s := range m.sides {
		s.session, s.outside = netcodes[i], netcodes[i]
	}
	return nil
}
