// Package replay rebuilds a match from its log, on one machine with no network:
// to check it, and to show what each player saw.
package replay

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Log is a log whose header has been read. Every pass over it opens the file
// anew, so nothing of its records is kept in memory.
type Log struct {
	Path string
	Spec spec.Spec
	// Peers are those whose records it holds: all, or the one that wrote it alone.
	Peers []int

	header telemetry.Header
	// offset puts its times on the clock of the match's first log, for a video.
	offset time.Duration
}

// OpenLog reads the header of a run folder's log, or of a log by its own path.
func OpenLog(path string) (*Log, error) {
	file, err := rundir.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	l := &Log{Path: file.Path, header: file.Header()}
	if l.Spec, err = file.Spec(); err != nil {
		return nil, err
	}
	settings := l.Spec.SessionConfig().SessionSettings
	if err := settings.Validate(); err != nil {
		return nil, fmt.Errorf("%s: the header describes no possible match: %w", l.Path, err)
	}
	if settings.Shape() != l.header.Shape {
		return nil, fmt.Errorf("%s: the log is damaged: its header's shape is not that of the match which it describes", l.Path)
	}
	for peer := 1; peer <= rundir.Peers(l.header); peer++ {
		if l.header.Peer == 0 || l.header.Peer == peer {
			l.Peers = append(l.Peers, peer)
		}
	}
	return l, file.CheckPeer()
}

func (l *Log) isSession() bool { return !l.header.Shape.IsZero() }

func (l *Log) holds(peer int) bool { return slices.Contains(l.Peers, peer) }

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
	if game := l.Spec.Game; (game.BuiltIn || game.Program != nil) && !game.HasROM() && source.ROM != "" {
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
	} else if ok && mismatch.What == sim.FirmwareMismatch {
		err = fmt.Errorf("%s was recorded with %w; give the one that it was played with as --firmware", l.Path, err)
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

// Match is a game with its log, or with the logs of the sides of a real match.
type Match struct {
	Game *sim.Game
	Logs []*Log

	// run, if set, has the stored figures to check.
	run *store.Run
}

// Open opens the match of one log, or of its sides' logs in the order of their peers.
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

// logsOf finds the logs that hold a peer's records: several, if it was started again in a real match.
func (m *Match) logsOf(peer int) ([]*Log, error) {
	logs := slices.DeleteFunc(slices.Clone(m.Logs), func(log *Log) bool { return !log.holds(peer) })
	switch first := m.Logs[0]; {
	case len(logs) > 0:
		return logs, nil
	case peer > rundir.Peers(first.header):
		return nil, &RequestError{fmt.Errorf("there is no peer %d: the match has peers 1 to %d", peer, rundir.Peers(first.header))}
	case len(m.Logs) == 1:
		return nil, &RequestError{fmt.Errorf("this is peer %d's side of a real match: for what peer %d saw, name that side's folder", first.Peers[0], peer)}
	}
	return nil, &RequestError{fmt.Errorf("none of these is peer %d's side: for what it saw, name that side's folder", peer)}
}

// hostLog is the log of a session that has the host's records, or nil.
func (m *Match) hostLog() *Log {
	if first := m.Logs[0]; first.isSession() && first.holds(rollback.Host) {
		return first
	}
	return nil
}

func (m *Match) peers() (peers []int) {
	for _, log := range m.Logs {
		peers = append(peers, log.Peers...)
	}
	return slices.Compact(peers)
}

// RequestError says that a match cannot give what was asked of it.
type RequestError struct{ error }

func (e *RequestError) Unwrap() error { return e.error }
