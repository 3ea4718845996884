package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// SessionOptions is what a session runs on and reports to. Index 0 is peer 1.
// Games and Inputs are required.
type SessionOptions struct {
	// Games has a copy of the game for each peer, all in the same starting state.
	// To join late, come back or resync, they must also be rollback.StateFilers.
	Games []rollback.SessionGame
	// Inputs fill in each player's input. They are asked for every frame once and
	// in order, also for those on which the player was away, if it comes back.
	Inputs []func(frame int, input []uint16)
	// Predictor, where it gives one, replaces what a peer's config names. See [Options].
	Predictor func(peer, player, word int) rollback.Predictor
	// Visuals is empty, or has an entry for each peer, which may be nil.
	Visuals []*SessionVisual
	// OnDesync is called at the first desync of a session with Resync. The games
	// are idle meanwhile, and still hold the states that it names.
	OnDesync func(Desync) error
	// Netcodes, if set, starts what plays in the place of the engine, one for each
	// seat. The config must be of two players with one word each, and nobody else.
	Netcodes func(settings rollback.Settings, seats []Seat) ([]Netcode, error)
	// BeforeTick is called when a peer's game is idle and its input not yet read. One
	// that waits there for the wall clock plays the match in real time, with the same records.
	BeforeTick func(peer int, now clock.Time)

	// These are as in [Options].
	Sink     telemetry.Sink
	Packets  bool
	Parallel bool
	Progress func(confirmed int)
}

func (o *SessionOptions) visual(peer int) *SessionVisual {
	if len(o.Visuals) == 0 {
		return nil
	}
	return o.Visuals[peer-1]
}

func (o *SessionOptions) validate(c *SessionConfig) error {
	if len(o.Games) != len(c.Peers) || slices.Contains(o.Games, nil) || len(o.Inputs) != c.Players ||
		slices.ContainsFunc(o.Inputs, func(input func(int, []uint16)) bool { return input == nil }) {
		return fmt.Errorf("the session needs %d games and %d sources of inputs", len(c.Peers), c.Players)
	}
	if len(o.Visuals) != 0 && len(o.Visuals) != len(c.Peers) {
		return fmt.Errorf("%d visuals for %d peers: give none, or an entry for each", len(o.Visuals), len(c.Peers))
	}
	comesLate := slices.ContainsFunc(c.Peers, func(p Peer) bool { return p.JoinAt > 0 }) ||
		slices.ContainsFunc(c.Leaves, func(l Leave) bool { return l.Back > 0 })
	for i, game := range o.Games {
		if visual := o.visual(i + 1); visual != nil && (visual.Truth == nil || visual.Compare == nil) {
			return errors.New("a Visual needs both Truth and Compare")
		}
		if _, files := game.(rollback.StateFiler); comesLate && !files {
			return errors.New("joining late and coming back need a game that can export and import its state")
		}
	}
	return nil
}

// SessionResult is how a session ended.
type SessionResult struct {
	// Result is that of the players who were in their seats at the end. Of the
	// others, only a desync counts.
	Result
	// Peers is where each peer stood at the end, or when it left.
	Peers []rollback.Status
}

// RunSession is [Run] for any number of players and spectators.
func RunSession(ctx context.Context, config SessionConfig, options SessionOptions) (SessionResult, error) {
	checkName := checkPredictor
	if options.Predictor != nil {
		checkName = func(string) error { return nil } // until it gives none
	}
	if err := config.validate(checkName); err != nil {
		return SessionResult{}, err
	}
	if err := options.validate(&config); err != nil {
		return SessionResult{}, err
	}
	m := &match{config: &config, options: options, sessionSink: options.Sink}
	if m.options.Sink == nil {
		m.options.Sink = telemetry.Sinks(nil)
	}
	if err := m.setUp(); err != nil {
		return SessionResult{}, err
	}
	err := m.play(ctx)
	result := SessionResult{Peers: make([]rollback.Status, len(m.sides))}
	for i := range m.sides {
		s := m.sides[i]
		if err = cmp.Or(err, s.gameError(s.runner.stop())); s.session != nil {
			result.Peers[i] = s.session.Status()
		}
	}
	result.Result = m.result()
	if err != nil {
		result.Result = Result{Outcome: telemetry.Interrupted, Reason: err.Error(), Frames: result.Frames, Time: m.now}
	}
	return result, cmp.Or(err, m.end(result.Result))
}

// counts reports whether a peer is a player whose fate is the match's.
func (m *match) counts(s *side) bool {
	return s.number <= m.config.Players && !s.away && m.sides[0].session.Present(s.number) && s.session.Present(s.number)
}

