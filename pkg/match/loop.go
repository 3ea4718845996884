package match

import (
	"context"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// progressInterval is the number of ticks of each peer between reports of progress.
const progressInterval = 16

// match is a discrete-event simulation with two kinds of event: an arrival at a
// peer, and a peer's waking, to tick or to come or go. Ties go in that order, and
// then by the peers' numbers.
type match struct {
	config      *SessionConfig
	options     SessionOptions
	sessionSink telemetry.Sink // nil if nobody listens
	script      *script
	sides       []*side
	now         clock.Time
	ticks       int
	record      telemetry.Record

	// ending says that some peer has ended or gone, so the match may be over.
	ending bool
	desync *Desync
}

func (m *match) play(ctx context.Context) error {
	waking := m.nextToWake()
	for !m.ending || !m.over() {
		var err error
		switch s, wake := m.nextToReceive(), waking.wake; {
		case s.arrival <= wake:
			m.now, wake = s.arrival, s.wake
			if err = m.deliver(s); err == nil && s.wake == wake {
				continue // as after most packets
			}
		case ctx.Err() != nil:
			return nil
		case wake == waking.changes[0]:
			m.now, m.ending = wake, true
			err = m.change(waking)
		default:
			m.now = wake
			err = m.tick(waking)
		}
		if err != nil {
			return err
		}
		waking = m.nextToWake()
	}
	return nil
}

func (m *match) nextToWake() *side {
	first := m.sides[0]
	for i := 1; i < len(m.sides); i++ {
		if s := m.sides[i]; s.wake < first.wake {
			first = s
		}
	}
	return first
}

func (m *match) nextToReceive() *side {
	first := m.sides[0]
	for i := 1; i < len(m.sides); i++ {
		if s := m.sides[i]; s.arrival < first.arrival {
			first = s
		}
	}
	return first
}

func (m *match) deliver(s *side) error {
	arrival, now := clock.Never, m.now
	for _, p := range s.inbound {
		if p.due <= now {
			m.drain(p)
		}
		arrival = min(arrival, p.due)
	}
	s.arrival = arrival
	if s.away {
		return nil
	}
	return m.follow(s)
}

// drain hands over the packets that have come along a path.
func (m *match) drain(p *path) {
	for p.due = p.link.NextArrival(); p.due <= m.now; p.due = p.link.NextArrival() {
		if packet, _ := p.link.Receive(m.now); !p.to.away && !p.to.closed {
			p.to.session.Receive(m.now, packet)
		}
	}
	if m.config.Protocol.TickBound {
		p.due = clock.Never
	}
}

// follow takes note of what an event has done to a peer.
func (m *match) follow(s *side) error {
	wake := max(s.session.NextWake(), m.now)
	if wake >= s.host.firstFreeze {
		wake = s.host.thawed(wake)
	}
	s.wake = min(wake, s.changes[0])
	if s.session.Ended() {
		m.ending = true
	}
	if m.config.Resync && m.desync == nil {
		return m.explain(s)
	}
	return nil
}

func (m *match) tick(s *side) error {
	if m.options.BeforeTick != nil {
		_ = s.runner.wait() // collect gives the error
		m.options.BeforeTick(s.number, m.now)
	}
	sums, err := s.runner.collect(s.wantSum || s.runner.visual != nil)
	if err != nil {
		return s.gameError(err)
	}
	if s.runner.visual != nil {
		if err := m.emitVisual(s); err != nil {
			return err
		}
	}
	step, err := s.session.Tick(m.now, sums)
	if err != nil {
		return err
	}
	cost := s.host.price(step.Batch.Ops)
	for i := range step.Packets {
		if err := m.send(s, &step.Packets[i]); err != nil {
			return err
		}
	}
	if m.config.Protocol.TickBound { // the queue is looked at when the tick's work is done
		p := s.outbound[3-s.number]
		p.due, p.to.arrival = m.now.Add(cost), m.now.Add(cost)
	}
	s.wantSum = step.Checksums > 0
	if s.runner.visual != nil {
		s.runner.visual.expect(step.Batch.Ops)
	}
	if len(step.Batch.Ops) > 0 {
		s.runner.submit(&step.Batch)
	}
	s.session.Charge(cost)
	if s.predictors.watched != nil {
		if err := s.predictors.err(); err != nil {
			return s.gameError(err)
		}
	}
	if m.options.Progress != nil {
		if m.ticks++; m.ticks%(progressInterval*len(m.sides)) == 0 {
			m.options.Progress(m.confirmed())
		}
	}
	if m.ending && s.session.NextWake() == clock.Never && !m.config.Shape().IsZero() {
		if err := m.close(s); err != nil {
			return err
		}
	}
	return m.follow(s)
}

func (m *match) send(s *side, packet *rollback.Packet) error {
	p := s.outbound[packet.To]
	fate := p.link.Send(m.now, packet.Data)
	if s.outside != nil {
		s.outside.Sent(fate)
	}
	p.sent++
	p.due = p.link.NextArrival()
	p.to.arrival = min(p.to.arrival, p.due)
	if !m.options.Packets {
		return nil
	}
	m.record.Packet = telemetry.Packet{Sequence: p.sent - 1, Bytes: len(packet.Data), Fate: fate.String()}
	if fate.Drop == impair.NotDropped {
		m.record.Packet.Delay = fate.Arrival.Sub(m.now)
	}
	if !m.config.Shape().IsZero() {
		m.record.Link = packet.To
	}
	return m.emit(telemetry.TypePacket, s)
}

func (m *match) emitVisual(s *side) error {
	w := s.runner.visual
	if w == nil || !w.due {
		return nil
	}
	w.due = false
	m.record.Link, m.record.Frame, m.record.WrongPixels, m.record.Pixels = 0, w.next-1-w.ahead, w.wrong, w.pixels
	return m.emit(telemetry.TypeVisual, s)
}

func (m *match) emit(kind telemetry.Type, s *side) error {
	m.record.Type, m.record.Peer, m.record.Time = kind, s.number, m.now
	return m.options.Sink.Emit(&m.record)
}
