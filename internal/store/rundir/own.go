package rundir

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

// MaxSummaryBytes bounds a summary.json.
const MaxSummaryBytes = 16 * files.MiB

// matchState matches the states that a join, or the explanation of a desync, leaves.
var matchState = regexp.MustCompile(`^(peer[1-9]\d?|join)-frame\d+\.state$`)

// IsState reports whether a run's file of that name holds the game's memory.
func IsState(name string) bool {
	return name == StartState || name == StartSRAM || matchState.MatchString(name)
}

// OwnFiles lists the files of the run in a folder, and none if it holds no run.
func OwnFiles(path string) ([]string, error) {
	own, _, err := sortOut(path)
	return own, err
}

// sortOut divides the files with a run's names into the run's own and the
// user's. A name is not enough: a start belongs to the run only if the run began from it.
func sortOut(path string) (own, others []string, err error) {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); IsState(name) || slices.Contains([]string{Events, Timings, LinkLog, Summary, partialSummary}, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, nil, err
	}
	game, described := gameIn(path)
	holdsRun := described || slices.Contains(names, Events) || slices.Contains(names, Timings) || slices.Contains(names, LinkLog)
	starts := map[string]string{StartState: game.StateSHA256, StartSRAM: game.SRAMSHA256}
	for _, name := range names {
		if digest, isStart := starts[name]; holdsRun && (!isStart || hasDigest(filepath.Join(path, name), digest)) {
			own = append(own, name)
		} else {
			others = append(others, name)
		}
	}
	return own, others, err
}

// gameIn is the game of the run in a folder, by its summary or else by its log.
func gameIn(path string) (game sim.Description, found bool) {
	var summary struct {
		Game    sim.Description
		Outcome string
	}
	text, err := files.ReadText(filepath.Join(path, Summary), MaxSummaryBytes)
	if err == nil && json.Unmarshal(text, &summary) == nil && summary.Outcome != "" && summary.Game.Kind != "" {
		return summary.Game, true
	}
	log, err := Open(filepath.Join(path, Events))
	if err != nil {
		return game, false
	}
	defer log.Close()
	s, err := log.Spec()
	return s.Game, err == nil
}

func hasDigest(path, digest string) bool {
	if digest == "" {
		return false
	}
	data, err := games.ReadState(path)
	return err == nil && sim.Digest(data) == digest
}
