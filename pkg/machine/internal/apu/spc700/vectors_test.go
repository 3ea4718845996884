package spc700

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/fixtures"
)

type vectorState struct {
	Registers
	RAM [][2]uint16
}

type vectorCycle struct {
	address *uint16
	value   *uint8
	kind    string
}

func (c *vectorCycle) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(text, &[]any{&c.address, &c.value, &c.kind})
}

type vector struct {
	Name           string
	Initial, Final vectorState
	Cycles         []vectorCycle
}

// TestVectors runs the SingleStepTests cases, and compares every bus cycle.
func TestVectors(t *testing.T) {
	file, err := os.Open(fixtures.Shared(t, "vectors/spc700.jsonl.zst"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := zstd.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	defer text.Close()
	var ram [1 << 16]uint8
	opcodes := map[string]bool{}
	for lines := json.NewDecoder(text); lines.More(); {
		var v vector
		if err := lines.Decode(&v); err != nil {
			t.Fatal(err)
		}
		opcodes[v.Name[:2]] = true
		runVector(t, &v, &ram)
	}
	if len(opcodes) != 256 {
		t.Errorf("the vectors cover %d opcodes, want 256", len(opcodes))
	}
}

func runVector(t *testing.T, v *vector, ram *[1 << 16]uint8) {
	for _, cell := range v.Initial.RAM {
		ram[cell[0]] = uint8(cell[1])
	}
	cpu := CPU{Registers: v.Initial.Registers}
	halts := ram[cpu.PC] == 0xEF || ram[cpu.PC] == 0xFF
	for i, want := range v.Cycles {
		kind, address := cpu.Next()
		if kind == Write {
			ram[address] = cpu.Output()
		}
		if [...]string{"wait", "read", "write"}[kind] != want.kind ||
			kind != Idle && (want.address != nil && *want.address != address || want.value != nil && *want.value != ram[address]) {
			t.Fatalf("%s: cycle %d is kind %d at %04x with %02x; want another %s", v.Name, i, kind, address, ram[address], want.kind)
		}
		cpu.Complete(ram[address])
		if ends := i == len(v.Cycles)-1 && !halts; cpu.BetweenInstructions() != ends {
			t.Fatalf("%s: after cycle %d, ended is %v", v.Name, i, !ends)
		}
	}
	if cpu.Registers != v.Final.Registers {
		t.Fatalf("%s: registers %+v, want %+v", v.Name, cpu.Registers, v.Final.Registers)
	}
	for _, cell := range v.Final.RAM {
		if ram[cell[0]] != uint8(cell[1]) {
			t.Fatalf("%s: %04x holds %02x, want %02x", v.Name, cell[0], ram[cell[0]], cell[1])
		}
	}
}