func (m *match) confirmed() int {
	least := m.sides[0].session.Status().Confirmed
	for i := range m.sides {
		if s := m.sides[i]; m.counts(s) {
			least = min(least, s.session.Status().Confirmed)
		}
	}
	return least
}

// failed reports that a peer has ended without playing the match out.
func (m *match) failed(s *side) bool {
	if !s.session.Ended() {
		return false
	}
	status := s.session.Status()
	return status.Outcome != telemetry.Completed && (!m.config.Resync || status.Outcome != telemetry.Desync || status.Confirmed < m.config.Frames)
}

// over reports that all who are there have ended, or one that the match cannot do without has failed.
func (m *match) over() bool {
	all := true
	for i := range m.sides {
		s := m.sides[i]
		if s.away {
			continue
		}
		all = all && s.session.Ended()
		if m.failed(s) && s.number <= m.config.Players &&
			(s.number == rollback.Host || m.config.DropAfter == 0 || !m.config.Resync && s.session.Status().Mismatch != nil) {
			return true
		}
	}
	return all
}

func (m *match) result() Result {
	result := Result{Frames: m.confirmed(), Time: m.now, Desync: m.desync}
	desync := func(d *Desync) Result {
		result.Outcome, result.Reason, result.Desync = telemetry.Desync, fmt.Sprintf("the checksums differ at frame %d", d.Frame), d
		return result
	}
	for i := range m.sides {
		if s := m.sides[i]; m.desync == nil && s.session != nil && s.session.Status().Outcome == telemetry.Desync && s.session.Status().Mismatch != nil {
			return desync(m.describe(s))
		}
	}
	host := m.sides[0].session
	// Once the host has every player's last checksum, one that missed its answer has still finished.
	playedOut := m.config.DropAfter > 0 && host.Ended() && !m.failed(m.sides[0]) && result.Frames == m.config.Frames
	for i := range m.sides {
		if s := m.sides[i]; m.counts(s) && m.failed(s) && !playedOut {
			if m.desync != nil {
				return desync(m.desync)
			}
			result.Outcome, result.Reason = s.session.Status().Outcome, s.session.Status().Reason
			return result
		}
	}
	switch {
	case !m.over():
		result.Outcome, result.Reason, result.Desync = telemetry.Interrupted, "the match was interrupted", nil
		return result
	case m.desync != nil:
		result.Checksum = host.Status().Checksum
		return desync(m.desync)
	case !host.Ended():
		result.Outcome, result.Reason = telemetry.Timeout, "the host left"
		return result
	}
	for i := range m.sides {
		// The link may have died before the peers could tell each other.
		if s := m.sides[i]; m.counts(s) && s.session.Status().Checksum != host.Status().Checksum {
			return desync(m.between(s, result.Frames, 0, host.Status().Checksum, s.session.Status().Checksum))
		}
	}
	result.Outcome, result.Checksum = telemetry.Completed, host.Status().Checksum
	return result
}

// describe gives the mismatch that a peer has found.
func (m *match) describe(s *side) *Desync {
	found := s.session.Status().Mismatch
	if s.number != rollback.Host {
		return m.between(s, found.Frame, found.Agreed, found.Remote, found.Local)
	}
	return m.between(m.sides[max(found.With, 2)-1], found.Frame, found.Agreed, found.Local, found.Remote)
}

func (m *match) between(guest *side, frame, agreed int, hosts, guests uint64) *Desync {
	return &Desync{
		Frame: frame, Agreed: agreed, Peer: guest.number, Checksums: [2]uint64{hosts, guests},
		Saved: [2][]rollback.Saved{m.sides[0].session.Saved(), guest.session.Saved()},
	}
}

// explain keeps and reports the first desync of a session that will go on, if a peer has found one.
func (m *match) explain(s *side) error {
	if s.session.Status().Mismatch == nil {
		return nil
	}
	m.desync = m.describe(s)
	if m.options.OnDesync == nil {
		return nil
	}
	for i := range m.sides {
		if err := m.sides[i].runner.wait(); err != nil {
			return m.sides[i].gameError(err)
		}
	}
	return m.options.OnDesync(*m.desync)
}

func (m *match) end(result Result) error {
	if m.options.Progress != nil {
		m.options.Progress(result.Frames)
	}
	for i := range m.sides {
		if err := m.close(m.sides[i]); err != nil {
			return err
		}
	}
	return m.options.Sink.Emit(&telemetry.Record{
		Type: telemetry.TypeEnd, Time: m.now,
		Outcome: result.Outcome, Reason: result.Reason, Frame: result.Frames, Checksum: result.Checksum,
	})
}
