package spc700

import (
	"encoding/binary"

	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
)

// The fast path runs whole instructions, and is exact for these reasons. It starts
// one only if all its cycles fit before the end, so the main CPU cannot act in
// between. A read of plain RAM has no effect, so its time does not matter and a
// dummy read can be left out. Every other access carries the time of its own
// cycle. Anything else is left to the cycle interpreter.

// Bus serves the addresses that are not plain RAM. A time is a cycle's end.
type Bus interface {
	Read(address uint16, time int) uint8
	Write(address uint16, value uint8, time int)
	// UnchangedUntil is the last time, from now to end, at which the reads made after
	// since would still give what they gave, short of a call to InvalidateIdleLoop.
	UnchangedUntil(since, now, end int) int
}

// FastPath runs a CPU by whole instructions while every cycle has the same length.
// The line of the registers must be watched in RAM.
type FastPath struct {
	CPU *CPU
	RAM *aram.Memory
	Bus Bus
	idleLoops
}

// NextAccess gives the earliest times at which an instruction can read data and
// write it: the ends of those cycles, or of its last. The zero value promises nothing.
type NextAccess struct{ Reads, Writes int }

// regTEST is the register that can change the length of a cycle.
const regTEST = 0xF0

// The cycles, counted from 1, of the accesses that are not timed from an instruction's end.
const (
	sourceReadCycle    = 3 // the source of an instruction with two direct operands
	dbnzWriteCycle     = 4
	callPushCycle      = 5 // the first push of CALL
	shortCallPushCycle = 4 // and of PCALL and TCALL
)

// takenBranchCycles is what taking a branch adds.
const takenBranchCycles = 2

