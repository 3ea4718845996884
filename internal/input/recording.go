// Package input supplies button presses from outside the lab: inputs files,
// other emulators' movies, Slippi replays, and a live pad.
//
// An input is a 16-bit word in the order of $4218.
package input

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/pkg/clock"
)

// Reset is the console's reset button, which travels in player 1's word.
const Reset uint16 = pad.Reset

// MaxFrames is over 150 hours of play, and 512 MiB of memory.
const MaxFrames = 1 << 25

var errTooLong = fmt.Errorf("it has more than the limit of %d frames", MaxFrames)

// Recording is every player's inputs for each frame.
type Recording struct {
	Frames []pad.Row
	// Players is how many of each frame's words the file holds.
	Players int
	// Bytes is the width of a game's own input, or 0 if the words are pads.
	Bytes int `json:",omitempty"`
	// Wide has every word of each frame, if a player has several. Frames has the first.
	Wide [][]uint16 `json:",omitempty"`
	// Warnings says what the file held that cannot be played as it was recorded.
	Warnings []string
	// StateSHA256 and Console are the state and the flags with which a run's game began, if it had any.
	StateSHA256 string   `json:"-"`
	Console     []string `json:"-"`

	// What the file says of its game, if anything. Hashes are in hex.
	crc32, sha1, sha256 string
	region              *clock.Region
	// unheaded says that no heading vouches for the columns being players.
	unheaded bool
	// portOneTap says that the first four pads share a multitap in port 1.
	portOneTap bool
}

// Len is the number of frames.
func (r *Recording) Len() int { return len(r.Frames) }

// At returns a frame's inputs. Past the end the pads are released.
func (r *Recording) At(frame int) pad.Row {
	if frame < 0 || frame >= len(r.Frames) {
		return pad.Row{}
	}
	return r.Frames[frame]
}

// Shift plays every input offset frames later, or earlier if that is negative.
func (r *Recording) Shift(offset int) error {
	switch {
	case offset > MaxFrames-r.Len():
		return fmt.Errorf("with an input offset of %d, %w", offset, errTooLong)
	case offset > 0:
		if r.Frames = slices.Concat(make([]pad.Row, offset), r.Frames); r.Wide != nil {
			r.Wide = slices.Concat(make([][]uint16, offset), r.Wide)
		}
	case offset < 0 && offset <= -r.Len():
		return fmt.Errorf("an input offset of %d skips all %d frames of the inputs", offset, r.Len())
	default:
		r.Frames, r.Wide = r.Frames[-offset:], r.Wide[min(-offset, len(r.Wide)):]
	}
	return nil
}

// Game identifies the cartridge that a recording is about to be played on.
type Game struct {
	CRC32  uint32 // zero if unknown
	SHA1   [20]byte
	SHA256 [32]byte
	Region clock.Region
}

// Mismatches warns of the ways in which the recording was made for another game.
func (r *Recording) Mismatches(game Game) []string {
	var warnings []string
	compare := func(kind, recorded string, actual []byte) {
		if loaded := hex.EncodeToString(actual); recorded != "" && !strings.EqualFold(recorded, loaded) {
			warnings = append(warnings, fmt.Sprintf(
				"the inputs were recorded on another ROM (%s %s; this one has %s): they play, but will not do the same things",
				kind, strings.ToLower(recorded), loaded))
		}
	}
	if game.CRC32 != 0 {
		compare("CRC-32", r.crc32, binary.BigEndian.AppendUint32(nil, game.CRC32))
	}
	compare("SHA-1", r.sha1, game.SHA1[:])
	compare("SHA-256", r.sha256, game.SHA256[:])
	if r.region != nil && *r.region != game.Region {
		warnings = append(warnings, fmt.Sprintf("the inputs were recorded on a console of region %v, and this one is %v: --region %[1]v matches them", *r.region, game.Region))
	}
	return warnings
}

// Add appends a frame, given the words of each player in turn.
func (r *Recording) Add(words []uint16) error {
	if len(r.Frames) == MaxFrames {
		return errTooLong
	}
	if width := pad.Words(r.Bytes); width > 1 {
		if r.Len()*len(words) >= maxWideWords {
			return fmt.Errorf("it has more than the limit of %d frames of such inputs", r.Len())
		}
		r.Wide, r.Players = append(r.Wide, slices.Clone(words)), len(words)/width
		r.Frames = append(r.Frames, pad.FrameOf(words, r.Players).First)
		return nil
	}
	var frame pad.Row
	r.Players = max(r.Players, copy(frame[:], words))
	r.Frames = append(r.Frames, frame)
	return nil
}

// RecordedOn notes the SHA-256, in hex, of the ROM that a log was played on.
func (r *Recording) RecordedOn(sha256 string) { r.sha256 = sha256 }

func (r *Recording) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}
