package aram

// Watched lines. The SPC700's fast path reads and writes RAM directly, except in
// the lines marked here, where it goes through the bus. This is exact because
// every address at which the bus would do something else is marked.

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