// Run runs from now, between instructions, until an instruction does not fit
// before end or needs the cycle interpreter. It returns the time reached and, in
// the first case, what is known of the instruction that is left.
func (f *FastPath) Run(now, end int) (int, NextAccess) {
	c, m := f.CPU, f.RAM
	ram := m.Bytes
	for pc := c.PC; ; {
		var code uint32
		if at := int(pc); at < aram.ROMStart && binary.LittleEndian.Uint16(m.Watch[at>>aram.LineBits:]) == 0 {
			code = binary.LittleEndian.Uint32(ram[at:])
		} else if code = f.fetchWatched(pc); code == notFetched {
			return now, NextAccess{}
		}
		in, first, second := &instructions[uint8(code)], uint8(code>>8), uint8(code>>16)
		done := now + int(in.cycles)
		if done > end {
			return now, NextAccess{now + int(in.firstRead), now + int(in.firstWrite)}
		}

		// value is the operand; first becomes the source byte of a second operand.
		var address uint16
		var taken bool
		value := first
		switch in.mode {
		case modeImplied:
			pc++
			goto execute
		case modeImmediate:
			pc += 2
			goto execute
		case modeTarget:
			pc += 3
			goto execute
		case modeByCycles:
			return now, NextAccess{}
		case modeDirect:
			pc += 2
			address = c.direct(first)
		case modeDirectX:
			pc += 2
			address = c.direct(first + c.X)
		case modeDirectY:
			pc += 2
			address = c.direct(first + c.Y)
		case modeAbsolute:
			pc += 3
			address = word(first, second)
		case modeAbsoluteX:
			pc += 3
			address = word(first, second) + uint16(c.X)
		case modeAbsoluteY:
			pc += 3
			address = word(first, second) + uint16(c.Y)
		case modePointerX:
			pc++
			address = c.direct(c.X)
		case modeIndirectX, modeIndirectY:
			pc += 2
			index := uint16(c.Y)
			if in.mode == modeIndirectX {
				first, index = first+c.X, 0
			}
			low, high := c.direct(first), c.direct(first+1)
			if m.Watch[low>>aram.LineBits]|m.Watch[high>>aram.LineBits] != 0 {
				return now, NextAccess{}
			}
			address = word(ram[low], ram[high]) + index
		case modeDirectImmediate:
			pc += 3
			address = c.direct(second)
		case modeDirectDirect:
			pc += 3
			if address = c.direct(second); address != regTEST {
				first = f.load(c.direct(first), now+sourceReadCycle)
			}
		case modeAbsoluteBit:
			pc += 3
			address = word(first, second&bitAddressHigh)
		}
		value = ram[address]
		if m.Watch[address>>aram.LineBits] != 0 {
			if address == regTEST {
				return now, NextAccess{}
			}
			if in.readAt != 0 {
				value = f.Bus.Read(address, now+int(in.readAt))
			}
		}

	execute:

		switch in.op {
		case opOR:
			c.A = c.or(c.A, value)
		case opAND:
			c.A = c.and(c.A, value)
		case opEOR:
			c.A = c.eor(c.A, value)
		case opCMP:
			c.cmp(c.A, value)
		case opADC:
			c.A = c.adc(c.A, value)
		case opSBC:
			c.A = c.adc(c.A, ^value)
		case opORMemory:
			value = c.or(value, first)
			goto store
		case opANDMemory:
			value = c.and(value, first)
			goto store
		case opEORMemory:
			value = c.eor(value, first)
			goto store
		case opCMPMemory:
			c.cmp(value, first)
		case opADCMemory:
			value = c.adc(value, first)
			goto store
		case opSBCMemory:
			value = c.adc(value, ^first)
			goto store
		case opASL:
			value = c.asl(value)
			goto store
		case opROL:
			value = c.rol(value)
			goto store
		case opLSR:
			value = c.lsr(value)
			goto store
		case opROR:
			value = c.ror(value)
			goto store
		case opDEC:
			value = c.dec(value)
			goto store
		case opINC:
			value = c.inc(value)
			goto store
		case opASLA:
			c.A = c.asl(c.A)
		case opROLA:
			c.A = c.rol(c.A)
		case opLSRA:
			c.A = c.lsr(c.A)
		case opRORA:
			c.A = c.ror(c.A)
		case opDECA:
			c.A = c.dec(c.A)
		case opINCA:
			c.A = c.inc(c.A)
		case opLoadA:
			c.A = c.test(value)
		case opLoadX:
			c.X = c.test(value)
		case opLoadY:
			c.Y = c.test(value)
		case opCMPX:
			c.cmp(c.X, value)
		case opCMPY:
			c.cmp(c.Y, value)
		case opStoreA:
			value = c.A
			goto store
		case opStoreX:
			value = c.X
			goto store
		case opStoreY:
			value = c.Y
			goto store
		case opStoreSource:
			value = first
			goto store
		case opChangeBit:
			value = value&^in.arg | in.want
			goto store
		case opTestBits:
			c.test(c.A - value)
			f.load(address, done-1)
			value = value&^c.A | c.A&in.want
			goto store
		case opLoadCarry:
			c.PSW = c.PSW&^FlagC | value>>(second>>bitNumberShift)&FlagC
		case opLoadStepping:
			c.A = c.test(value)
			c.X++
		case opStoreStepping:
			value = c.A
			c.X++
			goto store
		case opINX:
			c.X = c.inc(c.X)
		case opINY:
			c.Y = c.inc(c.Y)
		case opDEX:
			c.X = c.dec(c.X)
		case opDEY:
			c.Y = c.dec(c.Y)
		case opTAX:
			c.X = c.test(c.A)
		case opTAY:
			c.Y = c.test(c.A)
		case opTXA:
			c.A = c.test(c.X)
		case opTYA:
			c.A = c.test(c.Y)
		case opFlags:
			c.PSW = c.PSW&^in.arg ^ in.want
		case opXCN:
			c.A = c.xcn(c.A)
		case opMUL:
			c.mul()
		case opDIV:
			c.div()
		case opLoadWord:
			c.movw(value, f.load(c.direct(first+1), done))
		case opADDW:
			c.addw(value, f.load(c.direct(first+1), done))
		case opSUBW:
			c.subw(value, f.load(c.direct(first+1), done))
		case opCMPW:
			c.cmpw(value, f.load(c.direct(first+1), done))
		case opStoreWord, opStepWord:
			if address+1 == regTEST {
				return now, NextAccess{}
			}
			f.writeWord(in, first, value, done)
		case opPushA:
			f.push(c.A, done-1)
		case opPushX:
			f.push(c.X, done-1)
		case opPushY:
			f.push(c.Y, done-1)
		case opPushPSW:
			f.push(c.PSW, done-1)
		case opPullA:
			c.A = f.pull(done)
		case opPullX:
			c.X = f.pull(done)
		case opPullY:
			c.Y = f.pull(done)
		case opPullPSW:
			c.PSW = f.pull(done)
		case opBranch:
			taken = c.PSW&in.arg == in.want
			goto branch
		case opBranchBit:
			taken, first = value&in.arg == in.want, second
			pc++
			goto branch
		case opCBNE:
			taken, first = value != c.A, second
			pc++
			goto branch
		case opDBNZ: // the write may change the offset, which is fetched after it
			f.store(address, value-1, now+dbnzWriteCycle)
			taken, first = value != 1, f.load(pc, now+dbnzWriteCycle+1)
			pc++
			goto branch
		case opDBNZY:
			c.Y--
			taken = c.Y != 0
			goto branch
		case opJump:
			if c.PC = word(first, second); c.PC < pc {
				done = f.skipIdleLoop(done, end)
			}
			pc = c.PC
		case opJumpIndirect:
			pc = word(value, f.load(address+1, done))
		case opCall:
			f.pushWord(pc, now+callPushCycle)
			pc = word(first, second)
		case opPageCall:
			f.pushWord(pc, now+shortCallPushCycle)
			pc = word(first, callPage)
		case opTableCall:
			f.pushWord(pc, now+shortCallPushCycle)
			pc = f.loadWord(firstVector-uint16(in.arg), done-1)
		case opReturn:
			pc = f.pullWord(done - 1)
		}
		c.PC, now = pc, done
		continue

	store:
		if m.Watch[address>>aram.LineBits] != 0 {
			f.Bus.Write(address, value, done)
		} else {
			m.Write(address, value, done)
		}
		c.PC, now = pc, done
		continue

	branch:
		if !taken {
			c.PC, now = pc, done-takenBranchCycles
			continue
		}
		pc += uint16(int8(first))
		if c.PC, now = pc, done; int8(first) < 0 {
			now = f.skipIdleLoop(now, end)
		}
	}
}
