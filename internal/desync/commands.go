package desync

import (
	"slices"
	"strconv"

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

// SuggestStates adds the commands with which two machines each make their state
// of a frame, and the one that compares those. Each side's command plays its
// run, and takes --frames and --save-state.
func (e *Explanation) SuggestStates(frame int, where [2]string, play [2][]string) {
	files := [2]string{"a.state", "b.state"}
	for i, file := range files {
		e.Suggest(where[i], slices.Concat(play[i], []string{"--frames", strconv.Itoa(frame), "--save-state", file})...)
	}
	e.Suggest("then, with both files on one machine", "diff", files[0], files[1])
}
