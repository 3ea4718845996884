package w65816

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
)

type vectorState struct {
	PC, S, A, X, Y, D uint16
	P, E, DBR, PBR    uint8
	RAM               [][2]uint32
}

type cycle struct {
	address, value *uint32
	kind           string
}

func (c *cycle) UnmarshalJSON(data []byte) error {
	var parts [3]json.RawMessage
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	return errors.Join(json.Unmarshal(parts[0], &c.address), json.Unmarshal(parts[1], &c.value), json.Unmarshal(parts[2], &c.kind))
}

type vector struct {
	Name           string
	Initial, Final vectorState
	Cycles         []cycle
}

type access struct {
	kind    string
	address uint32
	value   uint8
}

// flatBus is 16 MiB of RAM that records each cycle, and yields after a given number.
type flatBus struct {
	cpu   *CPU
	ram   map[uint32]uint8
	log   []access
	limit int
}

func (b *flatBus) record(a access) {
	b.log = append(b.log, a)
	b.cpu.Yield = len(b.log) >= b.limit
}

func (b *flatBus) Read(address uint32) uint8 {
	b.record(access{"read", address, b.ram[address]})
	return b.ram[address]
}

func (b *flatBus) Write(address uint32, value uint8) {
	b.ram[address] = value
	b.record(access{"write", address, value})
}

func (b *flatBus) Idle() { b.record(access{kind: "idle"}) }

func (c *CPU) set(s vectorState) {
	c.State = State{Registers: Registers{A: s.A, X: s.X, Y: s.Y, PC: s.PC, S: s.S, D: s.D, DB: s.DBR, PB: s.PBR, Emulation: s.E != 0}}
	c.setStatus(s.P)
	c.Yield = false
	c.Loaded()
}

// A vector of a block move stops after this many cycles, two fetches into a byte.
const blockMoveCutOff = 100

func (v *vector) opcode() string   { return v.Name[:2] }
func (v *vector) movesBlock() bool { return v.opcode() == "44" || v.opcode() == "54" }
func (v *vector) cutOff() bool     { return v.movesBlock() && len(v.Cycles) == blockMoveCutOff }

func (b *flatBus) check(v *vector) error {
	clear(b.ram)
	for _, cell := range v.Initial.RAM {
		b.ram[cell[0]] = uint8(cell[1])
	}
	sleeps := v.opcode() == "cb" || v.opcode() == "db"
	b.log, b.limit = b.log[:0], 1
	if v.movesBlock() || sleeps {
		b.limit = len(v.Cycles) - 2
	}
	if v.opcode() == "42" {
		// The vectors make WDM's second cycle internal. On a console it takes the 8
		// clocks of a fetch, which byuu's test_hdmatiming relies on.
		v.Cycles[1] = cycle{kind: "read"}
	}
	c := b.cpu
	c.set(v.Initial)
	c.Run()
	if !v.cutOff() && !sleeps && len(b.log) != len(v.Cycles) {
		return fmt.Errorf("%d cycles, want %d", len(b.log), len(v.Cycles))
	}
	for i, got := range b.log {
		want := v.Cycles[i]
		if got.kind != want.kind || got.kind != "idle" &&
			(want.address != nil && got.address != *want.address || want.value != nil && uint32(got.value) != *want.value) {
			return fmt.Errorf("cycle %d is %+v, want a %s", i, got, want.kind)
		}
	}
	return v.checkEnd(c, func(address uint32) uint8 { return b.ram[address] })
}

func (v *vector) checkEnd(c *CPU, memory func(address uint32) uint8) error {
	if v.cutOff() {
		c.PC += 2
	}
	f := v.Final
	got := []uint16{c.PC, c.S, c.A, c.X, c.Y, c.D, word(c.status(), bitOf(c.Emulation)), word(c.DB, c.PB)}
	if want := []uint16{f.PC, f.S, f.A, f.X, f.Y, f.D, word(f.P, f.E), word(f.DBR, f.PBR)}; !slices.Equal(got, want) {
		return fmt.Errorf("registers %04x, want %04x", got, want)
	}
	for _, cell := range f.RAM {
		if got := memory(cell[0]); uint32(got) != cell[1] {
			return fmt.Errorf("$%06x holds %02x, want %02x", cell[0], got, cell[1])
		}
	}
	return nil
}

// consoleDiffers lists the vectors that a console contradicts, with the reason.
var consoleDiffers = map[string]string{
	"41 e 46": pointerWraps,
	"81 e 6":  pointerWraps,
	"81 e 55": pointerWraps,
}

const pointerWraps = "on a console the second byte of a (dp,X) pointer stays in the first one's page (gilyon's cputest)"

// TestVectors runs each vector cycle by cycle, and again on the fast path if that takes it.
func TestVectors(t *testing.T) {
	lines := fixtures.Vectors(t, "65816")
	bus := &flatBus{cpu: new(CPU), ram: map[uint32]uint8{}}
	bus.cpu.Init(bus, Console)
	console, sa1 := newFastVectors(Console), newFastVectors(SA1)
	count, failed := 0, map[string]bool{}
	for ; ; count++ {
		var v vector
		if err := lines.Decode(&v); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		group := strings.Join(strings.Fields(v.Name)[:2], " ")
		err := errors.Join(bus.check(&v), console.check(&v), sa1.check(&v))
		switch reason := consoleDiffers[v.Name]; {
		case reason != "" && err == nil:
			t.Errorf("%s passes, but %s", v.Name, reason)
		case reason == "" && err != nil && !failed[group]:
			failed[group] = true
			t.Errorf("%s: %v", v.Name, err)
		}
	}
	if count < 512*100 {
		t.Errorf("only %d vectors ran", count)
	}
	console.requireCoverage(t)
	sa1.requireCoverage(t)
}
