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
	m, err := machine.New(cartridge, options)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// pads gives the row's inputs for each frame.
func (r row) pads(t testing.TB) func(frame int) (p1, p2 uint16) {
	t.Helper()
	switch r.inputs {
	case "hold":
		return func(int) (uint16, uint16) { return 0x9050, 0x60a0 }
	case "mash":
		recording, err := input.Open("mash-inputs.txt")
		if err != nil {
			t.Fatal(err)
		}
		return func(frame int) (uint16, uint16) {
			pads := recording.At(frame)
			return pads[0], pads[1]
		}
	}
	return func(int) (uint16, uint16) { return 0, 0 }
}
