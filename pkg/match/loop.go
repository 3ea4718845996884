package match

import (
	"context"
	"fmt"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// progressInterval is the number of ticks, of both peers, between reports of progress.
const progressInterval = 32

// match is a discrete-event simulation with four kinds of event: an arrival at
// either peer, and a tick of either peer. Ties go in that order.
type match struct {
	options   Options
	tickBound bool
	now       clock.Time
	ticks     uint
	sides     [2]side
	record    telemetry.Record
}

// side is one peer, its computer and the link that leads away from it.
type side struct {
	number  int
	peer    *rollback.Peer
	other   *side
	host    host
	runner  runner
	link    *impair.Link
	sent    int64
	wantSum bool

	arrival clock.Time // when packets next come off the other side's link
	wake    clock.Time
}

func (m *match) setUp(c *Config, sink telemetry.Sink) (err error) {
	sources := m.options.Sources
	var tapes *[2]tape
	if m.options.Visuals != [2]*Visual{} {
		tapes = &[2]tape{{source: sources[0]}, {source: sources[1]}}
		sources = [2]rollback.Source{&tapes[0], &tapes[1]}
	}
	for i := range m.sides {
		s := &m.sides[i]
		s.number, s.other, s.host = i+1, &m.sides[1-i], newHost(c, i)
		s.runner.game = m.options.Games[i]
		if visual := m.options.Visuals[i]; visual != nil {
			s.runner.visual = &watcher{Visual: *visual, tapes: tapes}
		}
		predictor := m.options.Predictors[i]
		if predictor == nil {
			if predictor, err = rollback.NewPredictor(c.Players[i].Predictor); err != nil {
				return err
			}
		}
		s.link, err = impair.NewLink(c.Profile, s.number, impair.Options{Seed: c.Seed, WholeMilliseconds: c.WholeMilliseconds})
		if err != nil {
			return err
		}
		s.peer, err = rollback.NewPeer(c.Settings, rollback.Options{
			Player: s.number, Source: sources[i], Delay: c.Players[i].InputDelay, Predictor: predictor,
			Sink: sink, Start: s.host.start, SkewPPM: s.host.costs.SkewPPM,
		})
		if err != nil {
			return err
		}
		s.arrival, s.wake = clock.Never, s.host.start
	}
	for i := range m.sides {
		s := &m.sides[i]
		s.peer.Open(s.other.peer.Opening())
		if m.options.Parallel {
			s.runner.startGoroutine()
		}
	}
	return nil
}

func (m *match) play(ctx context.Context) error {
	one, two := &m.sides[0], &m.sides[1]
	for !m.over() {
		arriving, waking := one, one
		if two.arrival < one.arrival {
			arriving = two
		}
		if two.wake < one.wake {
			waking = two
		}
		if arriving.arrival <= waking.wake {
			m.now = arriving.arrival
			m.deliver(arriving)
			continue
		}
		if ctx.Err() != nil {
			return nil
		}
		m.now = waking.wake
		if err := m.tick(waking); err != nil {
			return err
		}
		if m.ticks++; m.ticks%progressInterval == 0 && m.options.Progress != nil {
			m.options.Progress(m.confirmed())
		}
	}
	return nil
}

func (m *match) deliver(s *side) {
	link := s.other.link
	for link.NextArrival() <= m.now {
		packet, _ := link.Receive(m.now)
		s.peer.Receive(m.now, packet)
	}
	s.arrival = link.NextArrival()
	if m.tickBound {
		s.arrival = clock.Never
	}
	s.wake = s.host.thawed(max(s.peer.NextWake(), m.now))
}

func (m *match) tick(s *side) error {
	sums, err := s.runner.collect(s.wantSum || s.runner.visual != nil)
	if err != nil {
		return s.gameError(err)
	}
	if err := m.emitVisual(s); err != nil {
		return err
	}
	step, err := s.peer.Tick(m.now, sums)
	if err != nil {
		return err
	}
	for _, packet := range step.Packets {
		if err := m.send(s, packet); err != nil {
			return err
		}
	}
	s.wantSum = step.Checksums > 0
	if s.runner.visual != nil {
		s.runner.visual.expect(step.Ops)
	}
	if len(step.Ops) > 0 {
		s.runner.submit(step.Ops)
	}
	cost := s.host.price(step.Ops)
	s.peer.Charge(cost)
	s.wake = s.host.thawed(s.peer.NextWake())
	s.other.arrival = s.link.NextArrival()
	if m.tickBound {
		s.other.arrival = m.now.Add(cost) // the queue is looked at when the tick's work is done
	}
	return nil
}

func (s *side) gameError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("peer %d: %w", s.number, err)
}

func (m *match) send(s *side, packet []byte) error {
	fate := s.link.Send(m.now, packet)
	s.sent++
	if !m.options.Packets {
		return nil
	}
	m.record.Packet = telemetry.Packet{Sequence: s.sent - 1, Bytes: len(packet), Fate: fate.String()}
	if fate.Drop == impair.NotDropped {
		m.record.Packet.Delay = fate.Arrival.Sub(m.now)
	}
	return m.emit(telemetry.TypePacket, s)
}

func (m *match) emitVisual(s *side) error {
	w := s.runner.visual
	if w == nil || !w.due {
		return nil
	}
	w.due = false
	m.record.Frame, m.record.WrongPixels, m.record.Pixels = w.op[0].Frame, w.wrong, w.pixels
	return m.emit(telemetry.TypeVisual, s)
}

func (m *match) emit(kind telemetry.Type, s *side) error {
	m.record.Type, m.record.Peer, m.record.Time = kind, s.number, m.now
	return m.options.Sink.Emit(&m.record)
}
