package dsp

import (
	"encoding/binary"

	"github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"
)

// The block cache. Music plays the same blocks again and again, and decoding is
// a chain of dependent steps. An entry's key is everything that its samples
// depend on, so it is never stale: not after a write, and not after a load.

// cacheShift turns an address into a place. Blocks are at least this far apart.
const cacheShift = 3

// blockWindow is a block's samples, after the two before them.
type blockWindow = [filterHistory + blockSamples]int16

// blockCache has a place for every block that RAM can hold. Its zero value is
// true: a block of zeros after silence is silence.
type blockCache [aram.Size >> cacheShift]struct {
	nibbles uint64
	context uint64 // the header and the two samples before
	samples [blockSamples]int16
}

// decode decodes a block into the end of samples.
func (c *blockCache) decode(samples *blockWindow, block *[blockSize]uint8, address uint16) {
	nibbles, context := binary.LittleEndian.Uint64(block[headerSize:]), uint64(block[0])
	if block[0]&headerFilter != 0 {
		context |= uint64(uint16(samples[0]))<<16 | uint64(uint16(samples[1]))<<32
	}
	entry := &c[address>>cacheShift]
	if entry.nibbles == nibbles && entry.context == context {
		*(*[blockSamples]int16)(samples[filterHistory:]) = entry.samples
		return
	}
	for group := range uint8(blockGroups) {
		decodeGroup((*groupWindow)(samples[group*groupSamples:]), block[0], nibblesOf(block, group))
	}
	entry.nibbles, entry.context, entry.samples = nibbles, context, [blockSamples]int16(samples[filterHistory:])
}
