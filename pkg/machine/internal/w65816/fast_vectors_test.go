package w65816

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
)

// Reads, writes and internal cycles last different times, so the total tells how many there were of each.
const vectorRead, vectorWrite, vectorIdle = 1, 1 << 7, 1 << 14

// fastVectors runs vectors on the fast path alone. Its processor has no Bus.
type fastVectors struct {
	cpu    CPU
	memory [addressMask + 1]byte
	// taken counts the vectors that the fast path ran, by its case number.
	taken map[uint32]int
}

func newFastVectors() *fastVectors {
	f := &fastVectors{taken: map[uint32]int{}}
	f.cpu.Init(nil, vectorIdle)
	for i := range pageCount {
		memory := (*[PageSize]byte)(f.memory[i*PageSize:])
		f.cpu.reads[i], f.cpu.writes[i] = page{memory, vectorRead}, page{memory, vectorWrite}
	}
	return f
}

// check is nil for a vector that the fast path leaves to the interpreter.
func (f *fastVectors) check(v *vector) error {
	if v.Initial.E != 0 {
		return nil
	}
	cycles := v.Cycles
	if v.cutOff() {
		cycles = cycles[:len(cycles)-2]
	}
	var end int32
	var lastOnBus *uint32
	for _, each := range cycles {
		end += map[string]int32{"read": vectorRead, "write": vectorWrite, "idle": vectorIdle}[each.kind]
		if each.kind != "idle" {
			lastOnBus = each.value
		}
	}
	for _, cell := range v.Initial.RAM {
		f.memory[cell[0]] = uint8(cell[1])
	}
	c := &f.cpu
	c.set(v.Initial)
	start, key := c.Registers, c.widthKey()|uint32(f.memory[c.programCounter()])
	// No second instruction may start, and a first that takes too long must not pass as declined.
	c.SetSlice(end+vectorRead, end+unmapped/2)
	c.fastPath()
	switch {
	case c.Now == 0 && c.Registers == start:
		return nil
	case v.movesBlock() && c.Now < end && c.PC == start.PC:
		return nil // it declined a later byte
	case c.Now != end:
		return fmt.Errorf("the fast path took %#x clocks, want %#x", c.Now, end)
	case lastOnBus != nil && uint32(c.MDR) != *lastOnBus:
		return fmt.Errorf("the fast path left %02x on the bus, want %02x", c.MDR, *lastOnBus)
	}
	f.taken[key]++
	if err := v.checkEnd(c, func(address uint32) uint8 { return f.memory[address] }); err != nil {
		return fmt.Errorf("on the fast path: %w", err)
	}
	return nil
}

// requireCoverage fails unless every case of the generated switch has run a vector.
func (f *fastVectors) requireCoverage(t *testing.T) {
	source, err := os.ReadFile("fast_path_generated.go")
	if err != nil {
		t.Fatal(err)
	}
	cases, total := regexp.MustCompile(`(?m)^\t\tcase (.*): // .*`).FindAllStringSubmatch(string(source), -1), 0
	for _, each := range cases {
		count := 0
		for _, text := range regexp.MustCompile(`0x\w+`).FindAllString(each[1], -1) {
			key, _ := strconv.ParseUint(text, 0, 32)
			count += f.taken[uint32(key)]
		}
		if total += count; count == 0 {
			t.Errorf("no vector reached %s", each[0])
		}
	}
	const atLeast = 18_000 // of 25,600 in native mode
	if t.Logf("%d vectors ran on the fast path's %d cases", total, len(cases)); total < atLeast {
		t.Errorf("only %d vectors ran on the fast path", total)
	}
}
