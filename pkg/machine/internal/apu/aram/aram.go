// Package aram is the RAM that the SPC700 and the DSP share, with a journal of
// the SPC700's writes. The journal lets the DSP run late and still read every
// byte as it was at the DSP's own time, so a write never waits for the DSP.
package aram

import "slices"

// Size is the size of the RAM in bytes.
const Size = 1 << 16

// ROMStart is the address of the boot ROM.
const ROMStart = 0xFFC0

// Span is how far time may run, in SPC700 cycles, before the DSP must catch up
// and the clock start again from zero. It is more than a PAL frame.
const Span = 24_000

// journalSize is a power of two above the most writes that fit in a Span.
const journalSize = 1 << 14

// LineBits is the base-two logarithm of the size of a line, the unit in which
// memory is watched.
const LineBits = 4

// Lines is the number of lines.
const Lines = Size >> LineBits

// The reasons for which a line is not plain RAM to the SPC700.
const (
	WatchRegisters = 1 << iota
	WatchROM
	WatchEcho // the DSP may write there
)

// Memory is the RAM and its recent history.
type Memory struct {
	Bytes *[Size]uint8
	// ROM is what the SPC700 reads from ROMStart on, where WatchROM is set.
	ROM [Size - ROMStart]uint8
	// Watch holds, for each line, the reasons why it is not plain RAM.
	// A spare entry at the end lets two lines be read at once.
	Watch [Lines + 1]uint8

	count   uint16 // entry 0 stands for none
	written [Lines]bool
	latest  [Size]uint16
	journal [journalSize]change
}

type change struct {
	time, address, earlier uint16
	old, value             uint8
}

// Write stores a byte after the DSP's steps before time, and before the others.
func (m *Memory) Write(address uint16, value uint8, time int) {
	if m.Bytes[address] != value {
		m.change(address, value, time)
	}
}

func (m *Memory) change(address uint16, value uint8, time int) {
	m.count++
	m.journal[m.count%journalSize] = change{uint16(time), address, m.latest[address], m.Bytes[address], value}
	m.latest[address] = m.count
	m.written[address>>LineBits] = true
	m.Bytes[address] = value
}

// At is the byte that the DSP's step number time finds at address.
func (m *Memory) At(address uint16, time int) uint8 {
	value := m.Bytes[address]
	if !m.written[address>>LineBits] {
		return value
	}
	for i := m.latest[address]; i != 0; {
		c := &m.journal[i%journalSize]
		if int(c.time) <= time {
			break
		}
		value, i = c.old, c.earlier
	}
	return value
}

// Quiet reports whether nothing has written to address's line since the
// journal began, and the echo will not.
func (m *Memory) Quiet(address uint16) bool {
	return !m.written[address>>LineBits] && m.Watch[address>>LineBits]&WatchEcho == 0
}

// Changes counts the writes in the journal, each of which changed a byte.
func (m *Memory) Changes() int { return int(m.count) }

// Undone reports whether every byte is as it was when Changes returned since.
func (m *Memory) Undone(since int) bool {
	for _, c := range m.journal[since+1 : m.count+1] {
		if int(c.earlier) <= since && c.old != m.Bytes[c.address] {
			return false
		}
	}
	return true
}

// Repeat makes the writes after since again, some number of times, each a period later.
func (m *Memory) Repeat(since, times, period int) {
	turn := m.journal[since+1 : m.count+1]
	for n := 1; n <= times && len(turn) > 0; n++ {
		for _, c := range turn {
			m.change(c.address, c.value, int(c.time)+n*period)
		}
	}
}

// Forget empties the journal.
func (m *Memory) Forget() {
	for _, c := range m.journal[1 : m.count+1] {
		m.latest[c.address] = 0
		m.written[c.address>>LineBits] = false
	}
	m.count = 0
}

// Mark sets or clears a reason on the lines of size bytes from start, which wrap.
func (m *Memory) Mark(reason uint8, start uint16, size int, on bool) {
	for offset := 0; offset < size; offset += 1 << LineBits {
		line := &m.Watch[(start+uint16(offset))>>LineBits]
		*line &^= reason
		if on {
			*line |= reason
		}
	}
}

// Changed reports whether the journal may hold a write to size bytes from start,
// which do not wrap.
func (m *Memory) Changed(start uint16, size int) bool {
	return slices.Contains(m.written[start>>LineBits:(int(start)+size-1)>>LineBits+1], true)
}
