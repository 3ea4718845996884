package machine

import "testing"

// Each case waits for the automatic read to begin, and then meddles with it, as undisbeliever's tests do.
func TestSwitchingTheAutomaticReadWhileItRuns(t *testing.T) {
	const buttons, opAND, opSTZ = 0xa9d0, 0x29, 0x9c
	off, on := program{}.at(opSTZ, regNMITIMEN), program{}.poke(regNMITIMEN, enableAutoRead)
	wait := func(nops int) (p program) {
		for range nops {
			p = p.op(opNOP)
		}
		return p
	}
	keep := func(register uint16, at uint16) program {
		return program{}.at(opLDA, register).op(opAND, 1).at(opSTA, at)
	}
	for name, c := range map[string]struct {
		meddle program
		joy1   uint16
		kept   [2]byte
	}{
		"left alone":                         {keep(regHVBJOY, 0), buttons, [2]byte{1}},
		"the flag falls with the bit":        {off.op(keep(regHVBJOY, 0)...), 0, [2]byte{}},
		"a gap before the first pulse":       {off.op(wait(3)...).op(on...), buttons, [2]byte{}},
		"a gap after the fourth bit":         {wait(78).op(off...).op(on...).op(keep(regHVBJOY, 0)...), buttons >> 12, [2]byte{}},
		"a gap before its shift":             {wait(69).op(off...).op(on...), buttons >> 13, [2]byte{}},
		"the latch falls with the bit":       {off.at(opLDA, regJOYSER0).op(keep(regJOYSER0, 1)...), 0, [2]byte{0, 0}},
		"and stays down once it is too late": {off.at(opLDA, regJOYSER0).op(on...), buttons<<1&0xffff | 1, [2]byte{}},
	} {
		p := on.op(opLDAConstant, 1).at(0x2c, regHVBJOY).back(opBEQ, 3).op(c.meddle...).op(opSTP)
		m := newModes(t, p.cartridge(nil), Options{})
		m.run(t, 2, buttons, 0)
		if joy1, kept := m.fast.bus.io.joypad.results[0], [2]byte(m.wram()); joy1 != c.joy1 || kept != c.kept {
			t.Errorf("%s: JOY1 is %04x and the program read %v; want %04x and %v", name, joy1, kept, c.joy1, c.kept)
		}
	}
}

// No program in slow ROM is quick enough for this.
func TestTheEnableBitLatchesThePadsAgainInTheFirstStep(t *testing.T) {
	b := &powerOn(t, program{opSTP}.cartridge(nil), Options{}).bus
	b.pads[0] = 0xa9d0
	b.writeNMITIMEN(enableAutoRead)
	b.stepAutoRead()
	b.writeNMITIMEN(0)
	byHand := [2]uint8{b.clockPort(0), b.clockPort(0)}
	b.writeNMITIMEN(enableAutoRead)
	for range autoReadSteps {
		b.stepAutoRead()
	}
	if joy1 := b.io.joypad.results[0]; byHand != [2]uint8{1, 0} || joy1 != b.pads[0] {
		t.Errorf("the program read %v, and JOY1 is %04x", byHand, joy1)
	}
}
