package replay

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Result is what replaying a match found. Its frames are those that every peer
// in the log confirmed (in a session, the host), or those up to a mismatch.
type Result struct {
	playback.Result
	// Verified is set unless there is a Mismatch or a WrongFigure.
	Verified bool `json:"verified"`
	// Checksums counts the recorded ones that agree with the replay.
	Checksums int `json:"checksums_checked"`
	// Outcome and Reason are the log's. One that is cut short counts as interrupted.
	Outcome   telemetry.Outcome `json:"outcome"`
	Reason    string            `json:"reason,omitempty"`
	Truncated bool              `json:"truncated"`
	Mismatch  *Mismatch         `json:"mismatch,omitempty"`
	// Mended are the desyncs that the log records and that the match outlived.
	Mended []Mended `json:"mended_desyncs,omitempty"`
	// Revision is set if the log was recorded under another machine revision.
	Revision *OtherRevision `json:"other_revision,omitempty"`
	// FiguresChecked is set if the run has stored figures, and the log gives the same.
	FiguresChecked bool     `json:"figures_checked"`
	WrongFigure    string   `json:"wrong_figure,omitempty"`
	Warnings       []string `json:"warnings,omitempty"`

	// playedOut is set if a match that had a desync went on to its last frame.
	playedOut bool
}

// Mended says that a peer's checksums left the replay's at a frame, until it took the host's state.
type Mended struct {
	Peer  int `json:"peer"`
	Frame int `json:"frame"`
}

// OtherRevision says that the emulation has changed since a log was recorded.
type OtherRevision struct {
	Recorded int `json:"recorded"`
	Replayed int `json:"replayed"`
	// Version is that of the snesbench that wrote the log.
	Version string `json:"version"`
}

// noteFigures takes the outcome of a store.Recheck.
func (r *Result) noteFigures(err error) {
	if _, unchecked := errors.AsType[store.UncheckedError](err); unchecked {
		r.Warnings = append(r.Warnings, err.Error())
	} else if r.FiguresChecked = err == nil; err != nil {
		r.Verified, r.WrongFigure = false, err.Error()
	}
}

// blamesRevision reports whether another revision explains the mismatch. It
// cannot explain a log that disagrees with itself, nor one whose other peer agrees with the replay.
func (r Result) blamesRevision() bool {
	return r.Revision != nil && r.Mismatch != nil && r.Mismatch.Input == nil && r.Mismatch.Right == 0
}

// recordsDesync reports whether the mismatch is the one with which the log says that the match ended.
func (r Result) recordsDesync() bool {
	m := r.Mismatch
	return m != nil && r.Outcome == telemetry.Desync && m.Right != 0 && m.Input == nil
}

// Err says why the result is not verified, or is nil.
func (r Result) Err() error {
	var problems []error
	if r.blamesRevision() {
		cause := &sim.MismatchError{What: sim.RevisionMismatch, Ours: strconv.Itoa(r.Revision.Replayed), Theirs: strconv.Itoa(r.Revision.Recorded)}
		problems = append(problems, fmt.Errorf("%w\nThe log was recorded with %w; replay it with the snesbench that wrote it, version %s", r.Mismatch, cause, r.Revision.Version))
	} else if r.Mismatch != nil {
		problems = append(problems, r.Mismatch)
	}
	if r.WrongFigure != "" {
		problems = append(problems, errors.New(r.WrongFigure))
	}
	return errors.Join(problems...)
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
	// Right is another peer, if its checksum there is the replay's.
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

// Write describes the result for a person. Err is the caller's to report.
func (r Result) Write(w io.Writer) {
	fmt.Fprintf(w, "%s: %d frames, final checksum %s\n", r.Game, r.Frames, r.FinalChecksum)
	switch {
	case r.Mismatch != nil:
		fmt.Fprintf(w, "The replay parts from the log there; %d recorded checksums agree.\n", r.Checksums)
	case len(r.Mended) > 0:
		first := r.Mended[0]
		fmt.Fprintf(w, "As the log records, peer %d had gone astray by frame %d, and took the host's state", first.Peer, first.Frame)
		if len(r.Mended) > 1 {
			fmt.Fprintf(w, " (%d such desyncs in all)", len(r.Mended))
		}
		fmt.Fprintf(w, ".\nEvery other recorded checksum agrees (%d).\n", r.Checksums)
	case r.Checksums == 0:
		fmt.Fprintln(w, "The log ends before its first checksum, so there was none to check.")
	default:
		fmt.Fprintf(w, "Every recorded checksum agrees (%d).\n", r.Checksums)
	}
	if r.FiguresChecked {
		fmt.Fprintln(w, "The log gives the same figures as its summary.")
	}
	switch {
	case r.Truncated:
		fmt.Fprintln(w, "The log is truncated, as when its writer is killed: it was replayed as far as it goes.")
	case r.Outcome != telemetry.Completed && !r.playedOut:
		fmt.Fprintf(w, "The match did not finish (%s: %s): it was replayed as far as it goes.\n", r.Outcome, r.Reason)
	}
}

// joinSession adds the result of a further side of a session. The first mismatch
// stands, or else the host's frames, or else those of the side that got furthest.
func (r Result) joinSession(other Result, hosted bool) Result {
	checksums, mended := r.Checksums+other.Checksums, r.Mended
	for _, one := range other.Mended {
		if !slices.Contains(mended, one) {
			mended = append(mended, one)
		}
	}
	if r.Verified && (!other.Verified || !hosted && other.Frames > r.Frames) {
		r = other
	}
	r.Checksums, r.Mended = checksums, mended
	return r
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
