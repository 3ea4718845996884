package ppu

import (
	"bytes"
	"testing"

	"github.com/snesbench/snesbench/pkg/clock"
)

func (p *PPU) peek(reg uint8) uint8 { return p.Read(reg, 0, 0) }

func (p *PPU) setVRAMAddress(address uint16) {
	p.poke(regVMADDL, uint8(address))
	p.poke(regVMADDH, uint8(address>>8))
}

// display turns the screen on and moves the beam to a line.
func (p *PPU) display(line int) {
	p.poke(regINIDISP, fullBrightness)
	p.runTo(line)
}

func TestVRAMAddressIsRemappedAndStepped(t *testing.T) {
	for vmain, want := range map[uint8][2]uint16{
		0x80: {0x12A3, 0x12A4}, 0x81: {0x12A3, 0x12C3}, 0x82: {0x12A3, 0x1323}, 0x83: {0x12A3, 0x1323},
		0x84: {0x121D, 0x1225}, 0x88: {0x131A, 0x1322}, 0x8C: {0x111D, 0x1125},
	} {
		p := newPPU()
		p.poke(regVMAIN, vmain)
		p.setVRAMAddress(0x92A3) // bit 15 is not connected
		p.poke(regVMDATAH, 1, 2)
		expect(t, "words", [2]uint16{p.State.word(want[0]), p.State.word(want[1])}, [2]uint16{0x100, 0x200})
	}
}

func TestVRAMReadsLagByOneWord(t *testing.T) {
	p := newPPU()
	copy(p.VRAM(), []byte{1, 0, 2, 0, 3, 0})
	p.setVRAMAddress(0)
	for _, want := range []uint8{1, 1, 2, 3} {
		expect(t, "read", p.peek(regVMDATALREAD), want)
	}
}

func TestVRAMIsClosedWhileRendering(t *testing.T) {
	p := newPPU()
	p.display(224)
	p.poke(regVMDATAL, 1)
	expect(t, "block accepted", p.WriteVRAMBlock([]byte{9, 9}) || p.WriteBlock(regVMDATAL, []byte{9}), false)
	p.runTo(225)
	p.poke(regVMDATAL, 2)
	p.poke(regSETINI, setiniOverscan)
	p.poke(regVMDATAL, 3)
	expect(t, "VRAM", [6]byte(p.VRAM()), [6]byte{2: 2})
}

func TestOAMLowTableIsWrittenInWords(t *testing.T) {
	p := newPPU()
	p.poke(regOAMDATA, 1, 2)
	p.peek(regOAMDATAREAD)
	p.poke(regOAMDATA, 3, 4)
	expect(t, "low table", [5]byte(p.OAM()), [5]byte{1, 2, 1, 3, 0})
	p.poke(regOAMADDL, 0x11)
	p.poke(regOAMADDH, 1)
	p.poke(regOAMDATA, 5)
	expect(t, "high table, mirrored", p.OAM()[oamHighTable+2], 5)
}

func TestOAMAddressReloadsAtVerticalBlankUnlessBlanked(t *testing.T) {
	p := newPPU()
	p.poke(regOAMADDL, 3)
	p.poke(regOAMDATA, 1, 2)
	p.runTo(226)
	expect(t, "address in forced blank", p.State.oamAddress, 8)
	p.display(225)
	expect(t, "address", p.State.oamAddress, 6)
}

func TestOAMWriteWhileRenderingFollowsTheSpriteInUse(t *testing.T) {
	p := newPPU()
	for n := range spriteCount {
		p.OAM()[4*n+1] = 240
	}
	p.OAM()[4*96+1] = 20
	p.Loaded()
	p.display(50)
	p.Write(regOAMDATA, 0xAA, 40*slotClocks)
	p.Write(regOAMDATA, 0x55, 1200)
	want := make([]byte, 32)
	want[40/4], want[96/4] = 0xAA, 0x55
	expect(t, "high table as wanted", bytes.Equal(p.OAM()[oamHighTable:], want), true)
}

func TestCGRAMWriteWhileRenderingHitsTheColourInUse(t *testing.T) {
	p := newPPU()
	p.display(50)
	for _, h := range []int{500, 1120} {
		p.Write(regCGADD, 9, h)
		p.Write(regCGDATA, uint8(h), h)
		p.Write(regCGDATA, 0x80, h)
	}
	expect(t, "backdrop", p.State.colour(0), 500&0xFF)
	expect(t, "colour 9", [2]byte(p.CGRAM()[18:]), [2]byte{1120 & 0xFF, 0})
}

func TestEachChipHasItsOwnOpenBus(t *testing.T) {
	p := New(clock.PAL, false)
	p.poke(regM7A, 0xFF, 0xFF)
	p.poke(regM7B, 2)
	expect(t, "-1 x 2", [3]uint8{p.peek(regMPYL), p.peek(regMPYM), p.peek(regMPYH)}, [3]uint8{0xFE, 0xFF, 0xFF})
	expect(t, "STAT78", p.peek(regSTAT78), stat78PAL|ppu2Version)
	expect(t, "a write-only register of PPU1", p.Read(regBGMODE, 0, 0x21), 0xFF)
	expect(t, "one that neither chip answers", p.Read(regINIDISP, 0, 0x21), 0x21)
	expect(t, "STAT77", p.peek(regSTAT77), stat77OpenBus|ppu1Version)
}

func TestCountersLatch(t *testing.T) {
	p := newPPU()
	p.runTo(258)
	for h, dot := range map[int]uint16{0: 0, 1290: 322, 1296: 323, 1298: 324, 1314: 327, 1316: 328, 1362: 339} {
		p.Latch(h)
		expect(t, "flag", p.peek(regSTAT78)&stat78Latched, stat78Latched)
		expect(t, "OPHCT", uint16(p.peek(regOPHCT))|uint16(p.peek(regOPHCT)&1)<<8, dot)
	}
	expect(t, "OPVCT, with open bus", [2]uint8{p.peek(regOPVCT), p.peek(regOPVCT)}, [2]uint8{2, 3})
	expect(t, "flag once read", p.peek(regSTAT78)&stat78Latched, 0)
	p.SetLatchPin(false)
	expect(t, "flag with the pin low", p.peek(regSTAT78)&stat78Latched, stat78Latched)
}

func TestRangeOverIsSetWhenTheScanMeetsThe33rdSprite(t *testing.T) {
	p := newPPU() // every sprite is at (0, 0)
	p.display(0)
	expect(t, "before", p.Read(regSTAT77, 32*slotClocks, 0)&stat77RangeOver, 0)
	expect(t, "after", p.Read(regSTAT77, 33*slotClocks, 0)&stat77RangeOver, stat77RangeOver)
}
