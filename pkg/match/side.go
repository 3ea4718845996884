package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// side is one peer, its computer and its links.
type side struct {
	number  int
	options rollback.SessionOptions
	session netcode // its latest, or nil before a late spectator comes
	outside Netcode // the same, if it is not the engine
	away    bool
	changes []clock.Time // when it next comes or goes, in turn
	closed  bool         // its session's last totals are written

	host     host
	runner   runner
	wantSum  bool
	inbound  []*path
	outbound []*path // by the receiver's number

	predictors predictors

	arrival clock.Time // when packets next come off an inbound path
	wake    clock.Time
}

// path is one direction of a pair's link.
type path struct {
	link *impair.Link
	to   *side
	due  clock.Time
	sent int64
}

func (m *match) setUp() error {
	c := m.config
	m.sides = make([]*side, len(c.Peers))
	m.script = newScript(c, &m.options)
	for i := range m.sides {
		m.sides[i] = new(side)
		m.setUpSide(m.sides[i], i+1)
	}
	for i := range m.sides {
		if err := m.connect(m.sides[i]); err != nil {
			return err
		}
	}
	startAll := m.startEngines
	if m.options.Netcodes != nil {
		startAll = m.startOutside
	}
	if err := startAll(); err != nil {
		return err
	}
	for i := range m.sides {
		if m.options.Parallel {
			m.sides[i].runner.startGoroutine()
		}
	}
	return nil
}

func (m *match) setUpSide(s *side, number int) {
	c, peer := m.config, &m.config.Peers[number-1]
	s.number, s.host, s.arrival = number, newHost(c, number), clock.Never
	s.runner.game = m.options.Games[number-1]
	if visual := m.options.visual(number); visual != nil {
		s.runner.visual = newWatcher(visual, m.script, c, c.runAhead(number))
	}
	s.predictors = predictors{peer: number, name: peer.Predictor, given: m.options.Predictor}
	s.options = rollback.SessionOptions{
		Peer: number, Delay: peer.InputDelay, Sink: m.sinkFor(number), SkewPPM: s.host.costs.SkewPPM,
		Predictor: s.predictors.make,
	}
	if number <= c.Players {
		s.options.Input = m.script.inputOf(number)
	}
	if filer, ok := s.runner.game.(rollback.StateFiler); ok {
		s.options.States = idleFiler{&s.runner, filer}
	}
	if s.away = peer.JoinAt > 0; s.away {
		s.changes = append(s.changes, clock.Time(peer.JoinAt))
	}
	for _, leave := range c.absences(number) {
		if s.changes = append(s.changes, clock.Time(leave.At)); leave.Back > 0 {
			s.changes = append(s.changes, clock.Time(leave.Back))
		}
	}
	s.changes = append(s.changes, clock.Never)
	s.wake = s.changes[0]
}

// sinkFor lets the true timeline hear the host's word on who is away.
func (m *match) sinkFor(number int) telemetry.Sink {
	if number != rollback.Host || m.config.DropAfter == 0 {
		return m.sessionSink
	}
	return telemetry.Sinks{telemetry.SinkFunc(m.script.follow), m.options.Sink}
}

// NewLink returns the link that carries what one peer sends to another.
func (c SessionConfig) NewLink(from, to int) (*impair.Link, error) {
	profile, first := c.profile(from, to)
	direction, seed := 2, c.Seed
	if from == first {
		direction = 1
	}
	// Each pair has its own faults, and the first pair those of a two-player match.
	if low, high := min(from, to), max(from, to); high > 2 {
		draws := random.New(c.Seed, fmt.Sprintf("link/%d/%d", low, high))
		seed = draws.Uint64()
	}
	return impair.NewLink(*profile, direction, impair.Options{Seed: seed, WholeMilliseconds: c.WholeMilliseconds})
}

func (m *match) connect(from *side) error {
	c := m.config
	from.outbound = make([]*path, 1+len(m.sides))
	for i := range m.sides {
		to := m.sides[i]
		if !c.talk(from.number, to.number) {
			continue
		}
		link, err := c.NewLink(from.number, to.number)
		if err != nil {
			return err
		}
		p := &path{link: link, to: to, due: clock.Never}
		from.outbound[to.number], to.inbound = p, append(to.inbound, p)
	}
	return nil
}

func (m *match) start(s *side, at clock.Time) error {
	s.options.Start, s.predictors.watched = at, nil
	session, err := rollback.NewSession(m.config.SessionSettings, s.options)
	if err = cmp.Or(err, s.gameError(s.predictors.missing)); err != nil {
		return err
	}
	s.session, s.away, s.closed = session, false, false
	s.wake = min(at, s.changes[0])
	return nil
}

// startEngines starts the peers that are there from the first, and exchanges the players' openings.
func (m *match) startEngines() error {
	var players []*rollback.Session
	for _, s := range m.sides {
		if s.away {
			continue
		}
		if err := m.start(s, s.host.start); err != nil {
			return err
		}
		if engine, ok := s.session.(*rollback.Session); ok && s.number <= m.config.Players {
			players = append(players, engine)
		}
	}
	for i := range slices.Backward(players) {
		opening := players[i].Opening()
		for _, player := range players {
			player.Open(i+1, opening)
		}
	}
	return nil
}

// change makes a peer vanish, or come.
func (m *match) change(s *side) error {
	s.changes = s.changes[1:]
	if s.away {
		s.options.Arrival++
		return m.start(s, s.host.thawed(m.now))
	}
	s.away, s.wantSum, s.wake = true, false, s.changes[0]
	if _, err := s.runner.collect(true); err != nil {
		return s.gameError(err)
	}
	return m.close(s)
}

// close writes the last records of a peer's session.
func (m *match) close(s *side) error {
	if s.session == nil || s.closed {
		return nil
	}
	s.closed = true
	if s.runner.wait() == nil {
		if err := m.emitVisual(s); err != nil {
			return err
		}
	}
	return s.session.ReportTotals(m.now)
}

func (s *side) gameError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("peer %d: %w", s.number, err)
}
