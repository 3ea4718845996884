package dsp

import "math"

// A BRR block is a header and four groups of four 4-bit samples.
const (
	blockSize    = 9
	blockGroups  = 4
	groupSamples = 4
	blockSamples = blockGroups * groupSamples
	ringGroups   = 3

	headerEnd  = 1
	headerLoop = 2

	// groupPosition is the position at which a voice needs the next group.
	groupPosition = groupSamples << 12
	maxPosition   = 2*groupPosition - 1
)

// silences reports whether a header ends its sound without a loop.
func silences(header uint8) bool { return header&(headerEnd|headerLoop) == headerEnd }

// nibbleValues holds each nibble at each shift. Shifts past 12 keep only the sign.
var nibbleValues = func() (values [16][16]int16) {
	for shift := range values {
		for nibble := range values[shift] {
			signed := int(int8(nibble<<4) >> 4)
			values[shift][nibble] = int16(signed << shift >> 1)
			if shift > 12 {
				values[shift][nibble] = int16(signed >> 3 << 11)
			}
		}
	}
	return values
}()

// decodeGroup decodes four nibbles into samples[2:], after the two samples before them.
func decodeGroup(samples *[2 + groupSamples]int16, header uint8, nibbles uint16) {
	values, filter := &nibbleValues[header>>4], header>>2&3
	older, last := int32(samples[0])>>1, int32(samples[1])
	for i := 2; i < len(samples); i++ {
		sum := int32(values[nibbles>>12])
		switch filter { // last is doubled, and older is not
		case 1:
			sum += last>>1 + -last>>5
		case 2:
			sum += last - older + older>>4 + last*-3>>6
		case 3:
			sum += last - older + last*-13>>7 + older*3>>4
		}
		if sum != int32(int16(sum)) { // rare, so a branch is faster than a clamp in the chain
			sum = sum>>31 ^ math.MaxInt16
		}
		samples[i] = int16(sum * 2)
		older, last, nibbles = last>>1, int32(samples[i]), nibbles<<4
	}
}

// weights holds the four taps of gauss for each fraction of a position.
var weights = func() (table [256][4]int16) {
	for i := range table {
		table[i] = [4]int16{gauss[255-i], gauss[511-i], gauss[256+i], gauss[i]}
	}
	return table
}()

// interpolate weighs four samples. The sum of the first three wraps.
func interpolate(samples *[4]int16, position uint32) int16 {
	w := &weights[uint8(position>>4)]
	sum := int16(int32(w[0])*int32(samples[0])>>11 + int32(w[1])*int32(samples[1])>>11 + int32(w[2])*int32(samples[2])>>11)
	return clamp16(int32(sum)+int32(w[3])*int32(samples[3])>>11) &^ 1
}

func applyLevel(sample int16, level uint16) int16 { return int16(int32(sample)*int32(level)>>11) &^ 1 }
