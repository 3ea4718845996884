package machine

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/machine/internal/probe"
)

// runWithResets holds the modes together through a reset and a power cycle.
func runWithResets(t *testing.T, c *probe.Cartridge) {
	t.Helper()
	m := newModes(t, parsed(t, c.File()), Options{})
	for _, input := range []uint16{0, 0, ResetButton, PowerCycle} {
		m.run(t, 1, input, 0)
	}
}

// These firmwares are any bits at all, with many short loops, so they wait in every way.
func TestAnyFirmwareIsTheSameInEveryMode(t *testing.T) {
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		b := pick(r, everyDSPBoard()...)
		var f firmware
		for len(f) < b.programWords {
			switch r.IntN(12) {
			case 0:
				f.waitForConsole()
			case 1, 2:
				f.jump(0x80+r.Uint32N(0x40), max(len(f)-r.IntN(4), 0))
			case 3:
				f.op(0)
			default:
				f.op(r.Uint32() >> pick(r, 8, 10, 10))
			}
		}
		c := probe.New(b.header)
		for range 400 {
			c.Write(pick(r, b.dr, b.dr, 0x680000+r.Uint32N(16)), randomByte(r))
			c.Read(pick(r, b.dr, b.sr), 1)
			c.Delay(r.IntN(4000))
		}
		c.Appended = b.file(r, f)
		runWithResets(t, c)
	})
}

// The console, in work RAM, writes to any port and looks at every memory while the Cx4 runs any bits at all.
func TestAnyCx4ProgramIsTheSameInEveryMode(t *testing.T) {
	const opSEI, opPLA, opORA, opPHA = 0x78, 0x68, 0x09, 0x48
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		c := probe.New(probe.Header{Title: "CX4", MapMode: 0x20, Chipset: 0xf3, Subtype: 0x10, ROMSize: 256 << 10, RAMSize: pick(r, 0, 8<<10)})
		c.Put(c.Offset(0x018000), randomBytes(r, 32<<10))
		c.Write(cx4Base, 0x00, 0x80, 0x01)
		c.Write(0, opINC, 0x10, opPLA, opORA, 0x04, opPHA, opRTI)
		c.Routine(func() {
			for range 150 {
				switch r.IntN(6) {
				case 0:
					c.Write(cx4DMA+r.Uint32N(0x20), randomByte(r))
				case 1:
					c.Write(cx4DMA, slices.Concat(threeBytes(0x018000), []byte{randomByte(r), 0}, threeBytes(pick[uint32](r, cx4RAM, 0x700000)))...)
				case 2:
					c.Write(cx4Halt, 0)
					c.Write(cx4Resume, 0)
					c.Write(cx4Base, 0x00, 0x80, 0x01, 0, byte(r.IntN(64)), 0, randomByte(r), randomByte(r), 1)
					c.Write(cx4NoIRQ, 0)
					c.Code(opCLI)
				case 3:
					c.Write(pick[uint32](r, cx4RAM, 0x700000), randomByte(r))
				default:
					c.Read(pick[uint32](r, cx4Status, cx4RAM, 0x018000, 0x700000, 0x00ffea), 1+r.IntN(4))
				}
				c.Delay(r.IntN(6000))
			}
			c.Code(opSEI, opSTP)
		})()
		runWithResets(t, c)
	})
}

func TestTheProcessorsAreInTheState(t *testing.T) {
	for name, paths := range map[string][]string{
		"dsp-series":     {"necdsp.a.value", "necdsp.ram[0x11]"},
		"st010-series":   {"necdsp.stack[0x7]", "sram.data[0xfff]"},
		"cx4-warp":       {"cx4.r[0xf]", "cx4.ram[0xbff]", "cx4.cache.pages[1].words[0xff]"},
		"sdd1-stream":    {"sdd1.bank[0x3]", "sdd1.decoder.step[0x1f]"},
		"spc7110-stream": {"spc7110.stream.tile[0x1f]", "spc7110.pointer.base", "rtc.register[0x0]"},
		"srtc-digits":    {"rtc.digit[0x0]"},
	} {
		cartridge := parsed(t, fixtures.Must(os.ReadFile("testdata/cartridges/"+name+".sfc")))
		for _, path := range paths {
			requireInState(t, func() *Machine { return powerOn(t, cartridge, Options{}) }, path)
		}
	}
}

func TestAStateBelongsToItsFirmware(t *testing.T) {
	file := grownROM(t, "dsp-series")
	m := powerOn(t, parsed(t, file), Options{})
	file[len(file)-1]++
	other := powerOn(t, parsed(t, file), Options{})
	if m.romHash != other.romHash {
		t.Error("the ROM's hash covers the firmware")
	}
	_, diffErr := DiffStateFiles(stateFileOf(t, m), stateFileOf(t, other))
	for _, err := range []error{other.LoadStateFile(stateFileOf(t, m)), diffErr} {
		if err == nil || !strings.Contains(err.Error(), "another firmware") {
			t.Errorf("got %v", err)
		}
	}
}

func TestLocatingWhatTheProcessorsAnswer(t *testing.T) {
	for _, c := range []struct {
		name    string
		address uint32
		memory  string
	}{
		{"dsp-series", 0xb08000, "bus"}, {"dsp-series", 0x2f8000, "rom"},
		{"st010-series", 0x600000, "bus"}, {"st010-series", 0xe80020, "sram"}, {"st010-series", 0x700000, "bus"},
	} {
		if memory, _ := testCartridge(t, c.name).Locate(c.address); memory != c.memory {
			t.Errorf("%s: $%06x is in %q, want %q", c.name, c.address, memory, c.memory)
		}
	}
}
