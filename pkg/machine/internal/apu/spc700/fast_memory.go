package spc700

import "github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"

// The fast path's accesses: straight to RAM where no line is watched, and
// otherwise through the bus, with the time of the cycle.

// notFetched is no three bytes of code.
const notFetched = 1 << 24

// fetchWatched fetches the three bytes at pc if all are plain RAM or all are ROM.
func (f *FastPath) fetchWatched(pc uint16) uint32 {
	m := f.RAM
	watch := m.Watch[pc>>aram.LineBits] | m.Watch[(pc+2)>>aram.LineBits]
	if watch == 0 {
		return uint32(m.Bytes[pc]) | uint32(word(m.Bytes[pc+1], m.Bytes[pc+2]))<<8
	}
	if at := int(pc - aram.ROMStart); watch&aram.WatchROM != 0 && at+2 < len(m.ROM) {
		return uint32(m.ROM[at]) | uint32(word(m.ROM[at+1], m.ROM[at+2]))<<8
	}
	return notFetched
}

func (f *FastPath) load(address uint16, time int) uint8 {
	if f.RAM.Watch[address>>aram.LineBits] != 0 {
		return f.Bus.Read(address, time)
	}
	return f.RAM.Bytes[address]
}

func (f *FastPath) store(address uint16, value uint8, time int) {
	if f.RAM.Watch[address>>aram.LineBits] != 0 {
		f.Bus.Write(address, value, time)
		return
	}
	f.RAM.Write(address, value, time)
}

func (f *FastPath) push(value uint8, time int) {
	f.store(stackPage|uint16(f.CPU.SP), value, time)
	f.CPU.SP--
}

func (f *FastPath) pull(time int) uint8 {
	f.CPU.SP++
	return f.load(stackPage|uint16(f.CPU.SP), time)
}

// The word accesses take two cycles, the first of which ends at time.

func (f *FastPath) pushWord(value uint16, time int) {
	m, high, low := f.RAM, stackPage|uint16(f.CPU.SP), stackPage|uint16(f.CPU.SP-1)
	f.CPU.SP -= 2
	if m.Watch[low>>aram.LineBits]|m.Watch[high>>aram.LineBits] != 0 {
		f.store(high, uint8(value>>8), time)
		f.store(low, uint8(value), time+1)
		return
	}
	m.Write(high, uint8(value>>8), time)
	m.Write(low, uint8(value), time+1)
}

func (f *FastPath) pullWord(time int) uint16 {
	f.CPU.SP += 2
	return f.loadPair(stackPage|uint16(f.CPU.SP-1), stackPage|uint16(f.CPU.SP), time)
}

func (f *FastPath) loadWord(address uint16, time int) uint16 {
	return f.loadPair(address, address+1, time)
}

func (f *FastPath) loadPair(low, high uint16, time int) uint16 {
	m := f.RAM
	if m.Watch[low>>aram.LineBits]|m.Watch[high>>aram.LineBits] != 0 {
		return word(f.load(low, time), f.load(high, time+1))
	}
	return word(m.Bytes[low], m.Bytes[high])
}

// storeYA finishes MOVW d,YA.
func (f *FastPath) storeYA(offset uint8, done int) {
	c := f.CPU
	f.store(c.direct(offset), c.A, done-1)
	f.store(c.direct(offset+1), c.Y, done)
}

// stepWord finishes INCW or DECW, whose low byte has been read. The step is signed.
func (f *FastPath) stepWord(offset, low, step uint8, done int) {
	c := f.CPU
	sum := uint16(low) + uint16(int8(step))
	f.store(c.direct(offset), uint8(sum), done-2)
	high := f.load(c.direct(offset+1), done-1) + uint8(sum>>8)
	f.store(c.direct(offset+1), high, done)
	c.testWord(uint8(sum), high)
}
