// Package aram is the RAM that the SPC700 and the DSP share. The model needs only
// its bytes. The files named fast_*.go keep what the fast paths must know of them.
package aram

// Size is the size of the RAM in bytes.
const Size = 1 << 16

// ROMStart is the address of the boot ROM.
const ROMStart = 0xFFC0

// Memory is the RAM and its recent history.
type Memory struct {
	Bytes *[Size]uint8

	// ROM is what the SPC700 reads from ROMStart on, where WatchROM is set.
	ROM [Size - ROMStart]uint8
	// Watch holds, for each line, the reasons why it is not plain RAM.
	// A spare entry at the end lets two lines be read at once.
	Watch [Lines + 1]uint8
	history
}
