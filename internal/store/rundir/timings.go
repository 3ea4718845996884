package rundir

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/snesbench/snesbench/internal/jsonl"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const timingsFormat = 1

// Timing is the host's time for one shown frame and the operations that led up to it.
type Timing struct {
	Peer     int           `json:"peer"`
	Frame    int           `json:"frame"`
	Shown    time.Duration `json:"shown_ns"`
	Silent   time.Duration `json:"silent_ns"`
	Save     time.Duration `json:"save_ns"`
	Load     time.Duration `json:"load_ns"`
	Checksum time.Duration `json:"checksum_ns"`
}

// TimingsWriter records what the host measures. All peers may use it at once.
type TimingsWriter struct {
	began time.Time
	file  logFile
	mutex sync.Mutex
	lines *jsonl.Writer
}

// CreateTimings starts the timings file and its clock.
func (f *Folder) CreateTimings() (*TimingsWriter, error) {
	build, err := json.Marshal(telemetry.ThisBuild())
	if err != nil {
		return nil, err
	}
	file, err := f.create(Timings)
	if err != nil {
		return nil, err
	}
	lines, err := jsonl.NewWriter(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	w := &TimingsWriter{began: time.Now(), file: file, lines: lines}
	lines.Line("header").Int("format", timingsFormat).Str("began", w.began.UTC().Format(time.RFC3339)).
		Int("cpus", runtime.NumCPU()).RawJSON("build", build).Send()
	return w, nil
}

// Time puts a stopwatch on the game of a peer.
func (w *TimingsWriter) Time(peer int, game sim.SessionInstance) sim.SessionInstance {
	return sim.TimedSession(game, w.elapsed, func(t rollback.Timing) error {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.lines.Line("timing").Int("peer", peer).Int("frame", t.Frame).
			Int64("shown_ns", int64(t.Shown)).Int64("silent_ns", int64(t.Silent)).
			Int64("save_ns", int64(t.Save)).Int64("load_ns", int64(t.Load)).Int64("checksum_ns", int64(t.Checksum)).Send()
		return w.lines.Err()
	})
}

func (w *TimingsWriter) elapsed() time.Duration { return time.Since(w.began) }

// Close finishes the file, after the games have stopped.
func (w *TimingsWriter) Close() error {
	w.lines.Line("end").Int64("wall_ns", int64(w.elapsed())).Send()
	return cmp.Or(w.lines.Close(), w.file.Close())
}

type timingLine struct {
	Type   string `json:"type"`
	Format int    `json:"format"`
	Timing
}

// decodeAsWritten is a quick way through a line that is just as Time wrote it. Any other leaves l alone.
func (l *timingLine) decodeAsWritten(text []byte) bool {
	c := jsonl.NewCursor(text)
	t := Timing{
		Peer:     c.After(`{"type":"timing","peer":`).Int(),
		Frame:    c.After(`,"frame":`).Int(),
		Shown:    time.Duration(c.After(`,"shown_ns":`).Int64()),
		Silent:   time.Duration(c.After(`,"silent_ns":`).Int64()),
		Save:     time.Duration(c.After(`,"save_ns":`).Int64()),
		Load:     time.Duration(c.After(`,"load_ns":`).Int64()),
		Checksum: time.Duration(c.After(`,"checksum_ns":`).Int64()),
	}
	if c.Closes() {
		l.Type, l.Timing = "timing", t
	}
	return c.Closes()
}

// EachTiming visits a run folder's timings, as far as the file goes.
func EachTiming(folder string, visit func(Timing) error) error {
	file, err := os.Open(filepath.Join(folder, Timings))
	if err != nil {
		return err
	}
	defer file.Close()
	lines, err := jsonl.NewReader(file)
	if err != nil {
		return err
	}
	defer lines.Close()
	var line timingLine
	for {
		line = timingLine{}
		text, err := lines.Next()
		if err == nil && !line.decodeAsWritten(text) {
			err = json.Unmarshal(text, &line)
		}
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, jsonl.ErrTruncated):
			return nil
		case line.Format > timingsFormat:
			return fmt.Errorf("%s has format %d, and this snesbench reads up to format %d: use a newer one", file.Name(), line.Format, timingsFormat)
		case err != nil:
			return fmt.Errorf("%s: %w", file.Name(), err)
		case line.Type == "timing":
			if err := visit(line.Timing); err != nil {
				return err
			}
		}
	}
}
