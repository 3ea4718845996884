package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Options is what a match runs on and reports to. Index 0 is peer 1. Games and
// Sources are required.
type Options struct {
	// Games are two copies of the game, in the same starting state.
	Games   [2]rollback.Game
	Sources [2]rollback.Source
	// Predictors, where set, replace those that the Config names.
	Predictors [2]rollback.Predictor
	// Sink gets every record, the end included.
	Sink telemetry.Sink
	// Packets adds a record of each packet's fate.
	Packets bool
	// Visuals, where set, add a record of the wrong pixels in each frame shown.
	Visuals [2]*Visual
	// Parallel runs each game on a goroutine of its own, with the same records.
	// It pays when a frame takes more than a few microseconds.
	Parallel bool
	// Progress is told the number of frames that both peers have confirmed, about
	// four times in a second of play, and at the end.
	Progress func(confirmed int)
}

func (o *Options) validate() error {
	for i, visual := range o.Visuals {
		if o.Games[i] == nil || o.Sources[i] == nil {
			return errors.New("a match needs two games and two sources of inputs")
		}
		if visual != nil && (visual.Truth == nil || visual.Compare == nil) {
			return errors.New("a Visual needs both Truth and Compare")
		}
	}
	return nil
}

// Result is how a match ended.
type Result struct {
	Outcome telemetry.Outcome
	// Reason explains any outcome but completed.
	Reason string
	// Frames is the number that both peers confirmed.
	Frames int
	// Checksum is that of the state after the last frame, if completed.
	Checksum uint64
	// Time is when the match ended.
	Time clock.Time
	// Desync is set when the outcome is one.
	Desync *Desync
}

// Desync says where the peers disagreed.
type Desync struct {
	// Frame is the frame before which the checksums differ. The states came apart
	// after Agreed, the latest such frame at which they were found equal, or 0.
	Frame, Agreed int
	Checksums     [2]uint64
	// Saved lists the confirmed states that each game still holds, oldest first.
	Saved [2][]rollback.Saved
}

// Run plays a match to its end. A desync, a time-out and a cancelled context are
// outcomes. An error is a bad configuration or the failure of a game or the sink;
// after a game's, the records still end properly, as interrupted.
func Run(ctx context.Context, config Config, options Options) (Result, error) {
	if err := cmp.Or(config.Validate(), options.validate()); err != nil {
		return Result{}, err
	}
	m := &match{options: options, tickBound: config.Protocol.TickBound}
	if m.options.Sink == nil {
		m.options.Sink = telemetry.Sinks(nil)
	}
	if err := m.setUp(&config, options.Sink); err != nil {
		return Result{}, err
	}
	err := m.play(ctx)
	for i := range m.sides {
		err = cmp.Or(err, m.sides[i].gameError(m.sides[i].runner.stop()))
	}
	result := m.result()
	if err != nil {
		result = Result{Outcome: telemetry.Interrupted, Reason: err.Error(), Frames: result.Frames, Time: m.now}
	}
	return result, cmp.Or(err, m.end(result))
}

func (m *match) confirmed() int {
	return min(m.sides[0].peer.Status().Confirmed, m.sides[1].peer.Status().Confirmed)
}

// over reports that one peer has failed or both have completed.
func (m *match) over() bool {
	one, two := m.sides[0].peer, m.sides[1].peer
	failed := func(p *rollback.Peer) bool { return p.Ended() && p.Status().Outcome != telemetry.Completed }
	return one.Ended() && two.Ended() || failed(one) || failed(two)
}

func (m *match) result() Result {
	result := Result{Frames: m.confirmed(), Time: m.now}
	statuses := [2]rollback.Status{m.sides[0].peer.Status(), m.sides[1].peer.Status()}
	for i, status := range statuses {
		if status.Outcome == "" || status.Outcome == telemetry.Completed {
			continue
		}
		result.Outcome, result.Reason = status.Outcome, status.Reason
		if mismatch := status.Mismatch; mismatch != nil {
			result.Desync = m.desync(mismatch.Frame, mismatch.Agreed)
			result.Desync.Checksums[i], result.Desync.Checksums[1-i] = mismatch.Local, mismatch.Remote
		}
		return result
	}
	switch {
	case !m.over():
		result.Outcome, result.Reason = telemetry.Interrupted, "the match was interrupted"
	case statuses[0].Checksum != statuses[1].Checksum:
		// The link died before the peers could tell each other.
		result.Outcome, result.Reason = telemetry.Desync, fmt.Sprintf("the checksums differ at frame %d", result.Frames)
		result.Desync = m.desync(result.Frames, 0)
		result.Desync.Checksums = [2]uint64{statuses[0].Checksum, statuses[1].Checksum}
	default:
		result.Outcome, result.Checksum = telemetry.Completed, statuses[0].Checksum
	}
	return result
}

func (m *match) desync(frame, agreed int) *Desync {
	return &Desync{Frame: frame, Agreed: agreed, Saved: [2][]rollback.Saved{m.sides[0].peer.Saved(), m.sides[1].peer.Saved()}}
}

func (m *match) end(result Result) error {
	if m.options.Progress != nil {
		m.options.Progress(result.Frames)
	}
	for i := range m.sides {
		s := &m.sides[i]
		if s.runner.err == nil {
			if err := m.emitVisual(s); err != nil {
				return err
			}
		}
		if err := s.peer.ReportTotals(m.now); err != nil {
			return err
		}
	}
	return m.options.Sink.Emit(&telemetry.Record{
		Type: telemetry.TypeEnd, Time: m.now,
		Outcome: result.Outcome, Reason: result.Reason, Frame: result.Frames, Checksum: result.Checksum,
	})
}
