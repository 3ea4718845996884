package dsp

import "math"

// A BRR block is a header and four groups of four 4-bit samples.
const (
	headerSize   = 1
	groupSize    = 2
	blockGroups  = 4
	blockSize    = headerSize + blockGroups*groupSize
	groupSamples = 4
	blockSamples = blockGroups * groupSamples
)

// The fields of a header.
const (
	headerEnd         = 0x01
	headerLoop        = 0x02
	headerFilterShift = 2
	headerFilter      = 0x03 << headerFilterShift
	headerAmountShift = 4 // how far the block's nibbles are shifted left
	maxAmount         = 12
)

// A voice keeps its last three groups in a ring, and a position among them.
const (
	ringGroups   = 3
	ringSamples  = ringGroups * groupSamples
	positionBits = 12 // the fraction of a position, and of a pitch
	// groupPosition is the position at which a voice needs the next group.
	groupPosition = groupSamples << positionBits
	maxPosition   = 2*groupPosition - 1
)

// filterHistory is how many earlier samples a block's filter draws on.
const filterHistory = 2

// groupWindow is a group's samples, after the two before them.
type groupWindow = [filterHistory + groupSamples]int16

// silences reports whether a header ends its sound without a loop.
func silences(header uint8) bool { return header&(headerEnd|headerLoop) == headerEnd }

// nibbleValues holds each nibble at each shift amount. Those past 12 keep only the sign.
var nibbleValues = func() (values [16][16]int16) {
	for shift := range values {
		for nibble := range values[shift] {
			signed := int(int8(nibble<<4) >> 4)
			values[shift][nibble] = int16(signed << shift >> 1)
			if shift > maxAmount {
				values[shift][nibble] = int16(signed >> 3 << maxAmount >> 1)
			}
		}
	}
	return values
}()

// decodeGroup decodes four nibbles into the end of samples. The filters weigh the
// last sample and the one before it as fullsnes lists, rounding as the chip does.
func decodeGroup(samples *groupWindow, header uint8, nibbles uint16) {
	values, filter := &nibbleValues[header>>headerAmountShift], header&headerFilter>>headerFilterShift
	older, last := int32(samples[0])>>1, int32(samples[1])
	for i := filterHistory; i < len(samples); i++ {
		sum := int32(values[nibbles>>12])
		switch filter { // last is doubled, and older is not
		case 1: // 15/16
			sum += last>>1 + -last>>5
		case 2: // 61/32 and -15/16
			sum += last - older + older>>4 + last*-3>>6
		case 3: // 115/64 and -13/16
			sum += last - older + last*-13>>7 + older*3>>4
		}
		if sum != int32(int16(sum)) { // saturate; it is rare, so a branch beats clamp16
			sum = sum>>31 ^ math.MaxInt16
		}
		samples[i] = int16(sum * 2)
		older, last, nibbles = last>>1, int32(samples[i]), nibbles<<4
	}
}
