package desync

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// run is what DiffRuns needs of a run folder or a log.
type run struct {
	path, folder string
	header       telemetry.Header
	game         sim.Description
	inputs       []sim.Inputs
	// sums holds each peer's checksums by frame.
	sums      map[int][]note
	truncated bool
}

func readRun(ctx context.Context, path string) (*run, error) {
	r, log := &run{path: path, folder: filepath.Dir(path), sums: map[int][]note{}}, path
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		r.folder, log = path, filepath.Join(path, "events.jsonl.zst")
	}
	file, err := os.Open(log)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := telemetry.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", log, err)
	}
	defer reader.Close()
	r.header = reader.Header()
	// Another program's log has only the header's own fields to go by.
	var config struct{ Game sim.Description }
	_ = json.Unmarshal(r.header.Config, &config)
	r.game = config.Game
	r.game.Revision, r.game.ROMSHA256 = r.header.MachineRevision, r.header.ROMSHA256

	err = reader.Each(telemetry.SinkFunc(func(record *telemetry.Record) error {
		switch {
		case record.Type == telemetry.TypeConfirm && record.Frame == len(r.inputs):
			r.inputs = append(r.inputs, record.Inputs)
		case record.Type == telemetry.TypeChecksum:
			r.sums[record.Frame] = append(r.sums[record.Frame], note{record.Checksum, slices.Clone(record.Chips)})
		}
		return ctx.Err()
	}))
	if r.truncated = errors.Is(err, telemetry.ErrTruncated); err != nil && !r.truncated {
		return nil, fmt.Errorf("%s: %w", log, err)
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
	source := sim.Source{Kind: r.game.Kind, Region: r.game.Region}
	if !r.game.BuiltIn {
		source.ROM = "YOUR_ROM"
	}
	if r.game.StateSHA256 != "" {
		source.LoadState = filepath.Join(r.folder, "start.state")
	}
	if r.game.SRAMSHA256 != "" {
		source.SRAM = filepath.Join(r.folder, "start.sram")
	}
	return slices.Concat([]string{"play"}, source.Args(), []string{"--inputs", r.path})
}
