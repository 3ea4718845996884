package rundir

import (
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Window is how many frames a reader of a log must remember. It exceeds the
// deepest rollback plus the furthest that one peer can be ahead of the other.
const Window = 4096

// ErrDisagree says that the peers of a log confirm different inputs for one frame.
var ErrDisagree = errors.New("its peers disagree on the inputs")

// Confirmed picks the true inputs out of a log's records, in constant memory.
// The zero value takes each frame from whichever peer had it first.
type Confirmed struct {
	// Peer, if 1 or 2, leaves the other's records out.
	Peer int
	// Frames is how many have been confirmed so far.
	Frames int

	recent [Window]telemetry.Inputs
}

// Note takes each record in turn, and reports whether its Inputs are those of the next frame.
func (c *Confirmed) Note(r *telemetry.Record) (next bool, err error) {
	switch {
	case r.Type != telemetry.TypeConfirm || c.Peer != 0 && r.Peer != c.Peer:
	case r.Frame == c.Frames:
		c.recent[r.Frame%Window] = r.Inputs
		c.Frames++
		return true, nil
	case r.Frame > c.Frames:
		return false, fmt.Errorf("the log is damaged: it lacks the inputs of frame %d", c.Frames)
	case c.Peer != 0:
		return false, fmt.Errorf("the log is damaged: peer %d confirms frame %d twice", c.Peer, r.Frame)
	case c.Frames-r.Frame <= Window && r.Inputs != c.recent[r.Frame%Window]:
		return false, fmt.Errorf("the log is damaged: %w of frame %d", ErrDisagree, r.Frame)
	}
	return false, nil
}
