package conformance

import (
	"encoding/csv"
	"os"
	"strconv"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/pkg/machine"
)

// row is a line of roms.tsv.
type row struct {
	name, tier, inputs, check, expect, agreed, repo string
	frames                                          int
	bench                                           bool
}

func readTable(t testing.TB) []row {
	t.Helper()
	file, err := os.Open("roms.tsv")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	lines, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var rows []row
	for _, cells := range lines[1:] {
		frames, err := strconv.Atoi(cells[3])
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row{
			name: cells[0], tier: cells[1], inputs: cells[2], frames: frames, check: cells[4],
			expect: cells[5], agreed: cells[6], bench: cells[7] == "yes", repo: cells[8],
		})
	}
	return rows
}

func (r row) start(t testing.TB, options machine.Options) *machine.Machine {
	t.Helper()
	cartridge, err := machine.OpenCartridge(fixtures.ROM(t, r.name))
	if err != nil {
		t.Fatal(err)
	}
	if r.inputs == "tap" {
		options.Players = len(tapPads)
	}
	m, err := machine.New(cartridge, options)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

var tapPads = []uint16{0, 0, 0x0800, 0x0400, 0x0200}

// pads gives the row's inputs for each frame.
func (r row) pads(t testing.TB) func(frame int) []uint16 {
	t.Helper()
	if r.inputs != "mash" {
		held := map[string][]uint16{"hold": {0x9050, 0x60a0}, "tap": tapPads}[r.inputs]
		return func(int) []uint16 { return held }
	}
	recording, err := input.Open("mash-inputs.txt")
	if err != nil {
		t.Fatal(err)
	}
	return func(frame int) []uint16 {
		pads := recording.At(frame)
		return pads[:]
	}
}
