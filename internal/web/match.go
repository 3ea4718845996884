package web

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const (
	// figureInterval is the number of ticks between readings.
	figureInterval = 20
	// leastSpeedPct is how near to real time a match must be played to go without a warning.
	leastSpeedPct = 99
	slowWarning   = "this computer played the match at %.0f%% of the console's speed, and the figures are those of one that keeps up: " +
		"close other programs, or lower --prediction-limit"
	// mostUnplayedPct of the ticks may pass without a page, and without a warning.
	mostUnplayedPct = 1
	unplayedWarning = "the page was closed for %d frames, and a released pad needs no rollbacks, which flatters the other side's figures"
)

var liveFigures, _ = figure.AllNamed([]string{ // a test has every name
	"rollbacks", "max_rollback_depth", "rtt_p50_ms", "loss_pct", "input_lag_ms", "response_p95_ms", "stalls", "fps", "right_input_pct", "longest_freeze_ms",
})

// Match is a page for one peer of a match: a session.Screen, and a session.Person.
type Match struct {
	*Page
	ctx  context.Context
	pace pace

	peer    int
	summary func() telemetry.Summary
	// unplayed counts those of the ticks on which a player had no page.
	ticks, unplayed int
	// rollback is the depth of one that no tick has reported yet.
	rollback, rollbackAt int
}

// OpenMatch serves the page of the command run or peer, for a player unless it only watches.
func OpenMatch(ctx context.Context, port uint16, command string, job spec.Job, watching bool) (*Match, error) {
	first := view{Command: command, Facts: factsOf(job.Spec), Frames: job.Spec.Frames, Depth: job.Spec.PredictionLimit, Figures: readingsOf(nil)}
	if !watching {
		first.Pads = 1
	}
	page, ctx, err := open(ctx, port, job.Game, first)
	return &Match{Page: page, ctx: ctx}, err
}

func factsOf(s spec.Spec) []string {
	facts := []string{"profile " + s.Profile.Name, "input delay " + s.Get("input-delay"), fmt.Sprint("prediction limit ", s.PredictionLimit)}
	if netcode := s.NetcodeName(); netcode != spec.DefaultProtocol {
		facts = append(facts, netcode)
	}
	if ahead := s.Get("run-ahead"); ahead != "" && ahead != "0" {
		facts = append(facts, "run-ahead "+ahead)
	}
	return facts
}

// Context ends when the person stops the match.
func (m *Match) Context() context.Context { return m.ctx }

// AwaitStart returns when the person is ready.
func (m *Match) AwaitStart() error {
	for {
		select {
		case <-m.ctx.Done():
			return m.ctx.Err()
		case c := <-m.commands:
			if c == doStart {
				m.setPhase(waiting)
				return nil
			}
		}
	}
}

// Live is the person's pad.
func (m *Match) Live() *input.Live { return &m.pads[0] }

// Pad implements session.Person.
func (m *Match) Pad() uint16 { return m.Live().Pad() }

// Await implements session.Person.
func (m *Match) Await(now clock.Time) { m.keepTime(m.ctx, &m.pace, time.Duration(now)) }

// Warnings implements session.Screen.
func (m *Match) Warnings() (warnings []string) {
	if speed := m.pace.speedPct(); speed < leastSpeedPct {
		warnings = append(warnings, fmt.Sprintf(slowWarning, math.Floor(speed)))
	}
	if 100*m.unplayed > mostUnplayedPct*m.ticks {
		warnings = append(warnings, fmt.Sprintf(unplayedWarning, m.unplayed))
	}
	return warnings
}

// Begin implements session.Screen.
func (m *Match) Begin(peer int, match spec.Spec, summary func() telemetry.Summary) {
	m.peer, m.summary = peer, summary
	m.forgetTaps()
	seat := fmt.Sprint("you are player ", peer)
	if peer > match.Game.Players() {
		seat = "you are watching"
	}
	m.change(func(v *view) { v.Phase, v.Facts = playing, append([]string{seat}, factsOf(match)...) })
}

// Emit implements session.Screen.
func (m *Match) Emit(r *telemetry.Record) error {
	switch {
	case r.Type == telemetry.TypeEnd:
		m.markAlone()
		m.read()
	case r.Peer != m.peer:
	case r.Type == telemetry.TypeRollback:
		m.markAlone()
		m.rollback, m.rollbackAt = r.Depth, r.AtFrame
	case r.Type == telemetry.TypeFrame:
		m.tick(tick{Frame: r.Frame, Guessed: r.Depth})
	case r.Type == telemetry.TypeStall:
		m.tick(tick{Frame: r.Frame, Stall: true})
	}
	return nil
}

// markAlone reports a rollback that no frame followed, as after the last.
func (m *Match) markAlone() {
	if m.rollback > 0 {
		m.addTick(tick{Frame: m.rollbackAt - 1, Rollback: m.rollback})
	}
}

func (m *Match) tick(t tick) {
	t.Rollback, m.rollback = m.rollback, 0
	if m.addTick(t); m.deserted() {
		m.unplayed++
	}
	if m.ticks++; m.ticks%figureInterval == 0 {
		m.read()
	}
}

// read shows the peer's figures so far.
func (m *Match) read() {
	peers := m.summary().Peers
	if i := slices.IndexFunc(peers, func(p telemetry.PeerSummary) bool { return p.Peer == m.peer }); i >= 0 {
		readings := readingsOf(&peers[i])
		m.change(func(v *view) { v.Figures = readings })
	}
}

// readingsOf gives dashes for no peer.
func readingsOf(peer *telemetry.PeerSummary) []reading {
	readings := make([]reading, len(liveFigures))
	for i, f := range liveFigures {
		readings[i] = reading{Name: f.Name, Label: strings.TrimPrefix(f.Label, "frames "), Value: "-", Unit: f.Unit, Meaning: f.Meaning}
		if peer != nil {
			readings[i].Value = f.Cell(peer)
		}
	}
	return readings
}
