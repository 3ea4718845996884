package desync

import (
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Command is a line for the user's shell.
type Command struct {
	Purpose string `json:"purpose"`
	Line    string `json:"line"`
}

// Suggest adds a snesbench command with the given arguments.
func (e *Explanation) Suggest(purpose string, args ...string) {
	e.Commands = append(e.Commands, Command{purpose, "snesbench " + shellescape.QuoteCommand(args)})
}

// SuggestDiff adds the command that compares two paths.
func (e *Explanation) SuggestDiff(purpose, a, b string) {
	e.Suggest(purpose, "diff", operand(a), operand(b))
}

// operand keeps a path that starts with a dash from being read as a flag.
func operand(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

// SuggestStates adds the commands with which two machines each make their state
// of a frame, and the one that compares those. Each side's command plays its
// run, and takes --frames and --save-state.
func (e *Explanation) SuggestStates(frame int, where [2]string, play [2][]string) {
	files := [2]string{"a.state", "b.state"}
	for i, file := range files {
		e.Suggest(where[i], slices.Concat(play[i], []string{"--frames", strconv.Itoa(frame), "--save-state", file})...)
	}
	e.SuggestDiff("then, with both files on one machine", files[0], files[1])
}
