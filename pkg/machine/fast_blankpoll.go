package machine

import "encoding/binary"

// waitIgnoresHBlank reports whether the read of HVBJOY in progress, which gives value, is the
// first instruction of a loop that goes round again whatever the horizontal blank does.
//
// Such a loop is idle although the bit keeps changing. That is exact because skipped
// turns end before a turn's read, which replaces all that they would have left in the registers.
func (b *bus) waitIgnoresHBlank(value uint8) bool {
	const (
		lda, ldaLong, bit, and, bitImmediate = 0xad, 0xaf, 0x2c, 0x29, 0x89
		bpl, bmi, bne, beq                   = 0x10, 0x30, 0xd0, 0xf0
		before, after                        = 4, 4 // bytes of the loop, either side of the program counter
	)
	cpu := &b.cpu
	memory, at := cpu.Readable(long(cpu.PB, cpu.PC)), int(cpu.PC%pageSize)-before
	if memory == nil || at < 0 || at > pageSize-before-after || !cpu.ShortM {
		return false
	}
	code := (*[before + after]byte)(memory[at:])
	rest, length, loads := code[before:], 3, code[1] == lda
	switch {
	case code[0] == ldaLong && binary.LittleEndian.Uint16(code[1:]) == regHVBJOY:
		length, loads = 4, true
	case binary.LittleEndian.Uint16(code[2:]) != regHVBJOY || !loads && code[1] != bit:
		return false
	}
	repeats := rest[0] == bpl && value < inVBlank || rest[0] == bmi && value >= inVBlank
	if mask := rest[1]; loads && (rest[0] == and || rest[0] == bitImmediate) && mask&inHBlank == 0 {
		rest, length = rest[2:], length+2
		repeats = rest[0] == beq && value&mask == 0 || rest[0] == bne && value&mask != 0
	}
	return repeats && int(int8(rest[1])) == -length-2
}
