// Package replay rebuilds a match from its log, on one machine with no network:
// to check it, and to show what each player saw.
package replay

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Log is a log whose header has been read. Every pass over it opens the file
// anew, so nothing of its records is kept in memory.
type Log struct {
	Path string
	Spec spec.Spec
	// Peers are those whose records it holds: both, or the one that wrote it alone.
	Peers []int

	header telemetry.Header
}

// OpenLog reads the header of a run folder's log, or of a log by its own path.
func OpenLog(path string) (*Log, error) {
	file, err := rundir.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	l := &Log{Path: file.Path, Peers: []int{1, 2}, header: file.Header()}
	if l.Spec, err = file.Spec(); err != nil {
		return nil, err
	}
	if err := l.Spec.Config().Settings.Validate(); err != nil {
		return nil, fmt.Errorf("%s: the header describes no possible match: %w", l.Path, err)
	}
	switch peer := l.header.Peer; peer {
	case 0:
	case 1, 2:
		l.Peers = []int{peer}
	default:
		return nil, fmt.Errorf("%s: the header's peer is %d, not 1 or 2", l.Path, peer)
	}
	return l, nil
}

var errNoStart = errors.New("cannot replay")

const revisionMismatch = "machine revision"

func isOtherRevision(err error) bool {
	mismatch, ok := errors.AsType[*sim.MismatchError](err)
	return ok && mismatch.What == revisionMismatch
}

// OpenGame opens the game that was played, with its start from the log's folder.
// The source need only name the user's own files. Another ROM or machine revision
// gives a *sim.MismatchError.
func (l *Log) OpenGame(source sim.Source) (*sim.Game, error) {
	if l.Spec.Game.Kind == sim.Arena && source.ROM != "" {
		return nil, &RequestError{fmt.Sprintf("%s was played in the arena, which has no cartridge: leave out --rom", l.Path)}
	}
	folder := rundir.Log{Folder: filepath.Dir(l.Path)}
	start, err := folder.Start(l.Spec.Game)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoStart, err)
	}
	game, err := games.Reopen(l.Spec.Game, source, start)
	if err == nil {
		err = l.playedOn(game)
	}
	if mismatch, ok := errors.AsType[*sim.MismatchError](err); ok {
		err = fmt.Errorf("%s was recorded with %w%s", l.Path, err, l.remedy(mismatch))
	}
	return game, err
}

// playedOn holds a game against both places where the header names it.
func (l *Log) playedOn(game *sim.Game) error {
	outline := l.Spec.Game
	outline.Revision, outline.ROMSHA256 = l.header.MachineRevision, l.header.ROMSHA256
	return cmp.Or(game.Description.Match(l.Spec.Game), game.Description.Match(outline))
}

func (l *Log) remedy(mismatch *sim.MismatchError) string {
	switch {
	case mismatch.What == revisionMismatch:
		return fmt.Sprintf("; replay it with the snesbench that wrote it, version %s", cmp.Or(l.header.Build.Version, "unknown"))
	case mismatch.What == "ROM" && l.Spec.Game.BuiltIn:
		return "; it was played on the built-in game, which needs no --rom"
	case mismatch.What == "ROM":
		return fmt.Sprintf("; give the ROM of %s with --rom", l.Spec.Game)
	}
	return ""
}

// Match is a game with its log, or with the logs of both sides of a real match.
type Match struct {
	Game *sim.Game
	Logs []*Log
}

// Open opens the match of one log, or of the two sides' logs in the order of their peers.
func Open(paths []string, source sim.Source) (m *Match, err error) {
	m = &Match{Logs: make([]*Log, len(paths))}
	for i, path := range paths {
		if m.Logs[i], err = OpenLog(path); err != nil {
			return nil, err
		}
		if i == 0 {
			m.Game, err = m.Logs[0].OpenGame(source)
		} else {
			err = m.Logs[i].playedOn(m.Game)
		}
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Files are those that make up the match, which no output may replace.
func (m *Match) Files() []string {
	files := []string{m.Game.Source.ROM, m.Game.Source.Core.Path}
	for _, log := range m.Logs {
		files = append(files, log.Path)
		for _, name := range []string{rundir.Timings, rundir.Summary, rundir.StartState, rundir.StartSRAM} {
			files = append(files, filepath.Join(filepath.Dir(log.Path), name))
		}
	}
	return files
}

// Length is the most frames that a request's progress can count to.
func (m *Match) Length(request Request) int {
	frames := m.Logs[0].Spec.Frames
	if request.WantsFiles() && request.To > 0 {
		return min(frames, request.To)
	}
	return frames
}

// logOf finds the log that holds a peer's records.
func (m *Match) logOf(peer int) (*Log, error) {
	for _, log := range m.Logs {
		if len(log.Peers) == 2 || log.Peers[0] == peer {
			return log, nil
		}
	}
	return nil, &RequestError{fmt.Sprintf("this is peer %d's side of a real match: for what peer %d saw, name that side's folder", 3-peer, peer)}
}

func (m *Match) peers() (peers []int) {
	for _, log := range m.Logs {
		peers = append(peers, log.Peers...)
	}
	return peers
}

// RequestError says that a match cannot give what was asked of it.
type RequestError struct{ text string }

func (e *RequestError) Error() string { return e.text }
