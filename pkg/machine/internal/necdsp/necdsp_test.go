package necdsp

import (
	"testing"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
)

func withProgram(chip string, program ...uint32) *DSP {
	firmware := &cart.Firmware{Program: make([]uint32, 2048), Data: make([]uint16, 1024), Hz: 7_600_000}
	copy(firmware.Program, program)
	return New(&cart.Image{Board: cart.Board{Chip: chip}, Firmware: firmware}, make([]byte, 4<<10), clock.NTSC, false)
}

func load(dst, value uint32) uint32   { return kindLD<<22 | value<<6 | dst }
func jump(brch, target uint32) uint32 { return kindJP<<22 | brch<<13 | target<<2 }

// The next three are where bsnes differs from fullsnes, so the difference tests leave them out.

func TestACarryOfOneAndFFFFCarries(t *testing.T) {
	for _, function := range []uint32{aluADC, aluSBB} {
		a := accumulator{value: 5}
		if a.compute(function, 0xFFFF, true); a.value != 5 || !a.c || a.ov0 {
			t.Errorf("function %d gave %+v", function, a)
		}
	}
}

func TestSteppingDPKeepsItsTopBits(t *testing.T) {
	d := withProgram(cart.UPD96050, load(dstDP, 0x52F), dpINC<<13|1<<9)
	if d.execute(2); d.dp != 0x530 {
		t.Errorf("DP is %#x", d.dp)
	}
}

func TestTheStackWraps(t *testing.T) {
	for chip, levels := range map[string]int{cart.UPD7725: 4, cart.UPD96050: 8} {
		var program []uint32
		for i := range uint32(levels + 1) {
			program = append(program, jump(brchCALL, 2*i+2), kindRT<<22)
		}
		d := withProgram(chip, append(program, kindRT<<22)...)
		if d.execute(2 * (levels + 1)); int(d.pc) != 2*levels+1 {
			t.Errorf("%s: the last return went to %d, and not where the first did", chip, d.pc)
		}
	}
}

func TestOnlyPowerClearsRegistersAndOnlyRAMWithoutABattery(t *testing.T) {
	for chip, afterPower := range map[string]uint16{cart.UPD7725: 0, cart.UPD96050: 7} {
		d := withProgram(chip, load(dstMEM, 7), load(dstTR, 9), load(dstDR, 1))
		d.execute(3)
		if d.Reset(false); d.pc != 0 || d.sr != 0 || d.rp != 0x3FF || d.tr != 9 || d.word(0) != 7 {
			t.Errorf("%s after a reset: %+v", chip, d.registers)
		}
		if d.Reset(true); d.tr != 0 || d.word(0) != afterPower {
			t.Errorf("%s after a power cycle: TR is %d, and the RAM has %d", chip, d.tr, d.word(0))
		}
	}
}

func TestAGrownROMKeepsTheBoardOfItsFirmware(t *testing.T) {
	for name, want := range map[string]uint8{"DSP-1B": 0x60, "DSP-2": 0x20, "DSP-3": 0x20, "DSP-4": 0x30} {
		image := &cart.Image{ROM: make([]byte, 2<<20), RAMSize: 8 << 10, Firmware: &cart.Firmware{Name: name}}
		if got := wiringOf(image).FirstBank; got != want {
			t.Errorf("the %s is from bank $%02X, want $%02X", name, got, want)
		}
	}
}
