package machine

import (
	"bytes"
	"testing"

	"github.com/snesbench/snesbench/pkg/clock"
)

func TestModesAgreeOnTheBuiltInGame(t *testing.T) {
	m := newModes(t, builtInGame(t), Options{})
	for _, pads := range [][2]uint16{{0, 0}, {0x8100, 0x0280}, {0x4830, 0x3440}, {ResetButton, 0}, {0x0100, 0x8000}} {
		frames := 12
		if pads[0] == ResetButton {
			frames = 1
		}
		m.run(t, frames, pads[0], pads[1])
	}
}

func TestFramesEndOnTimeWithTheCPUStopped(t *testing.T) {
	for _, c := range []struct {
		region    clock.Region
		setini    byte
		twoFields int64
	}{
		{clock.NTSC, 0, 2*262*1364 - 4},
		{clock.NTSC, 1, 525 * 1364},
		{clock.PAL, 0, 2 * 312 * 1364},
		{clock.PAL, 1, 625*1364 + 4},
	} {
		m := newModes(t, program{}.poke(0x2133, c.setini).op(opSTP).cartridge(nil), Options{Region: &c.region})
		m.run(t, 2, 0, 0)
		start := m.fast.bus.io.beam.lineStart
		m.run(t, 2, 0, 0)
		if got := int64(m.fast.bus.io.beam.lineStart - start); got != c.twoFields || m.fast.bus.cpu.Now >= clock.Fast {
			t.Errorf("%v, SETINI %d: two fields last %d clocks and end at %d, want %d", c.region, c.setini, got, m.fast.bus.cpu.Now, c.twoFields)
		}
	}
}

// MonsterFarmJump polls RDNMI so tightly that the short line's four clocks change its fade.
func TestAFieldTakesInterlaceAtItsFirstDrawnLine(t *testing.T) {
	const nopsInALine = 100
	awaitBlank, awaitPicture := program{}.at(opLDA, regHVBJOY).back(opBPL, 3), program{}.at(opLDA, regHVBJOY).back(0x30, 3)
	for line, want := range []uint64{262 * 1364, 262*1364 - 4} {
		wait := awaitBlank.op(awaitPicture...).op(bytes.Repeat([]byte{opNOP}, line*nopsInALine)...)
		m := newModes(t, wait.poke(0x2133, 1).op(opSTP).cartridge(nil), Options{})
		m.run(t, 2, 0, 0)
		for _, want := range []uint64{want, 263 * 1364} {
			start := m.fast.bus.io.beam.lineStart
			if m.run(t, 1, 0, 0); m.fast.bus.io.beam.lineStart-start != want {
				t.Errorf("set in line %d: a field lasts %d clocks, want %d", line, m.fast.bus.io.beam.lineStart-start, want)
			}
		}
	}
}

func TestAFrameEndsInsideALongDMA(t *testing.T) {
	p := program{}.poke(0x2100, 0x80)
	for channel := range uint16(8) {
		p = p.poke(0x4300+channel<<4, 0x01, portVMDATAL, 0x00, 0x80, 0x00, 0x00, 0x00) // 64 KiB from $008000
	}
	cartridge := p.poke(regMDMAEN, 0xff).op(opINC, 0).forever().cartridge(nil)
	m := newModes(t, cartridge, Options{})
	m.run(t, 5, 0, 0)
	fresh := powerOn(t, cartridge, Options{})
	if err := fresh.LoadStateFile(stateFileOf(t, m.fast)); err != nil {
		t.Fatal(err)
	}
	for m.wram()[0] == 0 && m.frame < 20 {
		m.run(t, 1, 0, 0)
		fresh.RunFrame(0, 0)
	}
	// 8 × 64 KiB at 8 clocks a byte, with refresh, is 12.1 frames, and frame 0 is short.
	if m.frame != 13 || m.wram()[0] != 1 {
		t.Errorf("the instruction after the DMA had run %d times after %d frames, want once after 13", m.wram()[0], m.frame)
	}
	if fresh.Checksum() != m.fast.Checksum() {
		t.Error("a fresh machine loaded inside the DMA ends elsewhere")
	}
}

func TestInterruptsWakeEveryKindOfWait(t *testing.T) {
	handler := program{}.op(opINC, 0).at(opLDA, regTIMEUP).op(opRTI)
	waits := map[string]program{
		"WAI":         program{}.op(opWAI).back(opBRA, 1),
		"a bare loop": program{}.forever(),
		"a flag":      program{}.at(opLDA, 0x0100).back(opBEQ, 3),
		"HVBJOY":      program{}.at(opLDA, regHVBJOY).back(opBPL, 3).back(opBRA, 5),
	}
	for name, wait := range waits {
		for nmitimen, perField := range map[byte]int{enableNMI: 1, enableVIRQ: 1, enableIRQ: 1, enableHIRQ: 262} {
			p := program{}.poke(regHTIMEL, 100, 0, 50, 0).poke(regNMITIMEN, nmitimen).op(opCLI).op(wait...)
			m := newModes(t, p.cartridge(handler), Options{})
			m.run(t, 2, 0, 0)
			before := m.wram()[0]
			m.run(t, 1, 0, 0)
			if got := m.wram()[0] - before; got != uint8(perField) {
				t.Errorf("%s with NMITIMEN %02x: %d interrupts in a field, want %d", name, nmitimen, got, uint8(perField))
			}
		}
	}
}

