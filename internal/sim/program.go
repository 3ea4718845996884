package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/pkg/clock"
)

// External is the kind of a game that is another program.
const External Kind = "program"

// Program identifies such a game. It never holds the command, so that no file can start one.
type Program struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// SHA256 is of the command's words and of the files that they name. It need
	// not match: builds for two processors are there to be compared.
	SHA256     string     `json:"sha256,omitempty"`
	Rate       clock.Rate `json:"rate"`
	InputBytes int        `json:"input_bytes"`
}

// String is the program's name and version.
func (p *Program) String() string { return strings.TrimSpace(p.Name + " " + p.Version) }

// matched lists what must be equal of two programs. Either may be nil.
func (p *Program) matched(theirs *Program) []MismatchError {
	p, theirs = cmp.Or(p, &Program{}), cmp.Or(theirs, &Program{})
	rate := func(p *Program) string { return fmt.Sprintf("%d/%d", p.Rate.Ticks, p.Rate.Seconds) }
	return []MismatchError{
		{"program", p.String(), theirs.String()},
		{"frame rate", rate(p), rate(theirs)},
		{"width of input", fmt.Sprint(p.InputBytes, " bytes"), fmt.Sprint(theirs.InputBytes, " bytes")},
	}
}

// ProgramSource says how to start a program on this host.
type ProgramSource struct {
	Command string
	// Dir is the folder it runs in, or empty for the working folder.
	Dir string
	// Timeout is how long an answer may take, or 0 for the default. It also serves
	// a predictor and a netcode that are programs.
	Timeout time.Duration
}

// Args are the command-line flags that start the same program again.
func (s ProgramSource) Args() (args []string) {
	if s.Command != "" {
		args = append(args, "--game-cmd", s.Command)
	}
	if s.Command != "" && s.Dir != "" {
		args = append(args, "--game-dir", s.Dir)
	}
	if s.Timeout != 0 {
		args = append(args, "--program-timeout", s.Timeout.String())
	}
	return args
}

// InputBytes is the width of a game's own input, or 0 if it takes pads.
func (d Description) InputBytes() int {
	if d.Program == nil {
		return 0
	}
	return min(max(d.Program.InputBytes, 1), pad.MaxBytes)
}

// InputWords is how many words hold one player's input.
func (d Description) InputWords() int { return pad.Words(d.InputBytes()) }

// A Frame is one frame's inputs at any width.
type Frame = pad.Frame

// Row is all the words of one of the game's frames.
func (d Description) Row(frame Frame) []uint16 {
	return frame.Append(nil, d.Players(), d.InputWords())
}

// FirstWords are all of the frames, if their game takes pads.
func FirstWords(frames []Frame) []Inputs {
	inputs := make([]Inputs, len(frames))
	for i, frame := range frames {
		inputs[i] = frame.First
	}
	return inputs
}

// Play is Advance at any width.
func Play(instance Instance, frame Frame, shown bool) error {
	if row := frame.Wide(); row != nil {
		return instance.AdvanceWide(row, shown)
	}
	return instance.Advance(frame.First, shown)
}

// A Reporter is a Simulation that can say more of a state than another copy needs
// to go on from it. Find it with Optional.
type Reporter interface {
	// Report is Export for a person, who may want to compare two states.
	Report(slot int) ([]byte, error)
}

// StateFile is the fullest file that an instance can give of a slot.
func StateFile(instance Instance, slot int) ([]byte, error) {
	if reporter, ok := Optional[Reporter](instance); ok {
		return reporter.Report(slot)
	}
	return instance.Export(slot)
}

// A Stopwatch is a Simulation whose calls return before their work is done, so that
// no clock around them can time it. Find it with Optional.
type Stopwatch interface {
	// StartTiming makes every later call wait for its work. The clock that it
	// returns counts that work alone.
	StartTiming() (worked func() time.Duration)
}

// Files are those of a game that no output may replace, other than its start.
func (s Source) Files() []string {
	return append([]string{s.ROM, s.Firmware, s.Core.Path, s.Symbols}, program.Config{Command: s.Program.Command, Dir: s.Program.Dir}.Files()...)
}

// Needs fails if something is wanted that the game is known to lack.
func (g *Game) Needs(wanted bool, lack Lack) error {
	if !wanted || !slices.Contains(g.Lacks, lack) {
		return nil
	}
	word := map[Lack]string{NoPicture: "picture", NoStateFiles: "state", NoBitFlips: "flip"}[lack]
	return fmt.Errorf("%w: its program does not declare `can %s`", lack, word)
}

// WantPictures warns a game that pictures will be asked for. A program's is fetched
// only then, and must be kept before a load, as in running ahead.
func WantPictures(instance Instance) { _, _ = instance.Picture() } // the next call reports a failure
