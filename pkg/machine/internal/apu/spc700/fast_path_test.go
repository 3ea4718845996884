package spc700

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
)

type access struct {
	kind    Kind
	address uint16
	value   uint8
	time    int
}

// recorder is a bus of plain RAM that notes each access.
type recorder struct {
	ram  [aram.Size]uint8
	seen []access
}

func (r *recorder) Read(address uint16, time int) uint8 {
	r.seen = append(r.seen, access{Read, address, r.ram[address], time})
	return r.ram[address]
}

func (r *recorder) Write(address uint16, value uint8, time int) {
	r.seen = append(r.seen, access{Write, address, value, time})
	r.ram[address] = value
}

func (*recorder) UnchangedUntil(_, now, _ int) int { return now }

// TestFastPathEqualsCycles runs each opcode both ways with all data watched, and
// compares the registers, the length, and the time of every data access.
func TestFastPathEqualsCycles(t *testing.T) {
	const pc, codeLine = 0x8000, 0x8000 >> aram.LineBits
	random := rand.New(rand.NewPCG(1, 2))
	stepped, fast := new(recorder), new(recorder)
	for i := range stepped.ram {
		stepped.ram[i] = uint8(random.Uint32())
	}
	fast.ram = stepped.ram
	memory := &aram.Memory{Bytes: &fast.ram}
	isWatched := func(address uint16) bool { return memory.Watch[address>>aram.LineBits] != 0 }
	memory.Mark(aram.WatchEcho, 0, aram.Size, true)
	memory.Watch[codeLine], memory.Watch[codeLine+1] = 0, 0
	memory.Mark(aram.WatchEcho, 0x20, 0x60, false) // room for pointers, which must be plain

	for opcode, in := range instructions {
		ran := 0
		for range 300 {
			bits := random.Uint64()
			start := Registers{pc, uint8(bits), uint8(bits >> 8), uint8(bits >> 16), uint8(bits >> 24), uint8(bits >> 32)}
			code := []uint8{uint8(opcode), uint8(bits >> 40), uint8(bits >> 48)}
			copy(stepped.ram[pc:], code)
			copy(fast.ram[pc:], code)
			stepped.seen, fast.seen = nil, nil
			memory.ClearJournal()

			got, want := CPU{Registers: start}, CPU{Registers: start}
			// A branch not taken leaves time over, so what follows it must not run.
			if in.op >= opBranch && in.op <= opDBNZY {
				next := pc + 2
				if in.mode != modeImmediate {
					next++
				}
				stepped.ram[next], fast.ram[next] = opcodeSTOP, opcodeSTOP
			}
			length, _ := (&FastPath{CPU: &got, RAM: memory, Bus: fast}).Run(0, int(in.cycles))
			if length == 0 {
				continue
			}
			ran++
			time := stepInstruction(&want, stepped)
			wantSeen := slices.DeleteFunc(stepped.seen, func(a access) bool { return !isWatched(a.address) })
			if got != want || length != time || !slices.Equal(fast.seen, wantSeen) {
				t.Fatalf("% x from %+v:\n got %+v %d %v\nwant %+v %d %v", code, start, got, length, fast.seen, want, time, wantSeen)
			}
		}
		if ran == 0 && in.mode != modeByCycles {
			t.Errorf("opcode %02x never took the fast path", opcode)
		}
	}
	if stepped.ram != fast.ram {
		t.Error("RAM differs")
	}
}

func stepInstruction(c *CPU, bus Bus) (time int) {
	for time == 0 || !c.BetweenInstructions() {
		time++
		var in uint8
		switch kind, address := c.Next(); kind {
		case Read:
			in = bus.Read(address, time)
		case Write:
			bus.Write(address, c.Output(), time)
		}
		c.Complete(in)
	}
	return time
}
