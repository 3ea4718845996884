package spc700

import "github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"

// The sprint runs whole instructions, and is exact for these reasons. It starts
// one only if all its cycles fit before the end, so the main CPU cannot act in
// between. A read of plain RAM has no effect, so when it happens is of no
// account and a dummy read can go. Every other access carries the time of its
// own cycle. Anything else is left to the cycle interpreter.

// Bus serves the addresses that are not plain RAM. A time is a cycle's end.
type Bus interface {
	Read(address uint16, time int) uint8
	Write(address uint16, value uint8, time int)
	// SteadyUntil is the last time at which the reads made after since would
	// still give what they gave, if nothing disturbs the sprinter.
	SteadyUntil(since, now int) int
}

// Sprinter runs a CPU by whole instructions while every cycle has the same length.
type Sprinter struct {
	CPU *CPU
	RAM *aram.Memory
	Bus Bus
	loops
}

// regTEST is the register that can change the length of a cycle.
const regTEST = 0xF0

// Run runs from now, between instructions, until an instruction does not fit
// before end or needs the cycle interpreter. It returns the time reached. In the
// first case, unless that instruction writes before its last cycle, it also returns
// the time before which the instruction has no effect on the ports; else zero.
func (s *Sprinter) Run(now, end int) (reached, quietUntil int) {
	c, m := s.CPU, s.RAM
	ram := m.Bytes
	for {
		pc := c.PC
		opcode, first, second := ram[pc], ram[pc+1], ram[pc+2]
		if watch := m.Watch[pc>>aram.LineBits] | m.Watch[(pc+2)>>aram.LineBits]; watch != 0 {
			offset := int(pc - aram.ROMStart)
			if watch&aram.WatchROM == 0 || offset > len(m.ROM)-3 {
				return now, 0
			}
			opcode, first, second = m.ROM[offset], m.ROM[offset+1], m.ROM[offset+2]
		}
		in := &instructions[opcode]
		done := now + int(in.cycles)
		if done > end {
			if in.writesEarly {
				return now, 0
			}
			return now, done
		}

		// value is the operand; first becomes the source byte of a second operand.
		var address uint16
		value := first
		if in.mode != modeNone {
			switch in.mode {
			case modeDirect:
				address = c.direct(first)
			case modeDirectX:
				address = c.direct(first + c.X)
			case modeDirectY:
				address = c.direct(first + c.Y)
			case modeAbsolute:
				address = word(first, second)
			case modeAbsoluteX:
				address = word(first, second) + uint16(c.X)
			case modeAbsoluteY:
				address = word(first, second) + uint16(c.Y)
			case modePointerX:
				address = c.direct(c.X)
			case modeIndirectX, modeIndirectY:
				index := uint16(c.Y)
				if in.mode == modeIndirectX {
					first, index = first+c.X, 0
				}
				low, high := c.direct(first), c.direct(first+1)
				if m.Watch[low>>aram.LineBits]|m.Watch[high>>aram.LineBits] != 0 {
					return now, 0
				}
				address = word(ram[low], ram[high]) + index
			case modeDirectImmediate:
				address = c.direct(second)
			case modeDirectDirect:
				if address = c.direct(second); address != regTEST {
					first = s.load(c.direct(first), now+3)
				}
			case modeAbsoluteBit:
				address = word(first, second&0x1F)
			}
			value = ram[address]
			if m.Watch[address>>aram.LineBits] != 0 {
				if address == regTEST {
					return now, 0
				}
				if in.readAt != 0 {
					value = s.Bus.Read(address, now+int(in.readAt))
				}
			}
		}
		c.PC = pc + uint16(in.size)

		switch in.op {
		case opStep:
			c.PC = pc
			return now, 0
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
			s.store(address, c.or(value, first), done)
		case opANDMemory:
			s.store(address, c.and(value, first), done)
		case opEORMemory:
			s.store(address, c.eor(value, first), done)
		case opCMPMemory:
			c.cmp(value, first)
		case opADCMemory:
			s.store(address, c.adc(value, first), done)
		case opSBCMemory:
			s.store(address, c.adc(value, ^first), done)
		case opASL:
			s.store(address, c.asl(value), done)
		case opROL:
			s.store(address, c.rol(value), done)
		case opLSR:
			s.store(address, c.lsr(value), done)
		case opROR:
			s.store(address, c.ror(value), done)
		case opDEC:
			s.store(address, c.dec(value), done)
		case opINC:
			s.store(address, c.inc(value), done)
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
			s.store(address, c.A, done)
		case opStoreX:
			s.store(address, c.X, done)
		case opStoreY:
			s.store(address, c.Y, done)
		case opStoreSource:
			s.store(address, first, done)
		case opChangeBit:
			s.store(address, value&^in.arg|in.want, done)
		case opTestBits:
			c.test(c.A - value)
			s.load(address, done-1)
			s.store(address, value&^c.A|c.A&in.want, done)
		case opLoadCarry:
			c.PSW = c.PSW&^FlagC | value>>(second>>5)&FlagC
		case opLoadStepping:
			c.A = c.test(value)
			c.X++
		case opStoreStepping:
			s.store(address, c.A, done)
			c.X++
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
			c.movw(value, s.load(c.direct(first+1), done))
		case opADDW:
			c.addw(value, s.load(c.direct(first+1), done))
		case opSUBW:
			c.subw(value, s.load(c.direct(first+1), done))
		case opCMPW:
			c.cmpw(value, s.load(c.direct(first+1), done))
		case opStoreWord, opStepWord:
			if address+1 == regTEST {
				c.PC = pc
				return now, 0
			}
			s.writeWord(in, first, value, done)
		case opPushA:
			s.push(c.A, done-1)
		case opPushX:
			s.push(c.X, done-1)
		case opPushY:
			s.push(c.Y, done-1)
		case opPushPSW:
			s.push(c.PSW, done-1)
		case opPullA:
			c.A = s.pull(done)
		case opPullX:
			c.X = s.pull(done)
		case opPullY:
			c.Y = s.pull(done)
		case opPullPSW:
			c.PSW = s.pull(done)
		case opBranch:
			done = s.branch(c.PSW&in.arg == in.want, first, done, end)
		case opBranchBit:
			done = s.branch(value&in.arg == in.want, second, done, end)
		case opCBNE:
			done = s.branch(value != c.A, second, done, end)
		case opDBNZ: // the write may change the offset, which is fetched after it
			s.store(address, value-1, now+4)
			done = s.branch(value != 1, s.load(pc+2, now+5), done, end)
		case opDBNZY:
			c.Y--
			done = s.branch(c.Y != 0, first, done, end)
		case opJump:
			if c.PC = word(first, second); c.PC <= pc {
				done = s.looped(done, end)
			}
		case opJumpIndirect:
			c.PC = word(value, s.load(address+1, done))
		case opCall:
			s.pushPC(now + 5)
			c.PC = word(first, second)
		case opPageCall:
			s.pushPC(now + 4)
			c.PC = word(first, 0xFF)
		case opTableCall:
			s.pushPC(now + 4)
			vector := firstVector - 2*uint16(opcode>>4)
			c.PC = word(s.load(vector, done-1), s.load(vector+1, done))
		case opReturn:
			c.PC = word(s.pull(done-1), s.pull(done))
		}
		now = done
	}
}

