package sweepdir

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/session"
)

// Run is one match of a sweep.
type Run struct {
	ID    string `json:"id"`
	Index int    `json:"index"`
	// Cell numbers the settings from 0. A cell's runs are adjacent, and differ only in seed.
	Cell int `json:"cell"`
	// Baseline is the cell that this one is compared with, on the same seeds: the
	// latest one that is its own baseline.
	Baseline int `json:"baseline"`
	// Axes has a value for each of the manifest's axes, by name.
	Axes map[string]string `json:"axes"`
	// Digest is telemetry.Digest of the log, or empty if none is kept.
	Digest string `json:"digest,omitempty"`
	// Result is what the run's own summary.json holds, with the seed.
	session.Result
}

// ErrUnfinished says that a sweep's runs stop short.
var ErrUnfinished = errors.New("the sweep is unfinished")

// Cursor reads a folder's runs in order, and must be closed.
type Cursor struct {
	folder *Folder
	file   *os.File
	lines  *bufio.Reader
	at     Position
}

// Position is a place between two runs.
type Position struct {
	Runs  int
	Bytes int64
}

// Cursor starts at the first run.
func (f *Folder) Cursor() (*Cursor, error) {
	file, err := os.Open(filepath.Join(f.Path, RunsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, f.unfinished(0)
	}
	if err != nil {
		return nil, err
	}
	return &Cursor{folder: f, file: file, lines: bufio.NewReader(file)}, nil
}

func (f *Folder) unfinished(runs int) error {
	return fmt.Errorf("%s: %w, with %d of %d runs: repeat the command that began it", f.Path, ErrUnfinished, runs, f.Shard.Size(f.Runs))
}

// Close closes the file.
func (c *Cursor) Close() error { return c.file.Close() }

// Position is just after the last whole run that Next gave.
func (c *Cursor) Position() Position { return c.at }

func (c *Cursor) seek(to Position) error {
	_, err := c.file.Seek(to.Bytes, io.SeekStart)
	c.lines.Reset(c.file)
	c.at = to
	return err
}

// Next gives the next run and its line. After the last it returns io.EOF, or ErrUnfinished.
func (c *Cursor) Next() (*Run, []byte, error) {
	f := c.folder
	line, err := c.lines.ReadBytes('\n')
	full := c.at.Runs == f.Shard.Size(f.Runs)
	switch {
	case errors.Is(err, io.EOF) && full && len(line) == 0:
		return nil, nil, io.EOF
	case errors.Is(err, io.EOF) && !full:
		return nil, nil, f.unfinished(c.at.Runs)
	case err != nil && !errors.Is(err, io.EOF):
		return nil, nil, err
	}
	run, index := &Run{}, f.Shard.Index(c.at.Runs)
	if full || json.Unmarshal(line, run) != nil || run.Index != index || run.ID != ID(index) {
		return nil, nil, fmt.Errorf("%s: line %d is %w: repeat the command that began the sweep, which plays on from there", c.file.Name(), c.at.Runs+1, ErrDamaged)
	}
	c.at = Position{c.at.Runs + 1, c.at.Bytes + int64(len(line))}
	return run, line, nil
}

// ErrDamaged says that a line is not the run that belongs there.
var ErrDamaged = errors.New("damaged")

// EachRun visits the runs in order. If they stop short, it visits those that
// there are and returns ErrUnfinished.
func (f *Folder) EachRun(visit func(*Run) error) error {
	cursor, err := f.Cursor()
	if err != nil {
		return err
	}
	defer cursor.Close()
	for {
		run, _, err := cursor.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(run); err != nil {
			return err
		}
	}
}
