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
	load           load
}

// A load is a group of ROMs with targets of its own.
type load string

const (
	games     load = "games"
	busy      load = "busy games"
	chips     load = "SA-1 and Super FX"
	chipTests load = "their test ROMs"
)

func (w workload) name() string { return filepath.Base(w.path) }

// chipROMs are the table's rows that keep a coprocessor busiest. They finish
// their work early, so they are timed from power-on for the row's own frames.
var chipROMs = []string{"SA1RamProtectionTest.sfc", "GSU4BPP256x192FillPoly.sfc", "GSU8BPP256x192FillPoly.sfc"}

const cartridges = "pkg/machine/testdata/cartridges/"

// ownROMs join the table's busy rows. brawl loads the console as a commercial fighting game does.
var ownROMs = []string{"game/game.sfc", cartridges + "brawl.sfc", cartridges + "sa1-duet.sfc", cartridges + "sa1-swarm.sfc", cartridges + "gsu-zoom.sfc"}

func (r rig) workloads(given []string) (roms []workload, err error) {
	for _, path := range given {
		roms = append(roms, r.inPlay(path, games))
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
		if roms[i].coprocessor = cartridge.Board() == "SA-1" || cartridge.Board() == "Super FX"; roms[i].coprocessor && rom.load != chipTests {
			roms[i].load = chips
		}
	}
	if r.quick && len(given) == 0 {
		roms = slices.DeleteFunc(roms, func(w workload) bool { return w.coprocessor })
	}
	order := []load{games, busy, chips, chipTests}
	slices.SortStableFunc(roms, func(a, b workload) int { return slices.Index(order, a.load) - slices.Index(order, b.load) })
	return roms, nil
}

func (r rig) inPlay(path string, load load) workload {
	return workload{path: path, frames: r.frames, warmup: r.warmup, load: load}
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
	var roms []workload
	for _, cells := range table {
		path := filepath.Join(cache, cells[nameColumn])
		switch {
		case cells[benchColumn] == "yes":
			roms = append(roms, r.inPlay(path, games))
		case cells[benchColumn] == "busy":
			roms = append(roms, r.inPlay(path, busy))
		case slices.Contains(chipROMs, cells[nameColumn]):
			frames, err := strconv.Atoi(cells[framesColumn])
			if err != nil {
				return nil, err
			}
			roms = append(roms, workload{path: path, frames: frames, load: chipTests})
		}
	}
	for _, path := range ownROMs {
		roms = append(roms, r.inPlay(path, busy))
	}
	return roms, nil
}