func TestMultiplyAndDivideTakeTime(t *testing.T) {
	keep := func(p program, register, at uint16) program { return p.at(opLDA, register).at(opSTA, at) }
	p := keep(program{}.poke(regWRMPYA, 0xff, 3), regRDMPYL, 0) // read in the fourth cycle: three bits are in
	p = keep(p, regRDMPYL, 1)
	p = p.poke(regWRDIVL, 1000&0xff, 1000>>8, 7).op(opNOP, opNOP, opNOP, opNOP, opNOP, opNOP, opNOP)
	p = keep(keep(p, regRDDIVL, 2), regRDMPYL, 3)
	m := newModes(t, p.op(opSTP).cartridge(nil), Options{})
	m.run(t, 1, 0, 0)
	if got, want := [4]byte(m.wram()), [4]byte{7 * 3, 0xff * 3 & 0xff, 1000 / 7, 1000 % 7}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPadsReachTheRegistersWithoutTheConsoleButtons(t *testing.T) {
	m := newModes(t, program{}.poke(regNMITIMEN, enableAutoRead).op(opSTP).cartridge(nil), Options{})
	m.run(t, 2, 0x905c, 0x60af)
	if got := m.fast.bus.io.joypad.results; got != [4]uint16{0x9050, 0x60a0} {
		t.Errorf("JOY1-4 are %04x", got)
	}
}

func TestResetKeepsMemoryAndPowerDoesNot(t *testing.T) {
	m := newModes(t, program{}.op(opINC, 0, opSTP).cartridge(nil), Options{})
	for _, step := range []struct {
		input uint16
		boots byte
	}{{0, 1}, {ResetButton, 2}, {0, 2}, {PowerCycle, 1}} {
		if m.run(t, 1, step.input, 0); m.wram()[0] != step.boots {
			t.Errorf("frame %d: RAM has counted %d starts, want %d", m.frame, m.wram()[0], step.boots)
		}
	}
}

func TestHDMAWritesOnEachLineOfItsTable(t *testing.T) {

	p := program{}.poke(0x4300, 0, portWMDATA, 0x00, 0x90, 0x00)
	cartridge := p.poke(0x2181, 0, 2, 0).at(opLDA, regHVBJOY).back(opBPL, 3).poke(regHDMAEN, 1).op(opSTP).cartridge(nil)
	copy(cartridge.image.ROM[0x1000:], []byte{hdmaRepeat | 2, 0xaa, 0xbb, 3, 0xcc, 0}) // two lines in turn, one held for three
	m := newModes(t, cartridge, Options{})
	m.run(t, 3, 0, 0)
	if got, want := [7]byte(m.wram()[0x200:]), [7]byte{0xaa, 0xbb, 0xcc, 0xaa, 0xbb, 0xcc}; got != want {
		t.Errorf("two fields wrote %x, want %x", got, want)
	}
}

func TestNothingAllocatesInARollback(t *testing.T) {
	m := powerOn(t, builtInGame(t), Options{})
	s := m.NewSnapshot()
	for range 30 {
		m.RunFrame(0, 0)
	}
	if n := testing.AllocsPerRun(10, func() {
		m.Save(s)
		m.RunSilentFrame(0x8000, 0)
		m.Load(s)
		m.RunFrame(0x0100, 0x0200)
		_ = m.Checksum() + s.Checksum()
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for name, options := range map[string]Options{"a slow resonator": {SoundHz: 1}, "a save with no RAM for it": {SRAM: []byte{1}}} {
		if _, err := New(program{}.cartridge(nil), options); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

func TestCanonicalPicture(t *testing.T) {
	doubled := Picture{Width: 512, Height: 478, Pixels: make([]uint16, 512*478)}
	for i := range doubled.Pixels {
		doubled.Pixels[i] = uint16(i%512/2 + i/512/2)
	}
	if got := doubled.Canonical(nil); got.Width != 256 || got.Height != 224 || got.Pixels[3*256+5] != 7+3+5 {
		t.Errorf("a doubled picture becomes %d x %d", got.Width, got.Height)
	}
	doubled.Pixels[20*512+1], doubled.Pixels[21*512+1] = 99, 99
	if got := doubled.Canonical(nil); got.Width != 512 || got.Height != 224 {
		t.Errorf("a hi-res picture becomes %d x %d", got.Width, got.Height)
	}
}
