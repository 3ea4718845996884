package spc700

import "github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"

// notFetched is no three bytes of code.
const notFetched = 1 << 24

// fetchWatched fetches the three bytes at pc if all are plain RAM or all are ROM.
func (s *Sprinter) fetchWatched(pc uint16) uint32 {
	m := s.RAM
	watch := m.Watch[pc>>aram.LineBits] | m.Watch[(pc+2)>>aram.LineBits]
	if watch == 0 {
		return uint32(m.Bytes[pc]) | uint32(word(m.Bytes[pc+1], m.Bytes[pc+2]))<<8
	}
	if at := int(pc - aram.ROMStart); watch&aram.WatchROM != 0 && at+2 < len(m.ROM) {
		return uint32(m.ROM[at]) | uint32(word(m.ROM[at+1], m.ROM[at+2]))<<8
	}
	return notFetched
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

func (s *Sprinter) pull(time int) uint8 {
	s.CPU.SP++
	return s.load(stackPage|uint16(s.CPU.SP), time)
}

// The word accesses take two cycles, the first of which ends at time.

func (s *Sprinter) pushWord(value uint16, time int) {
	m, high, low := s.RAM, stackPage|uint16(s.CPU.SP), stackPage|uint16(s.CPU.SP-1)
	s.CPU.SP -= 2
	if m.Watch[low>>aram.LineBits]|m.Watch[high>>aram.LineBits] != 0 {
		s.store(high, uint8(value>>8), time)
		s.store(low, uint8(value), time+1)
		return
	}
	m.Write(high, uint8(value>>8), time)
	m.Write(low, uint8(value), time+1)
}

func (s *Sprinter) pullWord(time int) uint16 {
	s.CPU.SP += 2
	return s.loadPair(stackPage|uint16(s.CPU.SP-1), stackPage|uint16(s.CPU.SP), time)
}

func (s *Sprinter) loadWord(address uint16, time int) uint16 {
	return s.loadPair(address, address+1, time)
}

func (s *Sprinter) loadPair(low, high uint16, time int) uint16 {
	m := s.RAM
	if m.Watch[low>>aram.LineBits]|m.Watch[high>>aram.LineBits] != 0 {
		return word(s.load(low, time), s.load(high, time+1))
	}
	return word(m.Bytes[low], m.Bytes[high])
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
