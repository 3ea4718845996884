package replay

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// leadIn is how many frames are drawn before the first that is wanted: one to
// stay up during a stall, and the other field of an interlaced picture.
const leadIn = 2

// timeline is the true match, as one peer confirmed it.
type timeline struct {
	instance  sim.Instance
	records   *cursor
	confirmed rundir.Confirmed
	// inputs are those of the frame that was run last.
	inputs  sim.Frame
	players int
	// overhear, if set, is given the peer's other records.
	overhear func(*telemetry.Record)
}

// newTimeline follows the host of a session if its log is at hand, and else the peer.
func (m *Match) newTimeline(game *sim.Game, peer int, logs ...*Log) (*timeline, error) {
	var fault *sim.Fault
	if host := m.hostLog(); host != nil {
		peer, logs = rollback.Host, []*Log{host}
		if host.Spec.Resync { // the others then take the host's state, damaged or not
			fault = host.Spec.Fault
		}
	}
	records, err := openCursor(logs...)
	if err != nil {
		return nil, err
	}
	instance, err := game.NewPeer(peer, fault)
	if err != nil {
		return nil, errors.Join(err, records.Close())
	}
	return &timeline{instance: instance, players: game.Players(), records: records, confirmed: rundir.Confirmed{Peer: peer}}, nil
}

// step runs the next frame, or takes the state with which the peer joined. After
// the last frame that was confirmed it returns io.EOF.
func (t *timeline) step(ctx context.Context, drawn bool) (ran bool, err error) {
	for {
		r, err := t.records.next(ctx)
		switch {
		case err != nil:
			return false, err
		case r.Peer != t.confirmed.Peer:
		case r.Type == telemetry.TypeJoin:
			t.confirmed.Frames = r.Frame
			return false, t.records.logs[0].importJoin(t.instance, r.Frame)
		case r.Type == telemetry.TypeConfirm:
			if _, err := t.confirmed.Note(r); err != nil {
				return false, err
			}
			t.inputs = rundir.Frame(r, t.players)
			if err := sim.Play(t.instance, t.inputs, drawn); err != nil {
				return false, fmt.Errorf("frame %d: %w", r.Frame, err)
			}
			return true, nil
		case t.overhear != nil:
			t.overhear(r)
		}
	}
}

// importJoin gives a game the state that one side kept when it joined.
func (l *Log) importJoin(instance sim.Instance, frame int) error {
	path := filepath.Join(filepath.Dir(l.Path), rundir.JoinState(frame))
	state, err := games.ReadState(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w: peer %d joined with the state in %s, which is missing: copy the whole folder, or name the host's too", errNoStart, l.Peers[0], path)
	} else if err != nil {
		return err
	}
	if err := instance.Import(state); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// frame is the next one to run.
func (t *timeline) frame() int { return t.confirmed.Frames }

// runTo runs the frames below end, and draws the last of them.
func (t *timeline) runTo(ctx context.Context, end int) error {
	for t.frame() < end {
		if _, err := t.step(ctx, t.frame() >= end-leadIn); err != nil {
			return err
		}
	}
	return nil
}

func (t *timeline) Close() error { return errors.Join(t.instance.Close(), t.records.Close()) }
