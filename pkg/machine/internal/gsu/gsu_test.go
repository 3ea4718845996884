package gsu

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

// started is a chip running random code that rarely stops.
func started(seed uint64, scmr, clsr uint8) *GSU {
	r := rand.New(rand.NewPCG(seed, 0))
	rom := make([]byte, 32<<10)
	for i := range rom {
		rom[i] = 1 + byte(r.IntN(0xFF))
	}
	g := New(rom, bytes.Clone(rom), true)
	g.Write(firstPort+portSCMR, scmr)
	g.Write(firstPort+portCLSR, clsr)
	g.Write(firstPort+portPCHigh, 0x80)
	return g
}

func TestTimeMayBeSlicedInAnyWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, scmr, clsr := rapid.Uint64().Draw(t, "seed"), rapid.Uint8().Draw(t, "scmr")|scmrRON, rapid.Uint8().Draw(t, "clsr")
		whole, sliced := started(seed, scmr, clsr), started(seed, scmr, clsr)
		var total int32
		for _, clocks := range rapid.SliceOfN(rapid.Int32Range(0, 200), 100, 200).Draw(t, "slices") {
			sliced.RunUntil(clocks)
			sliced.Loaded()
			total += clocks
		}
		if whole.RunUntil(total); whole.State != sliced.State || !bytes.Equal(whole.ram, sliced.ram) {
			t.Fatalf("whole %+v\nsliced %+v", whole.r, sliced.r)
		}
	})
}

func TestTheChipLeavesRAMAloneWithoutRAN(t *testing.T) {
	for seed := range uint64(200) {
		g := started(seed, scmrRON|uint8(seed)&scmrDepth, 1)
		if g.RunUntil(5000); !bytes.Equal(g.ram, g.rom) {
			t.Fatalf("seed %d wrote to RAM", seed)
		}
	}
}

func TestEveryOpcodeIsListedOnce(t *testing.T) {
	next := 0
	for _, row := range instructionSet {
		if int(row.first) != next {
			t.Fatalf("$%02X follows $%02X", row.first, next-1)
		}
		next = int(row.last) + 1
	}
	if next != 256 {
		t.Errorf("the list ends at $%02X", next-1)
	}
}
