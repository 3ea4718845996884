package replay

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// oracle answers for the recent frames of a session's true match. It reads the
// log for itself, as far ahead as it is asked.
type oracle struct {
	*timeline
	// hasChecksum reports whether the peers take one before a frame.
	hasChecksum func(frame int) bool
	// recent is a ring that reaches back further than any peer can lag.
	recent [2 * window]moment
	ended  bool
	// notices are the leaves and returns that the timeline's peer has recorded so far.
	notices []notice
	// empty marks the seats whose players are away, and due has the notices of frames still to run.
	empty [telemetry.MaxPlayers]bool
	due   []notice
}

// moment is the true match before a frame.
type moment struct {
	frame int
	known bool
	// inputs led here. Away marks the players whose seats were empty for them.
	inputs sim.Frame
	away   [telemetry.MaxPlayers]bool

	checksum uint64
	chips    []sim.ChipSum
}

// notice says that a peer left, or returned, at a frame.
type notice struct {
	kind        telemetry.Type
	peer, frame int
}

func newOracle(t *timeline, players int, hasChecksum func(frame int) bool) *oracle {
	o := &oracle{timeline: t, hasChecksum: hasChecksum}
	t.overhear = func(r *telemetry.Record) {
		if r.Type != telemetry.TypeLeave && r.Type != telemetry.TypeReturn {
			return
		}
		told := notice{r.Type, r.Link, r.Frame}
		if o.notices = append(o.notices, told); told.peer <= players {
			o.due = append(o.due, told)
		}
	}
	return o
}

// before is nil for a frame that the true match does not reach, or reached too long ago.
func (o *oracle) before(ctx context.Context, frame int) (*moment, error) {
	for o.frame() < frame && !o.ended {
		if _, err := o.advance(ctx); err != nil {
			return nil, err
		}
	}
	if m := &o.recent[frame%len(o.recent)]; m.known && m.frame == frame {
		return m, nil
	}
	return nil, nil
}

// passJoin follows the timeline's own peer through its next join, which may lead back in time.
func (o *oracle) passJoin(ctx context.Context) (err error) {
	for ran := true; ran && err == nil; {
		ran, err = o.advance(ctx)
	}
	return err
}

func (o *oracle) advance(ctx context.Context) (ran bool, err error) {
	ran, err = o.step(ctx, false)
	if o.ended = errors.Is(err, io.EOF); o.ended {
		return false, nil
	} else if err != nil {
		return false, err
	}
	m := &o.recent[o.frame()%len(o.recent)]
	o.due = slices.DeleteFunc(o.due, func(told notice) bool {
		if told.frame < o.frame() {
			o.empty[told.peer-1] = told.kind == telemetry.TypeLeave
		}
		return told.frame < o.frame()
	})
	*m = moment{frame: o.frame(), known: true, inputs: o.inputs, away: o.empty}
	if !o.hasChecksum(m.frame) {
		return ran, nil
	}
	if m.checksum, err = o.instance.Checksum(sim.Live); err != nil {
		return ran, err
	}
	chips, err := o.instance.Chips(sim.Live)
	m.chips = slices.Clone(chips)
	return ran, err
}