func (s *Sprinter) load(address uint16, time int) uint8 {
	if s.RAM.Watch[address>>aram.LineBits] != 0 {
		return s.Bus.Read(address, time)
	}
	return s.RAM.Bytes[address]
}

func (s *Sprinter) store(address uint16, value uint8, time int) {
	if s.RAM.Watch[address>>aram.LineBits] != 0 {
		s.Bus.Write(address, value, time)
		return
	}
	s.RAM.Write(address, value, time)
}

func (s *Sprinter) push(value uint8, time int) {
	s.store(stackPage|uint16(s.CPU.SP), value, time)
	s.CPU.SP--
}

// pushPC takes two cycles, the first of which ends at time.
func (s *Sprinter) pushPC(time int) {
	s.push(uint8(s.CPU.PC>>8), time)
	s.push(uint8(s.CPU.PC), time+1)
}

func (s *Sprinter) pull(time int) uint8 {
	s.CPU.SP++
	return s.load(stackPage|uint16(s.CPU.SP), time)
}

// writeWord finishes MOVW d,YA, INCW or DECW, whose low byte has been read.
func (s *Sprinter) writeWord(in *instruction, offset, low uint8, done int) {
	c := s.CPU
	if in.op == opStoreWord {
		s.store(c.direct(offset), c.A, done-1)
		s.store(c.direct(offset+1), c.Y, done)
		return
	}
	sum := uint16(low) + uint16(int8(in.arg))
	s.store(c.direct(offset), uint8(sum), done-2)
	high := s.load(c.direct(offset+1), done-1) + uint8(sum>>8)
	s.store(c.direct(offset+1), high, done)
	c.testWord(uint8(sum), high)
}

// branch ends a branch that, if taken, is done at that time.
func (s *Sprinter) branch(taken bool, offset uint8, done, end int) int {
	if !taken {
		return done - 2
	}
	s.CPU.PC += uint16(int8(offset))
	if int8(offset) < 0 {
		return s.looped(done, end)
	}
	return done
}
