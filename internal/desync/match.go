package desync

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/inspect"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// Peers names the two sides of a match.
var Peers = sidesOf(rollback.Host, secondPeer)

const secondPeer = 2

func peerName(peer int) string { return fmt.Sprint("peer ", peer) }

func sidesOf(a, b int) [2]string { return [2]string{peerName(min(a, b)), peerName(max(a, b))} }

// keptFrames is how many states of each peer one re-run keeps. It exceeds the
// default checksum interval, so that one re-run is usually enough.
const keptFrames = 64

// Match is a simulated match that ended in a desync.
type Match struct {
	Game  *sim.Game
	Fault *sim.Fault
	// Peers counts the players and spectators, and Peer is the one that differs from the host. 0 means 2.
	Peers, Peer int
	// Noticed is the frame whose checksums differed.
	Noticed int
	// Rerun plays the same match again on the given instances, without a log.
	// The desync itself is not an error.
	Rerun func(ctx context.Context, peers []sim.Instance) error
	// Folder takes both states.
	Folder string
	// Repeat is the command line that repeats the match.
	Repeat string
}

// ExplainMatch finds the first frame that differs. It plays the whole match
// again, rollbacks and all, since a desync may need those to appear.
func ExplainMatch(ctx context.Context, m Match) (*Explanation, error) {
	m.Peers, m.Peer = cmp.Or(m.Peers, secondPeer), cmp.Or(m.Peer, secondPeer)
	sides := sidesOf(rollback.Host, m.Peer)
	peers, err := m.observe(ctx, m.Noticed)
	if err != nil {
		return nil, err
	}
	first := firstDifference(peers)
	if first >= 0 && first <= m.Noticed-keptFrames {
		if peers, err = m.observe(ctx, first); err != nil {
			return nil, err
		}
		first = firstDifference(peers)
	}

	var e *Explanation
	switch {
	case first >= 0 && peers[0].bare:
		e = Between(sides, first-1, first, nil)
		e.Notef("%v, so no more can be said", sim.NoStateFiles)
	case first < 0 || peers[0].files[first] == nil || peers[1].files[first] == nil:
		e = Between(sides, -1, m.Noticed, nil)
		e.Notef("the desync did not come back when the match was played again, so the game depends on more than its inputs; `snesbench verify` can tell on what")
	default:
		pair := Pair{first, sides, [2][]byte{peers[0].files[first], peers[1].files[first]}}
		if e, err = Explain(m.Game, pair, m.Folder); err != nil {
			return nil, err
		}
		if err := m.findWriters(ctx, e, first); err != nil {
			return nil, err
		}
		e.Notef("the peers noticed at the checksum of frame %d", m.Noticed)
	}
	if m.Repeat != "" {
		e.Commands = append(e.Commands, Command{"repeat it", m.Repeat})
	}
	return e, nil
}

// timeline is one peer's states up to a confirmed frame. A re-run frame
// overwrites the guess, so what remains is the confirmed timeline.
type timeline struct {
	// sums begin at the frame from, which is later than 0 for a peer that took the host's state.
	from     int
	sums     []uint64
	imported bool
	files    map[int][]byte
	// bare is set if the game has no state files.
	bare bool
}

func (t *timeline) note(instance sim.Instance, frame, last int) error {
	if frame > last {
		return nil
	}
	if t.imported {
		t.from, t.imported = frame, false
	}
	sum, err := instance.Checksum(sim.Live)
	t.sums = append(t.sums[:frame-t.from], sum)
	if err == nil && frame > last-keptFrames {
		if t.files[frame], err = sim.StateFile(instance, sim.Live); errors.Is(err, sim.NoStateFiles) {
			t.bare, err = true, nil
		}
	}
	return err
}

// importNoter voids a timeline up to the state that its peer takes from the host.
type importNoter struct {
	sim.Instance
	timeline *timeline
}

func (n importNoter) StandsBefore(frame int) { sim.TellFrame(n.Instance, frame) }

