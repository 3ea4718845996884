package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

// The largest session.
const (
	MaxPlayers    = telemetry.MaxPlayers
	MaxSpectators = telemetry.MaxSpectators
	MaxInputWords = telemetry.MaxInputWords
	MaxStateSize  = 32 << 20 // bytes
)

// Host is the peer that decides who is in the match, and whose state counts.
const Host = 1

// SessionSettings is what all the peers of a session have in common. The players
// are peers 1 to Players, and the spectators are numbered after them.
type SessionSettings struct {
	Settings
	Players int `json:"player_count"`
	// InputWords is the width of one player's input, in 16-bit words.
	// NeverPredict applies to the first.
	InputWords int `json:"input_words"`
	Spectators int `json:"spectators,omitempty"`
	// DropAfter is how long a player may be silent before the host drops it and
	// the others play on. With 0, the loss of any player is a time-out.
	DropAfter time.Duration `json:"drop_after_ns,omitempty"`
	// Resync makes a peer that differs from the host take the host's state and go
	// on. The outcome is still a desync.
	Resync bool `json:"resync,omitempty"`
}

// Shape is what a log needs to know of the session. It is zero for one that a
// [Peer] could play, which uses version 1 of the wire and of the log.
func (s SessionSettings) Shape() telemetry.Shape {
	if s.Players == 2 && s.InputWords == 1 && s.Spectators == 0 && s.DropAfter == 0 && !s.Resync {
		return telemetry.Shape{}
	}
	return telemetry.Shape{Players: s.Players, InputWords: s.InputWords, Spectators: s.Spectators}
}

// Validate names the first setting that is out of range.
func (s SessionSettings) Validate() error {
	if err := cmp.Or(s.Settings.Validate(), inRange("players", s.Players, 2, MaxPlayers),
		inRange("words of an input", s.InputWords, 1, MaxInputWords), inRange("spectators", s.Spectators, 0, MaxSpectators)); err != nil {
		return err
	}
	if s.DropAfter < 0 || s.DropAfter >= s.Timeout {
		return fmt.Errorf("dropping a player after %v: that must be from 0 to less than the time-out of %v", s.DropAfter, s.Timeout)
	}
	if !s.Shape().IsZero() && (s.Protocol.Compact || s.Protocol.Stagger) {
		return errors.New("the compact wire and staggered ticks are for two players, without wide inputs, spectators, leaving or resync")
	}
	if !s.Shape().IsZero() && s.Protocol != (Protocol{SummaryInterval: s.Protocol.SummaryInterval}) {
		return errors.New("only the default protocol has more than two players, wide inputs, spectators, leaving or resync")
	}
	return nil
}

// Batch is the operations of one tick, with every player's input.
type Batch struct {
	// Ops have only the first words of players 1 and 2 in their own Inputs.
	Ops []Op
	// Inputs has a row of Stride words for each OpAdvance, in order: player 1's
	// words, then player 2's, and so on.
	Inputs []uint16
	Stride int
}

// All yields each operation, with its row of inputs if it is an OpAdvance.
func (b *Batch) All() iter.Seq2[*Op, []uint16] {
	return func(yield func(*Op, []uint16) bool) {
		rest := b.Inputs
		for i := range b.Ops {
			var row []uint16
			if b.Ops[i].Kind == OpAdvance {
				row, rest = rest[:b.Stride:b.Stride], rest[b.Stride:]
			}
			if !yield(&b.Ops[i], row) {
				return
			}
		}
	}
}

// SessionGame is a [Game] for any number of players.
type SessionGame interface {
	// RunBatch is as Game.Run. It must not keep or change the batch.
	RunBatch(batch *Batch, sums []uint64) ([]uint64, error)
}

// Live stands for the running state where a slot is exported.
const Live = -1

// StateFiler carries a game's state from the host to a peer that joins late,
// comes back or has desynced.
type StateFiler interface {
	// Export returns the state in a slot, or the Live one, for the caller to keep.
	Export(slot int) ([]byte, error)
	// Import replaces the running state, or fails and changes nothing. The bytes
	// come from the network: it must check them as it would a file.
	Import(state []byte) error
}
