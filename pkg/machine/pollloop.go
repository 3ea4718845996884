package machine

import "github.com/snesbench/snesbench/pkg/clock"

// pollLoop is a load from the cartridge, tests of what it loaded, and a branch back to the load.
type pollLoop struct {
	load, branch uint8
	wide         bool
	// keep is the operand of an AND that follows the load, or all ones.
	keep uint16
	// test is a BIT or CMP with a constant before the branch, or 0.
	test    uint8
	operand uint16
	period  int32 // of a turn, in master clocks
}

// The opcodes of a pollLoop. A load is known by its absolute form.
const (
	opcodeLDA, opcodeLDX, opcodeLDY, opcodeBIT, opcodeCMP = 0xad, 0xae, 0xac, 0x2c, 0xcd

	opcodeANDConstant, opcodeBITConstant, opcodeCMPConstant = 0x29, 0x89, 0xc9

	// directForm and longForm are the distances from a load's absolute opcode to its others.
	directForm, longForm = 0x08, 0x02

	branchBits, branchPattern = 0x1f, 0x10
	branchIfSet               = 0x20
	branchFlag                = 0xc0
	onNegative, onOverflow    = 0x00, 0x40
	onCarry, onZero           = 0x80, 0xc0
)

// longestPoll is a bound on the bytes of a pollLoop, on either side of its load's end.
const longestPoll = 8

// findPollLoop reports whether the CPU, which is reading address, is at the first
// data byte of a poll loop's load, and if so describes it in the empty loop.
func (b *bus) findPollLoop(loop *pollLoop, address uint32) (found bool) {
	cpu := &b.cpu
	code, fetch := cpu.ReadPage(long(cpu.PB, cpu.PC))
	after := int(cpu.PC % pageSize)
	if code == nil || after < longestPoll || after >= pageSize-longestPoll {
		return false
	}
	at := after
	constant := func() uint16 {
		value := uint16(code[at+1])
		if at += 2; !cpu.ShortM {
			value |= uint16(code[at]) << 8
			at++
		}
		return value
	}
	loop.keep = 0xffff
	if code[at] == opcodeANDConstant {
		loop.keep = constant()
	}
	if op := code[at]; op == opcodeBITConstant || op == opcodeCMPConstant {
		loop.test, loop.operand = op, constant()
	}
	loop.branch = code[at]
	end := at + 2
	start := end + int(int8(code[at+1]))
	if size := after - start; loop.branch&branchBits != branchPattern || size < 2 || size > 4 ||
		cpu.Emulation && start>>8 != end>>8 {
		return false
	}

	loop.load, loop.period = code[start], int32(end-start)*fetch+clock.Fast
	offset := uint16(code[start+2])<<8 | uint16(code[start+1])
	source := long(cpu.DB, offset)
	switch after - start {
	case 2:
		loop.load, source = loop.load+directForm, uint32(cpu.D+offset&0xff)
		if uint8(cpu.D) != 0 {
			loop.period += clock.Fast
		}
	case 4:
		if loop.load, source = loop.load-longForm, long(code[start+3], offset); loop.load&1 == 0 {
			return false // only A has long loads
		}
	}
	switch loop.wide = !cpu.ShortM; loop.load {
	case opcodeLDA:
		found = true
	case opcodeLDX, opcodeLDY:
		loop.wide, found = !cpu.ShortX, at == after
	case opcodeBIT, opcodeCMP:
		found = at == after
	}
	return found && source == address
}

// decide is what a turn does with a loaded value, given the accumulator and
// the carry before it. It depends on the relevant bits of value alone.
func (l *pollLoop) decide(value, a uint16, carry bool) (again, carryAfter bool, relevant uint16) {
	top := uint16(0x80)
	if l.wide {
		top = 0x8000
	}
	all := top | (top - 1)
	relevant = l.keep & all
	value &= relevant
	compares := l.load == opcodeCMP || l.test == opcodeCMPConstant
	result := value
	switch {
	case l.load == opcodeCMP:
		result, carry = a-value, a&all >= value
	case compares:
		result, carry = value-l.operand, value >= l.operand
	}
	var set bool
	switch flag := l.branch & branchFlag; {
	case flag == onCarry:
		set = carry
	case flag == onZero:
		if l.load == opcodeBIT {
			relevant &= a
		} else if l.test == opcodeBITConstant {
			relevant &= l.operand
		}
		set = !compares && value&relevant == 0 || compares && result&all == 0
	case flag == onNegative:
		set = result&top != 0
	case flag == onOverflow && l.load == opcodeBIT:
		set = value&(top>>1) != 0
	default:
		return false, carry, relevant
	}
	return set == (l.branch&branchIfSet != 0), carry, relevant
}
