package dsp

import "encoding/binary"

// The block cache. Music plays the same blocks again and again, and decoding is
// a chain of dependent steps. An entry's key is everything that its samples
// depend on, so it is never stale: not after a write, and not after a load.

// blockCache has a place for every block that RAM can hold. Its zero value is
// true: a block of zeros after silence is silence.
type blockCache [1 << 13]struct {
	nibbles uint64
	context uint64 // the header and the two samples before
	samples [blockSamples]int16
}

// decode decodes a block into samples[2:], after the two samples before it.
func (c *blockCache) decode(samples *[2 + blockSamples]int16, block *[blockSize]uint8, address uint16) {
	const filterBits = 0x0C
	nibbles, context := binary.LittleEndian.Uint64(block[1:]), uint64(block[0])
	if block[0]&filterBits != 0 {
		context |= uint64(uint16(samples[0]))<<16 | uint64(uint16(samples[1]))<<32
	}
	entry := &c[address>>3]
	if entry.nibbles == nibbles && entry.context == context {
		*(*[blockSamples]int16)(samples[2:]) = entry.samples
		return
	}
	for group := range uint8(blockGroups) {
		decodeGroup((*[6]int16)(samples[group*groupSamples:]), block[0], nibblesOf(block, group))
	}
	entry.nibbles, entry.context, entry.samples = nibbles, context, [blockSamples]int16(samples[2:])
}
