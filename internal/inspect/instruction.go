package inspect

import (
	"fmt"

	"github.com/snesbench/snesbench/pkg/machine"
)

// The bits of P that make registers 8 bits wide.
const (
	shortX = 0x10
	shortM = 0x20
)

// instruction is decoded from what the processor read, so looking at it disturbs nothing.
type instruction struct {
	*opcode
	pc     uint32
	code   [4]byte
	length int
	// data is the operand in memory, as it was before the instruction.
	data [2]machine.Access
	// dataBytes is 0 if it has none.
	dataBytes int
}

func decode(step *machine.Step) instruction {
	in := instruction{opcode: &opcodes[0], pc: step.PC, length: 1}
	fetched, others := 0, 0
	for i := range step.Accesses {
		switch a := &step.Accesses[i]; {
		case a.By != machine.Instruction || a.ThroughPort:
		case fetched < in.length && !a.Write:
			if in.code[fetched] = a.Value; fetched == 0 {
				in.opcode = &opcodes[a.Value]
				in.length = in.lengthWith(step.P)
			}
			fetched++
		case in.pointer != noData:
			if others++; others > in.pointer && in.dataBytes < in.width(step.P) {
				in.data[in.dataBytes] = *a
				in.dataBytes++
			}
		}
	}
	return in
}

func (op *opcode) lengthWith(p uint8) int {
	if op.modeName == "#m" || op.modeName == "#x" {
		return 1 + op.width(p)
	}
	return 1 + op.bytes
}

// width is that of the register which the instruction works on, in bytes.
func (op *opcode) width(p uint8) int {
	flag := uint8(shortM)
	if last := op.mnemonic[2]; last == 'X' || last == 'Y' {
		flag = shortX
	}
	if p&flag != 0 {
		return 1
	}
	return 2
}

func (in *instruction) operand() uint32 {
	return uint32(in.code[1]) | uint32(in.code[2])<<8 | uint32(in.code[3])<<16
}

// target is where a branch, a jump or a call leads, if the instruction says.
func (in *instruction) target() (address uint32, ok bool) {
	bank, next := in.pc&^0xffff, uint16(in.pc)+uint16(in.length)
	switch in.modeName {
	case "rel":
		return bank | uint32(next+uint16(int8(in.code[1]))), true
	case "rell":
		return bank | uint32(next+uint16(in.operand())), true
	case "to":
		return bank | in.operand(), true
	case "tol":
		return in.operand(), true
	}
	return 0, false
}

func (in *instruction) appendText(text []byte) []byte {
	text = append(text, in.mnemonic...)
	switch {
	case in.length == 1:
		return text
	case in.modeName == "move": // the source's bank is written first, and stored last
		return fmt.Appendf(text, " $%02X,$%02X", in.code[2], in.code[1])
	case in.modeName == "rel" || in.modeName == "rell":
		target, _ := in.target()
		return fmt.Appendf(text, " $%04X", uint16(target))
	}
	return fmt.Appendf(text, " %s$%0*X%s", in.before, 2*(in.length-1), in.operand(), in.after)
}

// appendData adds the operand's address, and its value unless that is a register being written.
func (in *instruction) appendData(text []byte) []byte {
	if in.dataBytes == 0 {
		return text
	}
	if in.modeName != "l" {
		text = fmt.Appendf(text, " [$%06X]", in.data[0].Address)
	}
	var value uint16
	for i, a := range in.data[:in.dataBytes] {
		if a.Write && !isRAM(a.Memory) {
			return text
		} else if a.Write {
			a.Value = a.Old
		}
		value |= uint16(a.Value) << (8 * i)
	}
	return fmt.Appendf(text, " = $%0*X", 2*in.dataBytes, value)
}

// interruptName tells an interrupt by its vector, the last thing that the processor read.
func interruptName(step *machine.Step) string {
	var last uint32
	for _, a := range step.Accesses {
		if a.By == machine.Interrupt {
			last = a.Address
		}
	}
	switch last & 0xe {
	case 0xa:
		return "NMI"
	case 0xc:
		return "reset"
	}
	return "IRQ"
}
