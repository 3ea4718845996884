package aram

import "slices"

// The write journal. The fast path lets the DSP run behind the SPC700, and a write
// never waits for it. This is exact because the journal keeps the time and the old
// value of every change, so the DSP reads each byte as it was at the DSP's own time.

// MaxLag is how far time may run, in SPC700 cycles, before the DSP must catch up
// and the clock start again from zero. It is more than a PAL frame.
const MaxLag = 24_000

// journalSize is a power of two above the most writes that fit in MaxLag.
const journalSize = 1 << 14

// history is the changes since the last ClearJournal.
type history struct {
	count   uint16 // entry 0 stands for none
	written [Lines]bool
	latest  [Size]uint16 // each byte's last entry
	journal [journalSize]change
}

type change struct {
	time, address uint16
	earlier       uint16 // the byte's entry before this one
	old, value    uint8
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

// Stable reports whether nothing has written to address's line since the
// journal began, and the echo will not.
func (m *Memory) Stable(address uint16) bool {
	return !m.written[address>>LineBits] && m.Watch[address>>LineBits]&WatchEcho == 0
}

// Changed reports whether the journal may hold a write to size bytes from start,
// which do not wrap.
func (m *Memory) Changed(start uint16, size int) bool {
	return slices.Contains(m.written[start>>LineBits:(int(start)+size-1)>>LineBits+1], true)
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
	writes := m.journal[since+1 : m.count+1]
	for n := 1; n <= times && len(writes) > 0; n++ {
		for _, c := range writes {
			m.change(c.address, c.value, int(c.time)+n*period)
		}
	}
}

// ClearJournal empties the journal.
func (m *Memory) ClearJournal() {
	for _, c := range m.journal[1 : m.count+1] {
		m.latest[c.address] = 0
		m.written[c.address>>LineBits] = false
	}
	m.count = 0
}
