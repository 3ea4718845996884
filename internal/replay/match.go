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
	"github.com/snesbench/snesbench/internal/store"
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

// What a RequestError or a *sim.MismatchError may be about.
var (
	ErrOneRun      = errors.New("this is one run")
	ErrNoCartridge = errors.New("has no cartridge")
	ErrPastTheEnd  = errors.New("past the end of the log")
	ErrOtherROM    = errors.New("this is not its ROM")
)

var errNoStart = errors.New("cannot replay")

// OpenGame opens the game that was played, with its start from the log's folder.
// The source need only name the user's own files. Another ROM or core gives a
// *sim.MismatchError. Another machine revision does not, as most matches outlive one.
func (l *Log) OpenGame(source sim.Source) (*sim.Game, error) {
	if game := l.Spec.Game; game.BuiltIn && !game.HasROM() && source.ROM != "" {
		return nil, &RequestError{fmt.Errorf("%s was played on %s, which %w", l.Path, game, ErrNoCartridge)}
	}
	folder := rundir.Log{Folder: filepath.Dir(l.Path)}
	start, err := folder.Start(l.Spec.Game)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoStart, err)
	}
	game, err := games.ReopenAnyRevision(l.Spec.Game, source, start)
	if err == nil {
		err = l.playedOn(game)
	}
	if mismatch, ok := errors.AsType[*sim.MismatchError](err); ok && mismatch.What == "ROM" {
		err = fmt.Errorf("%s was recorded on %s with %w; %w", l.Path, l.Spec.Game, err, ErrOtherROM)
	} else if ok {
		err = fmt.Errorf("%s was recorded with %w", l.Path, err)
	}
	return game, err
}

// playedOn holds a game against both places where the header names it, whatever its revision.
func (l *Log) playedOn(game *sim.Game) error {
	described := l.Spec.Game
	described.Revision = game.Description.Revision
	outline := described
	outline.ROMSHA256 = l.header.ROMSHA256
	return cmp.Or(game.Description.Match(described), game.Description.Match(outline))
}

// otherRevision is nil if the log was recorded under the game's revision.
func (l *Log) otherRevision(game *sim.Game) *OtherRevision {
	for _, recorded := range []int{l.header.MachineRevision, l.Spec.Game.Revision} {
		if ours := game.Description.Revision; recorded != ours {
			return &OtherRevision{recorded, ours, cmp.Or(l.header.Build.Version, "unknown")}
		}
	}
	return nil
}

// Match is a game with its log, or with the logs of both sides of a real match.
type Match struct {
	Game *sim.Game
	Logs []*Log

	// run, if set, has the stored figures to check.
	run *store.Run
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
	return nil, &RequestError{fmt.Errorf("this is peer %d's side of a real match: for what peer %d saw, name that side's folder", 3-peer, peer)}
}

func (m *Match) peers() (peers []int) {
	for _, log := range m.Logs {
		peers = append(peers, log.Peers...)
	}
	return peers
}

// RequestError says that a match cannot give what was asked of it.
type RequestError struct{ error }

func (e *RequestError) Unwrap() error { return e.error }
