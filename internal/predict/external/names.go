package external

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/pkg/rollback"
)

const (
	// Prefix stands before a command, where a user names a predictor.
	Prefix = "exec:"
	// labelPrefix differs from Prefix, so that what is copied from a log starts nothing.
	labelPrefix = "program:"
)

// Command gives the command in a predictor's name, if it has one.
func Command(name string) (command string, ok bool) {
	if len(name) < len(Prefix) || !strings.EqualFold(name[:len(Prefix)], Prefix) {
		return "", false
	}
	return strings.TrimSpace(name[len(Prefix):]), true
}

// IsLabel reports whether a name is that of a program in a log.
func IsLabel(name string) bool { return strings.HasPrefix(name, labelPrefix) }

// Check reports whether a user may give this name. It starts nothing.
func Check(name string) error {
	if command, ok := Command(name); ok {
		_, err := program.Split(command)
		return err
	}
	if IsLabel(name) {
		return fmt.Errorf("%s is what a log calls a program: give its command, as %sCOMMAND", name, Prefix)
	}
	if _, err := rollback.NewPredictor(name); err != nil {
		return fmt.Errorf("%w, or %sCOMMAND for a program", err, Prefix)
	}
	return nil
}

// SplitNames reads a comma list of predictors. A comma belongs to the command before
// it, unless it is outside quotes and another predictor follows.
func SplitNames(list string) (names []string) {
	for piece := range strings.SplitSeq(list, ",") {
		if last := len(names) - 1; last >= 0 && continues(names[last], piece) {
			names[last] += "," + piece
		} else {
			names = append(names, strings.TrimLeft(piece, " \t"))
		}
	}
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	return names
}

func continues(name, piece string) bool {
	command, ok := Command(name)
	if !ok {
		return false
	}
	piece = strings.ToLower(strings.TrimSpace(piece))
	_, unfinished := program.Split(command)
	return command != "" && unfinished != nil || !strings.HasPrefix(piece, Prefix) && !slices.Contains(rollback.PredictorNames(), piece)
}
