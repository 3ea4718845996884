package desync

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// run is what DiffRuns needs of a run folder or a log.
type run struct {
	path, folder string
	header       telemetry.Header
	game         sim.Description
	inputs       []sim.Frame
	// sums holds each peer's checksums by frame.
	sums      map[int][]note
	truncated bool
}

func readRun(ctx context.Context, path string) (*run, error) {
	log, err := rundir.Open(path)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	r := &run{path: path, folder: log.Folder, header: log.Header(), sums: map[int][]note{}}
	r.game = rundir.Game(r.header)

	confirmed, err := rundir.NewConfirmed(r.header)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", log.Path, err)
	}
	// A leaver's last checksums may be void, so a session's guests count only if it had a desync.
	guests := map[int][]note{}
	err = log.Each(telemetry.SinkFunc(func(record *telemetry.Record) error {
		switch next, err := confirmed.Note(record); {
		case err != nil:
			return err
		case next:
			r.inputs = append(r.inputs, rundir.Frame(record, rundir.Players(r.header)))
		case record.Type == telemetry.TypeChecksum:
			sums := r.sums
			if confirmed.Peer != 0 && record.Peer != confirmed.Peer {
				sums = guests
			}
			sums[record.Frame] = append(sums[record.Frame], note{record.Checksum, slices.Clone(record.Chips)})
		case record.Type == telemetry.TypeEnd && record.Outcome == telemetry.Desync:
			for frame, notes := range guests {
				r.sums[frame] = append(r.sums[frame], notes...)
			}
		}
		return ctx.Err()
	}))
	if r.truncated = errors.Is(err, telemetry.ErrTruncated); err != nil && !r.truncated {
		return nil, fmt.Errorf("%s: %w", log.Path, err)
	}
	return r, nil
}

// states lists the state files that a desync left in the folder, by frame.
func (r *run) states() map[int][]string {
	found := map[int][]string{}
	entries, _ := os.ReadDir(r.folder) // without them the explanation is only less exact
	for _, entry := range entries {
		var frame int
		name := entry.Name()
		if _, err := fmt.Sscanf(name[max(strings.LastIndex(name, "-"), 0):], stateName, &frame); err == nil {
			found[frame] = append(found[frame], filepath.Join(r.folder, name))
		}
	}
	return found
}

// playArgs is the command that plays the run's confirmed inputs again.
func (r *run) playArgs() []string {
	return slices.Concat([]string{"play"}, r.source("YOUR_ROM", "YOUR_CORE").Args(), []string{"--inputs", r.path})
}

// source selects the run's game and its start.
func (r *run) source(rom, core string) sim.Source {
	source := r.game.Source(rom, core)
	if r.game.StateSHA256 != "" {
		source.LoadState = filepath.Join(r.folder, rundir.StartState)
	}
	if r.game.SRAMSHA256 != "" && source.LoadState == "" { // a script's state holds the RAM that it began with
		source.SRAM = filepath.Join(r.folder, rundir.StartSRAM)
	}
	return source
}
