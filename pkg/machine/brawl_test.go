package machine

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
)

const (
	brawlStartUp = 60
	// Where brawl.s keeps its variables.
	brawlFrames, brawlLate, brawlWaiting = 0, 2, 4
)

func brawlPads(frame int) (p1, p2 uint16) {
	return uint16(frame/5*0x9e37) & padButtons, uint16(frame/7*0x7f4b) & padButtons
}

func brawlAfterStartUp(t *testing.T) *Machine {
	t.Helper()
	m := powerOn(t, testCartridge(t, "brawl"), Options{})
	for frame := range brawlStartUp {
		m.RunSilentFrame(brawlPads(frame))
	}
	return m
}

func dspRegisters(m *Machine) (values [128]uint8) {
	registers := reflect.ValueOf(&m.bus.apu.State).Elem().FieldByName("dsp").FieldByName("regs")
	for i := range values {
		values[i] = uint8(registers.Index(i).Uint())
	}
	return values
}

// consoleLoad is what the steps of some frames add up to.
type consoleLoad struct {
	idleDots, dots, lastDot int
	idle                    bool
	dmaBytes, portWrites    int
	outsideSlowROM          int
	hdmaLines               map[int]bool
	instructions            map[uint32]bool
	opcodes                 map[uint8]bool
	lastWrite               map[uint32]uint8
}

func (l *consoleLoad) add(s *Step) {
	const dotsPerLine, dotsPerFrame = 341, 341 * 262
	dot := s.Line*dotsPerLine + s.Dot
	if l.lastDot >= 0 {
		passed := (dot - l.lastDot + dotsPerFrame) % dotsPerFrame
		if l.dots += passed; l.idle {
			l.idleDots += passed
		}
	}
	l.lastDot, l.idle = dot, l.idle && s.By != Interrupt
	if s.By == Instruction {
		l.instructions[s.PC], l.opcodes[s.Accesses[0].Value] = true, true
		if s.PC < 0x8000 || s.PC > 0xffff {
			l.outsideSlowROM++
		}
	}
	for _, a := range s.Accesses {
		if !a.Write || a.ThroughPort {
			continue
		}
		l.lastWrite[a.Address] = a.Value
		switch {
		case a.By == HDMA:
			l.hdmaLines[a.Line] = true
		case a.By == DMA:
			l.dmaBytes++
		case a.Address == 0x2140:
			l.portWrites++
		case a.Address == brawlWaiting:
			l.idle = a.Value != 0
		}
	}
}

func TestBrawlLoadsTheConsoleAsAFighterDoes(t *testing.T) {
	const frames = 120
	m := brawlAfterStartUp(t)
	wram := m.bus.wram.data[:]
	word := func(at int) int { return int(binary.LittleEndian.Uint16(wram[at:])) }
	load := consoleLoad{
		lastDot: -1, hdmaLines: map[int]bool{}, instructions: map[uint32]bool{},
		opcodes: map[uint8]bool{}, lastWrite: map[uint32]uint8{},
	}
	m.Observe(load.add)
	played, late := word(brawlFrames), word(brawlLate)
	for frame := range frames {
		m.RunFrame(brawlPads(brawlStartUp + frame))
	}
	sprites, voices := 0, 0
	for sprite := range slices.Chunk(fixtures.Must(m.Memory("oam"))[:512], 4) {
		if sprite[1] < 224 {
			sprites++
		}
	}
	dsp := dspRegisters(m)
	for voice := range 8 {
		if dsp[voice<<4|8] > 0 && dsp[voice<<4]|dsp[voice<<4|1] > 0 && dsp[0x4d]>>voice&1 == 1 {
			voices++
		}
	}
	echo := fixtures.Must(m.Memory("aram"))[int(dsp[0x6d])<<8:][:int(dsp[0x7d])<<11]
	for _, c := range []struct {
		what             string
		got, least, most int
	}{
		{"percent of the time that the CPU is busy", 100 - 100*load.idleDots/load.dots, 88, 93},
		{"frames played", word(brawlFrames) - played, frames, frames},
		{"frames late", word(brawlLate) - late, 0, 0},
		{"instructions outside slow ROM", load.outsideSlowROM, 0, 0},
		{"different instructions", len(load.instructions), 1200, 1 << 15},
		{"different opcodes", len(load.opcodes), 80, 256},
		{"lines with HDMA", len(load.hdmaLines), 224, 225},
		{"bytes of DMA a frame", load.dmaBytes / frames, 5000, 6000},
		{"commands to the sound driver a frame", load.portWrites / frames, 2, 2},
		{"sprites on the screen", sprites, 96, 128},
		{"voices that sound, with echo", voices, 8, 8},
		{"bytes of echo that are not zero", len(echo) - bytes.Count(echo, []byte{0}), 8000, 10240},
	} {
		t.Logf("%s: %d", c.what, c.got)
		if c.got < c.least || c.got > c.most {
			t.Errorf("%s: %d, want %d to %d", c.what, c.got, c.least, c.most)
		}
	}
	for _, scroll := range []uint32{0x210d, 0x210f, 0x2111} {
		if _, written := load.lastWrite[scroll]; !written {
			t.Errorf("$%04X is never written", scroll)
		}
	}
}

func TestBrawlShowsBothPadsInEveryMode(t *testing.T) {
	cartridge := testCartridge(t, "brawl")
	start := stateFileOf(t, brawlAfterStartUp(t))
	pictures := map[uint32]bool{}
	for _, pads := range [][2]uint16{{0, 0}, {0x8100, 0}, {0, 0x8100}} {
		m := newModes(t, cartridge, Options{})
		for _, each := range []*Machine{m.fast, m.reference} {
			if err := each.LoadStateFile(start); err != nil {
				t.Fatal(err)
			}
		}
		m.run(t, 5, pads[0], pads[1])
		pictures[m.fast.Picture().CRC()] = true
	}
	if len(pictures) != 3 {
		t.Errorf("%d different pictures from no pad, pad 1 and pad 2", len(pictures))
	}
}
