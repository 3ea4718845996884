package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/pkg/clock"
)

// The largest settings that a peer accepts.
const (
	MaxFrames          = 1 << 30 // 207 days
	MaxInputDelay      = 250
	MaxPredictionLimit = 1000
	MaxSaveInterval    = 250
	MaxTimeout         = 24 * time.Hour
)

// Settings is what the two peers of a match have in common.
type Settings struct {
	// Frames is the length of the match.
	Frames int `json:"frames"`
	// Rate is the game's frame rate, between 1 and 1,000 Hz.
	Rate clock.Rate `json:"rate"`
	// PredictionLimit is how many frames a peer may run on guesses before it
	// stalls. 0 is delay-based play.
	PredictionLimit int `json:"prediction_limit"`
	// ChecksumInterval is the number of frames between checksums. The final
	// state is always compared; 0 compares nothing else.
	ChecksumInterval int `json:"checksum_interval"`
	// SaveInterval above 1 is sparse saving: only every so many frames are
	// saved, and a rollback starts at the last of them before the wrong guess.
	SaveInterval int `json:"save_interval,omitempty"`
	// Timeout ends a match in which no frame has been confirmed for this long.
	Timeout time.Duration `json:"timeout_ns"`
	// NeverPredict holds the input bits that every guess leaves clear.
	NeverPredict uint16 `json:"never_predict"`
	// Protocol holds departures from the default protocol.
	Protocol Protocol `json:"protocol,omitzero"`
}

// Protocol holds departures from the default protocol, which is its zero value.
// All but Compact and Stagger exist to be measured: none makes a match play better.
type Protocol struct {
	// Compact says the same in under half of the bytes, with a shorter tag. Both
	// peers must have it, and it does not go with TickBound.
	Compact bool `json:"compact,omitempty"`
	// Stagger has a peer run half a frame behind the other, by turns, on a link where
	// that spares it a frame of guessing. It also stretches ticks more gently. The
	// peers need not agree on it, and it does not go with NoTimeSync or TickBound.
	Stagger bool `json:"stagger,omitempty"`
	// ResendWindow above 0 sends that many of the latest inputs in a packet,
	// instead of all that are not acknowledged.
	ResendWindow int `json:"resend_window,omitempty"`
	// SilentStalls files and sends no input during a stall.
	SilentStalls bool `json:"silent_stalls,omitempty"`
	// NoTimeSync lets a peer stay ahead of the other.
	NoTimeSync bool `json:"no_time_sync,omitempty"`
	// TickBound reads packets only on ticks, rolls back after each one, and
	// leaves the waits for ticks in the round-trip time. A simulated link then
	// also releases a packet only on a tick of its sender.
	TickBound bool `json:"tick_bound,omitempty"`
	// LooseChecksums sends each checksum once, in a packet of its own. One that
	// is lost is not compared. The final one is still repeated.
	LooseChecksums bool `json:"loose_checksums,omitempty"`
	// SummaryInterval above 0 sends a packet of statistics every so many frames.
	SummaryInterval int `json:"summary_interval,omitempty"`
	// NeutralStart guesses released buttons until the first input beyond the
	// opening ones has arrived, as a protocol does whose openings are all neutral.
	NeutralStart bool `json:"neutral_start,omitempty"`
	// DoubleFirstTick runs the first two ticks back to back.
	DoubleFirstTick bool `json:"double_first_tick,omitempty"`
}

// DefaultSettings is a match of the given length at the NTSC console's rate,
// with a prediction limit of 8, a checksum every 60 frames and a time-out of
// 10 s. The console's reset and power bits, 0001 and 0002, are never predicted.
func DefaultSettings(frames int) Settings {
	return Settings{
		Frames:           frames,
		Rate:             clock.NTSC.FrameRate(),
		PredictionLimit:  8,
		ChecksumInterval: 60,
		Timeout:          10 * time.Second,
		NeverPredict:     pad.Console,
	}
}

// Validate names the first setting that is out of range.
func (s Settings) Validate() error {
	const maxHz, maxRateTerm = 1000, 1 << 33
	if r := s.Rate; r.Seconds < 1 || r.Seconds >= maxRateTerm || r.Ticks < r.Seconds || r.Ticks > maxHz*r.Seconds {
		return fmt.Errorf("frame rate %d/%d: it must be from 1 to %d Hz", r.Ticks, r.Seconds, maxHz)
	}
	if s.Timeout <= 0 || s.Timeout > MaxTimeout {
		return fmt.Errorf("time-out %v: it must be above 0 and at most %v", s.Timeout, MaxTimeout)
	}
	if s.Protocol.Compact && s.Protocol.TickBound {
		return errors.New("the compact wire has no room for the acknowledgements of a tick-bound protocol, such as Backstep's")
	}
	if s.Protocol.Stagger && (s.Protocol.NoTimeSync || s.Protocol.TickBound) {
		return errors.New("staggered ticks need a protocol that keeps time, which Backstep's does not")
	}
	return cmp.Or(
		inRange("frames", s.Frames, 1, MaxFrames),
		inRange("prediction limit", s.PredictionLimit, 0, MaxPredictionLimit),
		inRange("checksum interval", s.ChecksumInterval, 0, MaxFrames),
		inRange("save interval", s.SaveInterval, 0, MaxSaveInterval),
		inRange("resend window", s.Protocol.ResendWindow, 0, MaxInputDelay),
		inRange("summary interval", s.Protocol.SummaryInterval, 0, MaxFrames),
	)
}

// Delay is one peer's input delay: the number of frames between reading an
// input and the frame on which it takes effect.
type Delay struct {
	// Frames is the delay at the start.
	Frames int `json:"frames"`
	// Auto lets the delay follow the round-trip time from there.
	Auto bool `json:"auto,omitempty"`
	// Changes sets the delay at chosen frames, in rising order of frame.
	Changes []DelayChange `json:"changes,omitempty"`
}

// DelayChange sets the input delay to Frames when the peer reaches frame At.
type DelayChange struct {
	At     int `json:"at_frame"`
	Frames int `json:"frames"`
}

// Validate names the first value that is out of range.
func (d Delay) Validate() error {
	err := inRange("input delay", d.Frames, 0, MaxInputDelay)
	earliest := 0
	for _, change := range d.Changes {
		err = cmp.Or(err,
			inRange("frame of an input delay change", change.At, earliest, MaxFrames),
			inRange("input delay", change.Frames, 0, MaxInputDelay))
		earliest = change.At + 1
	}
	return err
}

func inRange(name string, value, low, high int) error {
	if value < low || value > high {
		return fmt.Errorf("%s %d: it must be from %d to %d", name, value, low, high)
	}
	return nil
}
