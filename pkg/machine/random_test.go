package machine

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

var (
	sa1Board  = cart.Board{Layout: cart.ThroughChip, Chip: "SA-1"}
	gsuBoard  = cart.Board{Layout: cart.ThroughChip, Chip: "Super FX"}
	allBoards = []cart.Board{{Layout: cart.LoROM}, {Layout: cart.HiROM}, {Layout: cart.ExHiROM}, sa1Board, gsuBoard, {Layout: cart.ExLoROM}}
)

// registerRange is a block of registers that random programs read and write.
type registerRange struct{ first, count uint16 }

var consoleRegisters = []registerRange{
	{0x2100, 0x40}, {0x2100, 0x40}, {0x2140, 4}, {0x2180, 4}, {0x4016, 2},
	{0x4200, 0x0e}, {0x4200, 0x0e}, {0x4210, 0x10}, {0x4300, 0x80}, {0x0000, 0x20},
}

var boardRegisters = map[cart.Board][]registerRange{
	sa1Board: {{0x2200, 0x10}, {0x2200, 0x10}, {0x2200, 0x5c}, {0x2200, 0x5c}, {0x2300, 0x10}, {0x3000, 0x40}, {0x6000, 0x40}},
	gsuBoard: {{0x3000, 0x20}, {0x301e, 2}, {0x3030, 0x10}, {0x3030, 0x10}, {0x3100, 0x200}, {0x6000, 0x40}},
}

// randomProgram mixes register traffic, waits and junk. Junk alone would crash
// within a few instructions and never reach a register.
func randomProgram(r *rand.Rand, board cart.Board, size int) program {
	ranges := append(boardRegisters[board], consoleRegisters...)
	register := func() uint16 {
		block := ranges[r.IntN(len(ranges))]
		return block.first + uint16(r.IntN(int(block.count)))
	}
	value := func() byte { return byte(r.Uint32()) >> (r.IntN(3) * 3) }
	junk := r.IntN(3)
	var p program
	for len(p) < size {
		var next program
		switch n := r.IntN(200); {
		case n < junk:
			next = next.op(byte(r.Uint32()), byte(r.Uint32()))
		case n < 4:
			next = next.op(opCLI)
		case n < 5:
			next = next.at(opLDA, regRDNMI+uint16(r.IntN(3))).back(opBPL, 3)
		case n < 8:
			const opBVC, opBIT = 0x50, 0x2c
			next = next.at(opBIT, regHVBJOY).back(opBVC, 3)
		case n < 12: // a short DMA or an HDMA channel, to a port that has a fast path
			channel, ports := uint16(r.IntN(8)), []byte{portOAMDATA, portVMDATAL, portVMDATAH, portCGDATA, portWMDATA, value()}
			next = next.poke(0x4300+channel<<4, value(), ports[r.IntN(len(ports))], value(), byte(r.Uint32()), value(), value(), value()>>4)
			next = next.poke(regMDMAEN+uint16(r.IntN(2)), 1<<channel)
		case n < 60:
			next = next.at(opLDA, register()).at(opSTA, uint16(r.IntN(0x100)))
		default:
			if address := register(); address != regMDMAEN || r.IntN(20) == 0 {
				next = next.poke(address, value())
			}
		}
		p = append(p, next...)
	}
	const opJMP = 0x4c
	return p.at(opJMP, 0x8000)
}

func randomCartridge(r *rand.Rand, board cart.Board) *Cartridge {
	image := &cart.Image{Board: board, Region: clock.Region(r.IntN(2)), RAMSize: []int{0, 512, 8 << 10, 64 << 10}[r.IntN(4)]}
	if boardRegisters[board] != nil {
		image.RAMSize = 64 << 10
	}
	image.DumpSize = (2 + r.IntN(5)) * 32 << 10
	image.ROM = make([]byte, image.DumpSize)
	for i := range image.ROM {
		image.ROM[i] = byte(r.Uint32())
	}
	bank := image.ROM[:32<<10]
	if boardRegisters[board] == nil {
		_, offset := image.Map(0x8000)
		bank = image.ROM[offset:][:32<<10]
	}
	const handlerAt = 0x7000
	copy(bank, randomProgram(r, board, 0x6000))
	copy(bank[handlerAt:], program{}.at(opLDA, regTIMEUP).op(opINC, 0xff, opRTI))
	for vector := 0x7fe4; vector < 0x8000; vector += 2 {
		binary.LittleEndian.PutUint16(bank[vector:], 0x8000+handlerAt)
	}
	binary.LittleEndian.PutUint16(bank[0x7ffc:], 0x8000)
	if boardRegisters[board] != nil {
		startCoprocessor(r, board, bank)
	}
	return newCartridge(image)
}

// Random cartridges never panic, always end their frames, and run the same in every mode.
func TestRandomCartridges(t *testing.T) {
	seeds := uint64(8)
	if fixtures.Long() {
		seeds = 300
	}
	for stream, board := range allBoards {
		for seed := range seeds {
			t.Run(fmt.Sprintf("%v/seed=%d", board, seed), func(t *testing.T) {
				t.Parallel()
				r := rand.New(rand.NewPCG(seed, uint64(stream)))
				m := newModes(t, randomCartridge(r, board), Options{})
				for frame := range 6 {
					p1 := uint16(r.Uint32())
					if frame != 4 {
						p1 &= padButtons
					}
					m.run(t, 1, p1, uint16(r.Uint32()))
				}
			})
		}
	}
}

// A state file or a planted fault can put any value in any field, within its declared range.
func TestRandomStatesNeverPanicOrHang(t *testing.T) {
	seeds := uint64(10)
	if fixtures.Long() {
		seeds = 500
	}
	for stream, board := range allBoards {
		for seed := range seeds {
			t.Run(fmt.Sprintf("%v/seed=%d", board, seed), func(t *testing.T) {
				t.Parallel()
				r := rand.New(rand.NewPCG(seed, uint64(stream)))
				m := powerOn(t, randomCartridge(r, board), Options{})
				m.RunSilentFrame(0, 0)
				s := m.draftSnapshot()
				values := m.layout.Export(s.flat)
				for range 1 << r.IntN(11) {
					v := values[r.IntN(len(values))]
					if v.Array {
						v.Name = fmt.Sprintf("%s[%d]", v.Name, r.IntN(v.Len()))
					}
					_ = m.layout.Flip(s.flat, v.Name, r.IntN(8*v.Width)) // a value out of range is refused
				}
				m.Load(s)
				m.RunFrame(0, 0)
				m.RunFrame(0, 0)
				if err := m.LoadStateFile(stateFileOf(t, m)); err != nil {
					t.Errorf("the machine left its own ranges: %v", err)
				}
			})
		}
	}
}
