package necdsp

// The BRCH field of JP.
const (
	brchJMPSO  = 0x000
	brchJDPL0  = 0x0B0
	brchJDPLN0 = 0x0B1
	brchJDPLF  = 0x0B2
	brchJDPLNF = 0x0B3
	brchJNSIAK = 0x0B4
	brchJNSOAK = 0x0B8
	brchJNRQM  = 0x0BC
	brchJRQM   = 0x0BE
	brchJMP    = 0x100 // bit 0 of these two is the top bit of the address
	brchCALL   = 0x140

	// From $080 to $0AE they test a flag: bits 3-5 say which, bit 2 whose, and bit 1 for what.
	brchFlags, brchLastFlag = 0x080, 0x0AE
	brchOfB, brchIfSet      = 4, 2
)

// upperHalf is the bit of the uPD96050's PC that a conditional jump leaves alone.
const upperHalf = 0x2000

func (d *DSP) jump(op uint32) {
	brch, target := op>>13&0x1FF, uint16(op>>2&0x7FF|op&3<<11)
	switch brch {
	case brchJMPSO:
		d.pc = d.so & d.pcMask
	case brchCALL, brchCALL | 1:
		d.stack[d.sp&d.spMask] = d.pc
		d.sp = (d.sp + 1) & d.spMask
		fallthrough
	case brchJMP, brchJMP | 1:
		d.pc = (uint16(brch&1)*upperHalf | target) & d.pcMask
	default:
		if d.holds(brch) {
			d.pc = (d.pc&upperHalf | target) & d.pcMask
		}
	}
}

// holds is the condition of a jump. Codes that have none never jump.
func (d *DSP) holds(brch uint32) bool {
	switch brch {
	case brchJRQM:
		return d.sr&srRQM != 0
	case brchJNRQM:
		return d.sr&srRQM == 0
	case brchJDPL0:
		return d.dp&dpLow == 0
	case brchJDPLN0:
		return d.dp&dpLow != 0
	case brchJDPLF:
		return d.dp&dpLow == dpLow
	case brchJDPLNF:
		return d.dp&dpLow != dpLow
	case brchJNSIAK, brchJNSOAK: // nothing is there to acknowledge
		return true
	}
	if brch < brchFlags || brch > brchLastFlag || brch&1 != 0 {
		return false
	}
	a := &d.a
	if brch&brchOfB != 0 {
		a = &d.b
	}
	return [...]bool{a.c, a.z, a.ov0, a.ov1, a.s0, a.s1}[brch>>3&7] == (brch&brchIfSet != 0)
}
