package rundir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// EventsWriter is a telemetry.Writer with its file.
type EventsWriter struct {
	*telemetry.Writer
	file logFile
}

// CreateLog starts the log.
func (f *Folder) CreateLog(header telemetry.Header) (*EventsWriter, error) {
	file, err := f.create(Events)
	if err != nil {
		return nil, err
	}
	writer, err := telemetry.NewWriter(file, header)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &EventsWriter{writer, file}, nil
}

// Close finishes the log and its file.
func (w *EventsWriter) Close() error { return cmp.Or(w.Writer.Close(), w.file.Close()) }

// Log is a run's events, open for reading.
type Log struct {
	*telemetry.Reader
	// Path is the log's, and Folder that of the files beside it.
	Path, Folder string
	file         *os.File
}

// Open opens a run folder's log, or a log by its own path.
func Open(path string) (*Log, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, Events)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	reader, err := telemetry.NewSessionReader(file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return &Log{reader, path, filepath.Dir(path), file}, nil
}

// Close closes the log.
func (l *Log) Close() error {
	l.Reader.Close()
	return l.file.Close()
}

// Spec is the match that the header describes. Another program's log gives spec.ErrForeign.
func (l *Log) Spec() (spec.Spec, error) {
	s, err := spec.Decode(l.Header().Config)
	if err != nil {
		return s, fmt.Errorf("%s: %w", l.Path, err)
	}
	return s, nil
}

// Start reads what the game began from, if that was not a plain power-on.
func (l *Log) Start(game sim.Description) (start sim.Start, err error) {
	if start.State, err = l.startFile(StartState, game.StateSHA256); err != nil {
		return start, err
	}
	start.SRAM, err = l.startFile(StartSRAM, game.SRAMSHA256)
	return start, err
}

func (l *Log) startFile(name, digest string) ([]byte, error) {
	if digest == "" {
		return nil, nil
	}
	data, err := games.ReadState(filepath.Join(l.Folder, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the match began from %s, which is not in %s: copy the whole run folder", name, l.Folder)
	}
	return data, err
}

// Summarizer is a fold for the log's records, which knows the match's costs if the header has them.
func (l *Log) Summarizer() telemetry.Summarizer {
	header := l.Header()
	if s, err := l.Spec(); err == nil && s.SessionConfig().Shape() == header.Shape {
		return s.Summarizer(header.Peer)
	}
	return telemetry.Summarizer{OnlyPeer: header.Peer, Shape: header.Shape}
}

// Peers is how many the match of a log has, with its spectators.
func Peers(header telemetry.Header) int { return Players(header) + header.Shape.Spectators }

// CheckPeer fails if the header says that the log is the side of a peer that its match does not have.
func (l *Log) CheckPeer() error {
	if header := l.Header(); header.Peer < 0 || header.Peer > Peers(header) {
		return fmt.Errorf("%s: the header's peer is %d, not from 1 to %d", l.Path, header.Peer, Peers(header))
	}
	return nil
}

// Summarize folds the remaining records. A log that is cut short gives the
// outcome interrupted, and says so in the reason.
func (l *Log) Summarize() (telemetry.Summary, error) {
	fold := l.Summarizer()
	if err := l.Each(&fold); err != nil && !errors.Is(err, telemetry.ErrTruncated) {
		return telemetry.Summary{}, fmt.Errorf("%s: %w", l.Path, err)
	}
	return fold.Summary(), nil
}