func (n importNoter) Import(file []byte) error {
	err := n.Instance.Import(file)
	n.timeline.imported = n.timeline.imported || err == nil
	return err
}

// rerun plays the match again, with the host and the peer that differs wrapped as sides 0 and 1.
func (m Match) rerun(ctx context.Context, wrap func(side int, instance sim.Instance) (sim.Instance, error)) (err error) {
	peers := make([]sim.Instance, m.Peers)
	for i := range peers {
		instance, newErr := m.Game.NewPeer(i+1, m.Fault)
		if newErr != nil {
			return newErr
		}
		defer func() { err = errors.Join(err, instance.Close()) }()
		peers[i] = instance
	}
	for side, peer := range [2]int{rollback.Host, m.Peer} {
		if peers[peer-1], err = wrap(side, peers[peer-1]); err != nil {
			return err
		}
	}
	return m.Rerun(ctx, peers)
}

// observe gives the timelines of both sides.
func (m Match) observe(ctx context.Context, last int) (timelines [2]*timeline, err error) {
	err = m.rerun(ctx, func(side int, instance sim.Instance) (sim.Instance, error) {
		t := &timeline{files: map[int][]byte{}}
		timelines[side] = t
		watched := sim.Watch(importNoter{instance, t}, func(frame int) error { return t.note(instance, frame, last) })
		return watched, t.note(instance, 0, last)
	})
	return timelines, err
}

// findWriters is Explanation.FindWriters for both sides, with their rollbacks.
func (m Match) findWriters(ctx context.Context, e *Explanation, frame int) error {
	e.Name(m.Game.Places)
	histories := [2]*inspect.History{e.newHistory(m.Game, frame), e.newHistory(m.Game, frame)}
	if histories[0] == nil {
		return nil
	}
	err := m.rerun(ctx, func(side int, instance sim.Instance) (sim.Instance, error) {
		return histories[side].Follow(instance), nil
	})
	for side, history := range histories {
		e.addWriters(e.Sides[side], history, m.Game.Places)
	}
	return err
}

// firstDifference is -1 if there is none.
func firstDifference(peers [2]*timeline) int {
	a, b := peers[0], peers[1]
	for frame := max(a.from, b.from); frame < min(a.from+len(a.sums), b.from+len(b.sums)); frame++ {
		if a.sums[frame-a.from] != b.sums[frame-b.from] {
			return frame
		}
	}
	return -1
}

// Side is one peer of a real match that ended in a desync.
type Side struct {
	Peer int
	// With is the peer that it differs from. 0 means the host or, for the host, peer 2.
	With     int
	Instance sim.Instance
	// Saved are the confirmed states still in the instance's slots.
	Saved []rollback.Saved
	// Agreed is the last frame whose checksums were equal, or -1, and Noticed
	// the one whose checksums differed.
	Agreed, Noticed int
	// Folder is the peer's run folder.
	Folder string
}

// ExplainSide leaves a peer's recent confirmed states in its run folder, where
// DiffRuns finds them, and says how to go on.
func ExplainSide(s Side) (*Explanation, error) {
	if s.With == 0 && s.Peer == rollback.Host {
		s.With = secondPeer
	}
	e := Between(sidesOf(s.Peer, cmp.Or(s.With, rollback.Host)), s.Agreed, s.Noticed, nil)
	for _, saved := range s.Saved {
		file, err := sim.StateFile(s.Instance, saved.Slot)
		if errors.Is(err, sim.NoStateFiles) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("the state of frame %d: %w", saved.Frame, err)
		}
		path, err := writeState(s.Folder, peerName(s.Peer), saved.Frame, file)
		if err != nil {
			return nil, err
		}
		e.States = append(e.States, path)
	}
	e.Notef("%d recent confirmed states are in %s", len(e.States), s.Folder)
	e.SuggestDiff("copy the other peer's run folder here, then", s.Folder, "OTHER_FOLDER")
	return e, nil
}
