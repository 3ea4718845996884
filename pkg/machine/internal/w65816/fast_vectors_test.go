package w65816

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
)

// Reads, writes and internal cycles last different times, so the total tells how many there were of each.
const vectorRead, vectorWrite = 1 << 7, 1 << 12

// fastVectors runs vectors on one owner's fast path alone.
type fastVectors struct {
	cpu    CPU
	memory [addressMask + 1]byte
	// taken counts the vectors that the fast path ran, by its case number.
	taken map[uint32]int
}

func newFastVectors(owner Owner) *fastVectors {
	f := &fastVectors{taken: map[uint32]int{}}
	f.cpu.Init(f, owner)
	for i := range uint32(pageCount) {
		memory := (*[PageSize]byte)(f.memory[i*PageSize:])
		f.cpu.reads.set(i, memory, vectorRead)
		f.cpu.writes.set(i, memory, vectorWrite)
	}
	return f
}

// An operand that crosses a page is the interpreter's. It finds it in the tables, short of the Bus.
func (f *fastVectors) Read(uint32) uint8   { panic("a read reached the bus") }
func (f *fastVectors) Write(uint32, uint8) { panic("a write reached the bus") }
func (f *fastVectors) Idle()               { panic("an internal cycle reached the bus") }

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
		end += map[string]int32{"read": vectorRead, "write": vectorWrite, "idle": f.cpu.idleCost}[each.kind]
		if each.kind != "idle" {
			lastOnBus = each.value
		}
	}
	for _, cell := range v.Initial.RAM {
		f.memory[cell[0]] = uint8(cell[1])
	}
	c := &f.cpu
	c.set(v.Initial)
	start, key := c.Registers, uint32(c.m.key<<1|c.x.key)|uint32(f.memory[c.programCounter()])
	// No second instruction may start. On the SA-1, a first that takes too long cannot pass as declined.
	if c.Cycles = 0; c.owner == SA1 {
		c.SetSlice(end+int32(bitOf(v.movesBlock())), end+unmapped/2)
	} else {
		c.SetHorizon(end + 1)
	}
	c.fastPath()
	switch {
	case c.Now == 0 && c.Registers == start:
		return nil
	case v.movesBlock() && c.Now < end && c.PC == start.PC:
		return nil // it declined a later byte
	case c.Now != end:
		return fmt.Errorf("the fast path took %#x clocks, want %#x", c.Now, end)
	case c.owner == Console && int(c.Cycles) != len(cycles):
		return fmt.Errorf("the fast path counted %d cycles, want %d", c.Cycles, len(cycles))
	case c.owner == SA1 && lastOnBus != nil && uint32(c.MDR) != *lastOnBus:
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
	source, err := os.ReadFile([...]string{Console: "fast_console_generated.go", SA1: "fast_sa1_generated.go"}[f.cpu.owner])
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
