package replay

import (
	"fmt"
	"io"
	"strings"

	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Result is what replaying a match found. Its frames are those that every peer
// in the log confirmed, or those up to a mismatch.
type Result struct {
	playback.Result
	// Verified is set unless there is a Mismatch.
	Verified bool `json:"verified"`
	// Checksums counts the recorded ones that agree with the replay.
	Checksums int `json:"checksums_checked"`
	// Outcome and Reason are the log's. One that is cut short counts as interrupted.
	Outcome   telemetry.Outcome `json:"outcome"`
	Reason    string            `json:"reason,omitempty"`
	Truncated bool              `json:"truncated"`
	Mismatch  *Mismatch         `json:"mismatch,omitempty"`
}

// Mismatch is the first checksum at which a log and its replay part.
type Mismatch struct {
	Frame int `json:"frame"`
	// Agreed is the frame of the checksum before it, or 0.
	Agreed int `json:"agreed_frame"`
	// Peer recorded it, or is 0 for the end record.
	Peer     int                `json:"peer"`
	Recorded telemetry.Checksum `json:"recorded"`
	Replayed telemetry.Checksum `json:"replayed"`
	Chips    []string           `json:"chips,omitempty"`
	// Right is the other peer, if its checksum there is the replay's.
	Right int `json:"agreeing_peer,omitempty"`
	// Input is set if the log also, or only, disagrees with itself before there.
	Input *Contradiction `json:"input,omitempty"`
}

func (m *Mismatch) Error() string {
	whose := fmt.Sprintf("peer %d", m.Peer)
	if m.Peer == 0 {
		whose = "the end record"
	}
	text := fmt.Sprintf("mismatch at frame %d", m.Frame)
	if m.Recorded != m.Replayed {
		text += fmt.Sprintf(": %s has checksum %s and the replay %s", whose, m.Recorded, m.Replayed)
	}
	if len(m.Chips) > 0 {
		text += "; they differ in " + strings.Join(m.Chips, ", ")
	}
	switch {
	case m.Input != nil:
		text += fmt.Sprintf("; the log was changed: %s", m.Input.Problem)
	case m.Right != 0:
		text += fmt.Sprintf("; peer %d agrees with the replay, so %s went astray after frame %d", m.Right, whose, m.Agreed)
	default:
		text += fmt.Sprintf("; they parted after frame %d", m.Agreed)
	}
	return text
}

// Write describes the result for a person. The mismatch is the caller's to report.
func (r Result) Write(w io.Writer) {
	fmt.Fprintf(w, "%s: %d frames, final checksum %s\n", r.Game, r.Frames, r.FinalChecksum)
	switch {
	case !r.Verified:
		fmt.Fprintf(w, "The replay parts from the log there; %d recorded checksums agree.\n", r.Checksums)
	case r.Checksums == 0:
		fmt.Fprintln(w, "The log ends before its first checksum, so there was none to check.")
	default:
		fmt.Fprintf(w, "Every recorded checksum agrees (%d).\n", r.Checksums)
	}
	switch {
	case r.Truncated:
		fmt.Fprintln(w, "The log is truncated, as when its writer is killed: it was replayed as far as it goes.")
	case r.Outcome != telemetry.Completed:
		fmt.Fprintf(w, "The match did not finish (%s: %s): it was replayed as far as it goes.\n", r.Outcome, r.Reason)
	}
}

// join adds the result of a real match's other side. The first mismatch stands,
// or else the frames that both sides confirmed.
func (r Result) join(other Result) Result {
	checksums, truncated := r.Checksums+other.Checksums, r.Truncated || other.Truncated
	if r.Verified == other.Verified && other.Frames < r.Frames || r.Verified && !other.Verified {
		r = other
	}
	r.Checksums, r.Truncated = checksums, truncated
	return r
}
