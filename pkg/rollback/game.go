// Package rollback is a rollback engine for two to eight players and their
// spectators. It does no I/O, reads no clock and never runs the game: a [Session]
// is told the time and handed packets, and answers with packets to send and
// operations for the game to run. Virtual time (package match) and a socket are
// two drivers of the same session. A [Peer] is a session of two players with one
// 16-bit word each.
package rollback

import "fmt"

// OpKind says what an [Op] asks of the game.
type OpKind uint8

// The operations.
const (
	OpSave     OpKind = iota // copy the live state into Slot
	OpLoad                   // copy Slot into the live state
	OpAdvance                // run one frame with Inputs
	OpChecksum               // hash the state in Slot
)

// Op is one request of the engine to the game.
type Op struct {
	Kind OpKind
	// Shown is set on an OpAdvance that the player sees and hears. A frame must
	// leave the same state whether it is shown or not.
	Shown bool
	// Inputs holds the words of players 1 and 2 for an OpAdvance.
	Inputs [2]uint16
	// Slot is below Settings.Slots, and is saved before it is loaded or hashed.
	Slot int
	// Frame is the frame to run, or the frame before which the slot's state stands.
	Frame int
}

// String describes the operation, for example "advance 7 8000 0000 shown".
func (op Op) String() string {
	switch op.Kind {
	case OpSave:
		return fmt.Sprintf("save %d", op.Frame)
	case OpLoad:
		return fmt.Sprintf("load %d", op.Frame)
	case OpChecksum:
		return fmt.Sprintf("checksum %d", op.Frame)
	}
	text := fmt.Sprintf("advance %d %04x %04x", op.Frame, op.Inputs[0], op.Inputs[1])
	if op.Shown {
		text += " shown"
	}
	return text
}

// Game is a deterministic simulation that owns its saved states. It gets whole
// batches, so it can sit behind a pipe or on another core.
type Game interface {
	// Run does the operations in order, appends one value to sums for each
	// OpChecksum, and returns sums. It must not keep either slice. An error
	// ends the match.
	Run(ops []Op, sums []uint64) ([]uint64, error)
}

// Source is one player's inputs. The engine asks for each frame once, in order.
// A live pad returns what is held now; a script returns that frame's word.
type Source interface {
	Input(frame int) uint16
}

// SourceFunc makes a function a [Source].
type SourceFunc func(frame int) uint16

// Input calls f.
func (f SourceFunc) Input(frame int) uint16 { return f(frame) }

// Saved names a confirmed state that is still in one of the game's slots.
type Saved struct {
	Frame, Slot int
}
