package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/snesbench/snesbench/pkg/machine"
)

// workload is a ROM and the frames of it to time.
type workload struct {
	path           string
	frames, warmup int
	coprocessor    bool
	busy           bool
}

func (w workload) name() string { return filepath.Base(w.path) }

// chipROMs are the table's rows that keep a coprocessor busiest. They finish
// their work early, so they are timed from power-on for the row's own frames.
var chipROMs = []string{"SA1RamProtectionTest.sfc", "GSU4BPP256x192FillPoly.sfc", "GSU8BPP256x192FillPoly.sfc"}

// busyROM is our cartridge that loads the console as a commercial fighting game does.
const busyROM = "pkg/machine/testdata/cartridges/brawl.sfc"

func (r rig) workloads(given []string) (roms []workload, err error) {
	for _, path := range given {
		roms = append(roms, workload{path: path, frames: r.frames, warmup: r.warmup})
	}
	if len(given) == 0 {
		if roms, err = r.tableRows(); err != nil {
			return nil, err
		}
	}
	for i, rom := range roms {
		cartridge, err := machine.OpenCartridge(rom.path)
		if err != nil {
			return nil, fmt.Errorf("%w (`just roms` fetches the table's ROMs)", err)
		}
		roms[i].coprocessor = cartridge.Board() == "SA-1" || cartridge.Board() == "Super FX"
	}
	return roms, nil
}

func (r rig) tableRows() ([]workload, error) {
	const nameColumn, framesColumn, benchColumn = 0, 3, 7
	cache := os.Getenv("SNESBENCH_ROMS")
	if cache == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		cache = filepath.Join(base, "snesbench", "roms")
	}
	file, err := os.Open("conformance/roms.tsv")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	table, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	var games, chips []workload
	for _, cells := range table {
		path := filepath.Join(cache, cells[nameColumn])
		switch {
		case cells[benchColumn] == "yes":
			games = append(games, workload{path: path, frames: r.frames, warmup: r.warmup})
		case !r.quick && slices.Contains(chipROMs, cells[nameColumn]):
			frames, err := strconv.Atoi(cells[framesColumn])
			if err != nil {
				return nil, err
			}
			chips = append(chips, workload{path: path, frames: frames})
		}
	}
	games = append(games, workload{path: busyROM, frames: r.frames, warmup: r.warmup, busy: true})
	return append(games, chips...), nil
}
