// Package desync traces a mismatch as far as the data allows: to a frame, a
// chip and a field when both sides are at hand, and to a range of frames when
// only their checksums are.
package desync

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/sim"
)

// ListedDifferences is the most that an explanation holds, unless all are asked for.
const ListedDifferences = 24

// Explanation is what is known of a mismatch. The state of frame N is the one
// before frame N runs.
type Explanation struct {
	Sides [2]string `json:"sides"`
	// Summary is the finding in a sentence.
	Summary string `json:"summary"`
	// Frames holds the first frame that differs. Two bare states have none.
	Frames      *Range           `json:"first_frame,omitempty"`
	Chips       []string         `json:"chips,omitempty"`
	Differences []sim.Difference `json:"differences,omitempty"`
	// Unlisted counts the differences left out.
	Unlisted int      `json:"unlisted,omitempty"`
	Writers  []Writer `json:"writers,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	// States are the paths of the state files left for inspection.
	States   []string  `json:"states,omitempty"`
	Commands []Command `json:"commands,omitempty"`

	// valuesOf is the frame whose states two runs' differences are from.
	valuesOf int
}

// Range is a span of frames, both ends included.
type Range struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Pair is both sides' state files for one frame.
type Pair struct {
	Frame int
	// Sides name them for people and in file names, as in "peer 1".
	Sides [2]string
	Files [2][]byte
}

// Explain says where a pair differs, as the first that does, and leaves both
// states in a folder.
func Explain(game sim.Differ, pair Pair, folder string) (*Explanation, error) {
	differences, err := game.Diff(pair.Files[0], pair.Files[1])
	if err != nil && !errors.Is(err, sim.NoFields) {
		return nil, err
	}
	e := Between(pair.Sides, pair.Frame-1, pair.Frame, ChipsOf(differences))
	e.Summary += NameFirst(differences)
	e.List(differences, ListedDifferences)
	for i, side := range pair.Sides {
		path, err := writeState(folder, side, pair.Frame, pair.Files[i])
		if err != nil {
			return nil, err
		}
		e.States = append(e.States, path)
	}
	if err == nil {
		e.SuggestDiff("compare the states", e.States[0], e.States[1])
	}
	return e, nil
}

// Between explains from checksums alone: the sides agreed on one frame (-1 for
// none) and differed on a later one, in the given chips if those are known.
func Between(sides [2]string, agreed, differed int, chips []string) *Explanation {
	e := &Explanation{Sides: sides, Frames: &Range{agreed + 1, differed}, Chips: chips}
	when := fmt.Sprintf("at frame %d", differed)
	if e.Frames.From < differed {
		when = fmt.Sprintf("between frames %d and %d", e.Frames.From, differed)
	}
	e.Summary = fmt.Sprintf("%s and %s first differ %s", sides[0], sides[1], when)
	if len(chips) > 0 {
		e.Summary += ", in " + strings.Join(chips, ", ")
	}
	return e
}

// NameFirst ends a summary with the first difference, for a state that has no chips to name.
func NameFirst(differences []sim.Difference) string {
	if len(differences) == 0 || differences[0].Chip != "" {
		return ""
	}
	return fmt.Sprintf(": %s is %s and %s", differences[0].Field, differences[0].A, differences[0].B)
}

// ChipsOf names the chips that have a difference, each once.
func ChipsOf(differences []sim.Difference) []string {
	var chips []string
	for _, d := range differences {
		if d.Chip != "" && !slices.Contains(chips, d.Chip) {
			chips = append(chips, d.Chip)
		}
	}
	return chips
}

// List keeps at most limit differences, shared evenly between the chips so that
// one noisy memory cannot hide a register.
func (e *Explanation) List(differences []sim.Difference, limit int) {
	rank, seen := make([]int, len(differences)), map[string]int{}
	for i, d := range differences {
		rank[i] = seen[d.Chip]
		seen[d.Chip]++
	}
	cutoff := len(differences)
	if len(differences) > limit {
		cutoff = max(slices.Sorted(slices.Values(rank))[limit], 1)
	}
	e.Differences = nil
	for i, d := range differences {
		if rank[i] < cutoff {
			e.Differences = append(e.Differences, d)
		}
	}
	e.Unlisted = len(differences) - len(e.Differences)
}

// Notef adds a remark.
func (e *Explanation) Notef(format string, args ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
}

// Write prints the explanation for a person.
func (e *Explanation) Write(w io.Writer) {
	fmt.Fprintln(w, e.Summary)
	if len(e.Differences) > 0 {
		columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintf(columns, "  field\t%s\t%s\n", e.Sides[0], e.Sides[1])
		for _, d := range e.Differences {
			fmt.Fprintf(columns, "  %s\t%s\t%s\n", d.Field, d.A, strings.TrimSpace(d.B+"\t"+d.Symbol))
		}
		_ = columns.Flush() // like the prints around it, it leaves errors to w's owner
	}
	if e.Unlisted > 0 {
		fmt.Fprintf(w, "  and %d more, which `snesbench diff --all` lists\n", e.Unlisted)
	}
	e.writeWriters(w)
	for _, note := range e.Notes {
		fmt.Fprintln(w, note)
	}
	for _, command := range e.Commands {
		fmt.Fprintf(w, "%s:\n  %s\n", command.Purpose, command.Line)
	}
}

// stateName ends the name of every state file left in a folder.
const stateName = "-frame%d.state"

func writeState(folder, side string, frame int, file []byte) (string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	path := filepath.Join(folder, strings.ReplaceAll(side, " ", "")+fmt.Sprintf(stateName, frame))
	return path, files.Write(path, file)
}
