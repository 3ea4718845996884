package sa1

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/pkg/clock"
)

// started is a chip running a loop of random reads and writes of its registers and RAM.
func started(seed uint64, reference bool) *SA1 {
	const ldaImmediate, ldaAbsolute, staAbsolute, cli = 0xA9, 0xAD, 0x8D, 0x58
	r := rand.New(rand.NewPCG(seed, 0))
	rom := []byte{ldaImmediate, 0xFF, staAbsolute, portCIWP & 0xFF, portCIWP >> 8, cli}
	for len(rom) < 32<<10 {
		rom = append(rom,
			ldaImmediate, byte(r.Uint32())>>(r.IntN(2)*6), staAbsolute, byte(r.IntN(0x5C)), portCCNT>>8,
			ldaAbsolute, byte(r.IntN(0x10)), portSFR>>8, staAbsolute, byte(r.Uint32()), []byte{0x00, 0x60}[r.IntN(2)])
	}
	s := New(rom[:32<<10], make([]byte, 8<<10), clock.NTSC, reference)
	s.Write(portCRV+1, 0x80)
	s.Write(portCIV+1, 0x80)
	s.Write(portSBWE, topBit)
	s.Write(portCCNT, 0)
	return s
}

func TestTimeMayBeSlicedInAnyWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		whole, sliced := started(seed, false), started(seed, rapid.Bool().Draw(t, "reference"))
		var total int32
		for _, clocks := range rapid.SliceOfN(rapid.Int32Range(0, 300), 100, 200).Draw(t, "slices") {
			sliced.RunUntil(clocks)
			total += clocks
		}
		whole.RunUntil(total)
		if whole.State != sliced.State || whole.CPU.State != sliced.CPU.State || !bytes.Equal(whole.bwram, sliced.bwram) {
			t.Fatalf("whole %+v\nsliced %+v", whole.CPU.State, sliced.CPU.State)
		}
	})
}

func TestDivisionUndoesMultiplication(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dividend, divisor := rapid.Int16().Draw(t, "dividend"), rapid.Uint16Min(1).Draw(t, "divisor")
		m := arithmetic{a: uint16(dividend), b: divisor, mcnt: mcntDivide}
		m.calculate()
		quotient, remainder := int32(int16(m.result)), uint16(m.result>>16)
		if remainder >= divisor || quotient*int32(divisor)+int32(remainder) != int32(dividend) {
			t.Fatalf("quotient %d, remainder %d", quotient, remainder)
		}
	})
}
