package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// tick is one of a peer's turns to show a frame.
type tick struct {
	time  clock.Time
	frame int
	// stalled is set if the frame had to wait, and the one before stayed up.
	stalled bool
	inputs  sim.Frame
	depth   int
	rtt     time.Duration
	// rollback is the deepest since the last tick, and rerun the frames of all.
	rollback, rollbacks, rerun int
}

// screen is what one peer saw: its frames on the inputs that it had at the time.
type screen struct {
	instance sim.Instance
	records  *cursor
	book     *book
	// draws says which frames are drawn, and needs which others are looked at. For
	// the rest only confirmed frames are run, which spares all rollbacks.
	draws, needs func(frame int) bool
	slots        int
	ahead        int // how much later than its frame each picture is
	frame        int // the next one that the instance runs
	// ran holds the inputs that the instance ran each unconfirmed frame with.
	ran [window]sim.Frame
	// settled is the frame below which those are final.
	settled int

	// took is the latest join or resync that play has yet to perform.
	took *taking
	// newSource makes source, which runs the true match to get the states that the peer took.
	newSource func() (*timeline, error)
	source    *timeline
	hosted    bool
}

// taking is a peer's taking of the host's state before a frame.
type taking struct {
	frame int
	// kept is the log that has the state beside it, if it cannot be had from the host's.
	kept *Log
}

// newScreen prepares to show a peer's frames from the given one on.
func (m *Match) newScreen(game *sim.Game, peer, from int) (*screen, error) {
	logs, err := m.logsOf(peer)
	if err != nil {
		return nil, err
	}
	records, err := openCursor(logs...)
	if err != nil {
		return nil, err
	}
	log := logs[0]
	instance, err := log.Spec.NewPeer(game, peer)
	if err != nil {
		return nil, errors.Join(err, records.Close())
	}
	draws := func(frame int) bool { return frame >= from-leadIn }
	return &screen{
		instance: instance, records: records, book: newBook(log, peer), hosted: m.hostLog() != nil,
		draws: draws, needs: draws, slots: log.Spec.PredictionLimit + 2, ahead: log.Spec.RunAhead(peer),
		newSource: func() (*timeline, error) { return m.newTimeline(game, peer, logs...) },
	}, nil
}

// next reads up to the peer's next tick, which play then performs. After the
// last it returns io.EOF.
func (s *screen) next(ctx context.Context) (t tick, err error) {
	for {
		r, err := s.records.next(ctx)
		if err != nil {
			return t, err
		}
		if r.Peer != s.book.peer {
			continue
		}
		if err := s.book.note(r); err != nil {
			return t, err
		}
		switch r.Type {
		case telemetry.TypeRollback:
			t.rollback, t.rollbacks, t.rerun = max(t.rollback, r.Depth), t.rollbacks+1, t.rerun+r.Depth
		case telemetry.TypeJoin, telemetry.TypeResync:
			if s.took = (&taking{frame: r.Frame}); r.Type == telemetry.TypeJoin && !s.hosted {
				s.took.kept = s.records.logs[0]
			}
		case telemetry.TypeFrame, telemetry.TypeStall:
			t.time, t.frame, t.stalled = s.records.time(r), r.Frame, r.Type == telemetry.TypeStall
			t.inputs, t.depth, t.rtt = rundir.Frame(r, s.book.players), r.Depth, r.RTT
			return t, nil
		}
	}
}

// play performs the tick that next has just returned.
func (s *screen) play(ctx context.Context, t tick) error {
	if t.stalled {
		return nil
	}
	if err := s.takeState(ctx); err != nil {
		return err
	}
	if err := s.rewind(); err != nil {
		return err
	}
	confirmed, end := s.book.confirmed.Frames, t.frame+1
	drawn := s.draws(t.frame)
	if !drawn && !s.needs(t.frame) {
		end = confirmed
	}
	for ; s.frame < end; s.frame++ {
		if s.frame >= confirmed {
			if err := s.instance.Save(s.frame % s.slots); err != nil {
				return err
			}
		}
		s.ran[s.frame%window] = s.book.at(s.frame).last
		if err := sim.Play(s.instance, s.ran[s.frame%window], drawn && s.frame == t.frame); err != nil {
			return fmt.Errorf("frame %d: %w", s.frame, err)
		}
	}
	s.settled = confirmed
	return nil
}

func (s *screen) takeState(ctx context.Context) (err error) {
	took := s.took
	if took == nil {
		return nil
	}
	s.took, s.frame, s.settled = nil, took.frame, took.frame
	if took.kept != nil {
		return took.kept.importJoin(s.instance, took.frame)
	}
	if s.source == nil || s.source.frame() > took.frame {
		if err := s.closeSource(); err != nil {
			return err
		}
		if s.source, err = s.newSource(); err != nil {
			return err
		}
	}
	if err := s.source.runTo(ctx, took.frame); errors.Is(err, io.EOF) {
		return s.book.damaged("takes the state of frame %d, which the host did not confirm", took.frame)
	} else if err != nil {
		return err
	}
	state, err := s.source.instance.Export(sim.Live)
	if err != nil {
		return err
	}
	return s.instance.Import(state)
}

func (s *screen) closeSource() (err error) {
	if s.source != nil {
		err, s.source = s.source.Close(), nil
	}
	return err
}

// rewind goes back to the first frame whose inputs have been corrected, if any.
func (s *screen) rewind() error {
	for frame := s.settled; frame < s.frame; frame++ {
		if s.ran[frame%window] != s.book.at(frame).last {
			s.frame = frame
			return s.instance.Load(frame % s.slots)
		}
	}
	return nil
}

func (s *screen) Close() error {
	return errors.Join(s.instance.Close(), s.records.Close(), s.closeSource())
}
