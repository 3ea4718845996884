package rundir

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Window is how many frames a reader of a log must remember. It exceeds the
// deepest rollback plus the furthest that one peer can be ahead of the other.
const Window = 4096

// ErrDisagree says that the peers of a log confirm different inputs for one frame.
var ErrDisagree = errors.New("its peers disagree on the inputs")

// Players is how many the match of a log has.
func Players(header telemetry.Header) int { return max(header.Shape.Players, pad.MinPlayers) }

// Row is the inputs of a record of one frame, in either format.
func Row(r *telemetry.Record) (row pad.Row) {
	if copy(row[:], r.Words) == 0 {
		copy(row[:], r.Inputs[:])
	}
	return row
}

// Frame is Row at any width.
func Frame(r *telemetry.Record, players int) pad.Frame {
	if len(r.Words) == 0 {
		return pad.Frame{First: Row(r)}
	}
	return pad.FrameOf(r.Words, players)
}

// Game is what a header says of its game. Another program's log has only the header's own fields to go by.
func Game(header telemetry.Header) sim.Description {
	var config struct{ Game sim.Description }
	_ = json.Unmarshal(header.Config, &config)
	config.Game.Revision, config.Game.ROMSHA256 = header.MachineRevision, header.ROMSHA256
	return config.Game
}

// Confirmed picks the true inputs out of a log's records, in constant memory.
// The zero value takes each frame from whichever peer had it first.
type Confirmed struct {
	// Peer, unless 0, leaves the others' records out.
	Peer int
	// Frames is how many have been confirmed so far.
	Frames int

	recent [Window]pad.Row
}

// NewConfirmed follows the host in a log of format 2, since what a leaver
// confirmed last may be void. One side's log has only that side to follow.
func NewConfirmed(header telemetry.Header) (*Confirmed, error) {
	switch shape := header.Shape; {
	case shape.IsZero():
		return &Confirmed{}, nil
	case shape.InputWords != Game(header).InputWords():
		return nil, fmt.Errorf("its inputs have %d words for each player, and a pad has one", shape.InputWords)
	}
	return &Confirmed{Peer: cmp.Or(header.Peer, rollback.Host)}, nil
}

// Note takes each record in turn, and reports whether its Row is that of the next frame.
func (c *Confirmed) Note(r *telemetry.Record) (next bool, err error) {
	switch {
	case c.Peer != 0 && r.Peer != c.Peer:
	case r.Type == telemetry.TypeJoin:
		return false, fmt.Errorf("peer %d joined at frame %d, so its log lacks some of the match's inputs: name the host's folder", r.Peer, r.Frame)
	case r.Type != telemetry.TypeConfirm:
	case r.Frame == c.Frames:
		c.recent[r.Frame%Window] = Row(r)
		c.Frames++
		return true, nil
	case r.Frame > c.Frames:
		return false, fmt.Errorf("the log is damaged: it lacks the inputs of frame %d", c.Frames)
	case c.Peer != 0:
		return false, fmt.Errorf("the log is damaged: peer %d confirms frame %d twice", c.Peer, r.Frame)
	case c.Frames-r.Frame <= Window && Row(r) != c.recent[r.Frame%Window]:
		return false, fmt.Errorf("the log is damaged: %w of frame %d", ErrDisagree, r.Frame)
	}
	return false, nil
}
