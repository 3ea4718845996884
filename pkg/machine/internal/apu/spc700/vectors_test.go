package spc700

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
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

// byCyclesOnly is the rare opcodes that the fast path leaves to the cycle interpreter.
var byCyclesOnly = []uint8{
	0x19, 0x39, 0x59, 0x79, 0x99, 0xB9, // arithmetic on (X),(Y)
	0x0A, 0x2A, 0x4A, 0x6A, 0x8A, 0xCA, 0xEA, // OR1, AND1, EOR1, MOV1 m.b,C and NOT1
	0x9D, 0xBD, 0xBE, 0xDF, // MOV X,SP, MOV SP,X, DAS and DAA
	0x0F, 0x7F, opcodeSLEEP, opcodeSTOP, // BRK and RETI too
}

// TestVectors runs the SingleStepTests cases on the model, comparing every bus
// cycle. It then runs each on the fast path, with its data in plain RAM and again
// with its data on the bus.
func TestVectors(t *testing.T) {
	lines := fixtures.Vectors(t, "spc700")
	var ram [aram.Size]uint8
	var cases, plainRuns, busRuns [256]int
	plain, watched := newFastRig(false), newFastRig(true)
	for lines.More() {
		var v vector
		if err := lines.Decode(&v); err != nil {
			t.Fatal(err)
		}
		accesses := runVector(t, &v, &ram)
		opcode := accesses[0].value
		cases[opcode]++
		if plain.run(t, &v, accesses) {
			plainRuns[opcode]++
		}
		if watched.run(t, &v, accesses) {
			busRuns[opcode]++
		}
	}
	for opcode, count := range cases {
		// The fast path declines the few cases that touch TEST, or have code or a pointer among the registers.
		least, most := max(count*9/10, 1), count
		if slices.Contains(byCyclesOnly, uint8(opcode)) {
			least, most = 0, 0
		}
		if count == 0 || min(plainRuns[opcode], busRuns[opcode]) < least || max(plainRuns[opcode], busRuns[opcode]) > most {
			t.Errorf("opcode %02x: of %d cases the fast path ran %d in RAM and %d on the bus, want %d to %d",
				opcode, count, plainRuns[opcode], busRuns[opcode], least, most)
		}
	}
}

// fastRig runs vectors on the fast path. Between them its RAM is all STOP, which
// the fast path does not run, so it halts after the vector's instruction.
type fastRig struct {
	bus     recorder
	memory  aram.Memory
	watched bool // data goes through the bus
}

func newFastRig(watched bool) *fastRig {
	r := &fastRig{watched: watched}
	r.memory.Bytes = &r.bus.ram
	r.memory.Mark(aram.WatchEcho, 0, aram.Size, watched)
	r.memory.Mark(aram.WatchRegisters, regTEST, 1, true)
	for i := range r.bus.ram {
		r.bus.ram[i] = opcodeSTOP
	}
	return r
}

// watchCode watches or frees what the fast path needs to be plain: code and pointers.
func (r *fastRig) watchCode(pc uint16, in *instruction, on bool) {
	r.memory.Mark(aram.WatchEcho, pc, 2<<aram.LineBits, on)
	if in.mode == modeIndirectX || in.mode == modeIndirectY {
		r.memory.Mark(aram.WatchEcho, 0, 2*stackPage, on)
	}
}

// run reports whether the fast path took the vector, and checks it if so.
func (r *fastRig) run(t *testing.T, v *vector, accesses []access) bool {
	in := &instructions[accesses[0].value]
	spare := int(in.cycles) - len(v.Cycles)
	for _, cell := range v.Final.RAM {
		if cell[0] == v.Final.PC && int(instructions[cell[1]].cycles) <= spare {
			return false // a branch not taken would leave time for the next instruction
		}
	}
	for _, cell := range v.Initial.RAM {
		r.bus.ram[cell[0]] = uint8(cell[1])
	}
	r.watchCode(v.Initial.PC, in, false)
	cpu := CPU{Registers: v.Initial.Registers}
	length, _ := (&FastPath{CPU: &cpu, RAM: &r.memory, Bus: &r.bus}).Run(0, int(in.cycles))
	if length != 0 {
		want := slices.DeleteFunc(slices.Clone(accesses), func(a access) bool { return r.memory.Watch[a.address>>aram.LineBits] == 0 })
		if length != len(v.Cycles) || !slices.Equal(r.bus.seen, want) {
			t.Fatalf("%s: the fast path took %d cycles with %v, want %d with %v", v.Name, length, r.bus.seen, len(v.Cycles), want)
		}
		requireFinal(t, v, "fast path", &cpu, &r.bus.ram)
	}
	r.watchCode(v.Initial.PC, in, r.watched)
	r.memory.ClearJournal()
	r.bus.seen = r.bus.seen[:0]
	for _, cell := range slices.Concat(v.Initial.RAM, v.Final.RAM) {
		r.bus.ram[cell[0]] = opcodeSTOP
	}
	return length != 0
}

// runVector checks the model against a vector, and returns the accesses that it made.
func runVector(t *testing.T, v *vector, ram *[aram.Size]uint8) (accesses []access) {
	for _, cell := range v.Initial.RAM {
		ram[cell[0]] = uint8(cell[1])
	}
	cpu := CPU{Registers: v.Initial.Registers}
	halts := ram[cpu.PC] == opcodeSLEEP || ram[cpu.PC] == opcodeSTOP
	for i, want := range v.Cycles {
		kind, address := cpu.Next()
		if kind == Write {
			ram[address] = cpu.Output()
		}
		if [...]string{"wait", "read", "write"}[kind] != want.kind ||
			kind != Idle && (want.address != nil && *want.address != address || want.value != nil && *want.value != ram[address]) {
			t.Fatalf("%s: cycle %d is kind %d at %04x with %02x; want another %s", v.Name, i, kind, address, ram[address], want.kind)
		}
		if kind != Idle {
			accesses = append(accesses, access{kind, address, ram[address], i + 1})
		}
		cpu.Complete(ram[address])
		if ends := i == len(v.Cycles)-1 && !halts; cpu.BetweenInstructions() != ends {
			t.Fatalf("%s: after cycle %d, ended is %v", v.Name, i, !ends)
		}
	}
	requireFinal(t, v, "model", &cpu, ram)
	return accesses
}

func requireFinal(t *testing.T, v *vector, path string, cpu *CPU, ram *[aram.Size]uint8) {
	if cpu.Registers != v.Final.Registers {
		t.Fatalf("%s, %s: registers %+v, want %+v", v.Name, path, cpu.Registers, v.Final.Registers)
	}
	for _, cell := range v.Final.RAM {
		if ram[cell[0]] != uint8(cell[1]) {
			t.Fatalf("%s, %s: %04x holds %02x, want %02x", v.Name, path, cell[0], ram[cell[0]], cell[1])
		}
	}
}
