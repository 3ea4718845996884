package w65816

import (
	"math/rand/v2"
	"testing"
)

// mirrorBus is 64 KiB seen in every bank, at speeds that vary by page. Every
// seventh page is left out of the tables, as registers are.
type mirrorBus struct {
	cpu  CPU
	ram  [1 << 16]byte
	stop int32
	fast bool
}

func costOf(address uint32) int32 { return 6 + 2*int32(pageOf(address)/2%2) }

func (b *mirrorBus) pass(clocks int32) {
	b.cpu.Cycles++
	b.wait(clocks)
}

func (b *mirrorBus) wait(clocks int32) {
	b.cpu.Now += clocks
	b.cpu.Yield = b.cpu.Now >= b.stop
	if b.fast {
		b.cpu.SetHorizon(b.stop)
	}
}

func (b *mirrorBus) Read(address uint32) uint8 {
	b.pass(costOf(address))
	b.cpu.MDR = b.ram[uint16(address)]
	return b.cpu.MDR
}

func (b *mirrorBus) Write(address uint32, value uint8) {
	b.pass(costOf(address))
	b.ram[uint16(address)] = value
}

func (b *mirrorBus) Idle() { b.pass(b.cpu.idleCost) }

func newMirrorBus(owner Owner, fast bool) *mirrorBus {
	b := &mirrorBus{fast: fast}
	b.cpu.Init(b, owner)
	if owner == SA1 {
		const wait = 3
		b.cpu.JumpedToROM = func() { b.wait(wait) }
		b.cpu.SetJumpWait(wait)
	}
	for address := uint32(0); fast && address <= addressMask; address += PageSize {
		if pageOf(address)%7 != 0 {
			memory := (*[PageSize]byte)(b.ram[uint16(address):])
			b.cpu.Map(address, memory, memory, costOf(address))
		}
	}
	return b
}

// Random code from random registers must end the same with the page tables and
// the fast path as cycle by cycle, which the vectors vouch for.
func TestFastPathEqualsTheInterpreter(t *testing.T) {
	t.Run("console", func(t *testing.T) { compareWithInterpreter(t, Console) })
	t.Run("SA-1", func(t *testing.T) { compareWithInterpreter(t, SA1) })
}

func compareWithInterpreter(t *testing.T, owner Owner) {
	r := rand.New(rand.NewPCG(1, 2))
	fast, slow := newMirrorBus(owner, true), newMirrorBus(owner, false)
	nearAnEdge := func() uint16 {
		if r.IntN(4) == 0 {
			return uint16(r.IntN(4)*PageSize + r.IntN(8) - 4)
		}
		return uint16(r.Uint32())
	}
	for trial := range 200_000 {
		if trial%1000 == 0 {
			if fast.ram != slow.ram {
				t.Fatalf("memory differs before trial %d", trial)
			}
			for i := range fast.ram {
				fast.ram[i] = byte(r.Uint32()) & []byte{0xff, 0xff, 0x31}[r.IntN(3)]
			}
			slow.ram = fast.ram
		}
		start := vectorState{
			PC: nearAnEdge(), S: nearAnEdge(), A: nearAnEdge(), X: nearAnEdge(), Y: nearAnEdge(), D: nearAnEdge() << r.IntN(16),
			P: uint8(r.Uint32()), E: bitOf(r.IntN(16) == 0), DBR: uint8(r.Uint32()), PBR: uint8(r.Uint32()),
		}
		stop := 1 + r.Int32N(120<<(r.IntN(2)*r.IntN(3)))
		for _, b := range []*mirrorBus{fast, slow} {
			b.ram[start.PC], b.stop = byte(trial), stop
			b.cpu.set(start)
			b.cpu.Cycles = 0
			b.wait(0)
			b.cpu.Run()
		}
		if fast.cpu.State != slow.cpu.State || owner == Console && fast.cpu.Cycles != slow.cpu.Cycles {
			t.Fatalf("trial %d, opcode %02x from %+v:\nfast path   %+v\ninterpreter %+v", trial, byte(trial), start, fast.cpu.State, slow.cpu.State)
		}
	}
}
