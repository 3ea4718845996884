package assets

// Flags in the header of a BRR block.
const (
	brrEnd  = 1
	brrLoop = 2
)

const (
	blockSamples = 16
	maxShift     = 12
	cycleSamples = 32 // a tone at pitch $1000 sounds at 1,000 Hz
)

func addSamples(files Files) {
	files["string.brr"] = encodeLoop(tone(40, 28, 20, 8, 12, 4, 6))
	files["flute.brr"] = encodeLoop(tone(80, 14, 18, 3))
	files["bass.brr"] = encodeLoop(tone(64, 36, 14, 8))

	rumble, level := make([]int, 512), 0
	for i := range rumble {
		level = level/2 + (scatter(i, 9)-128)*48
		rumble[i] = level
	}
	files["rumble.brr"] = encodeLoop(rumble)
}

// tone is one cycle with the given strengths of harmonics.
func tone(harmonics ...int) []int {
	wave := make([]int, cycleSamples)
	for i := range wave {
		for h, strength := range harmonics {
			wave[i] += sine(i*(h+1)*turn/cycleSamples) * strength / 8
		}
	}
	return wave
}

// encodeLoop encodes 15-bit samples as a BRR loop, choosing for each block
// the closest of filters 0 and 1 at any shift.
func encodeLoop(wave []int) []byte {
	var data []byte
	previous := 0
	for start := 0; start < len(wave); start += blockSamples {
		var best brrBlock
		// The loop's first block cannot lean on the sample before it.
		for filter := range min(start+1, 2) {
			for shift := 1; shift <= maxShift; shift++ {
				block := encodeBlock(wave[start:start+blockSamples], previous, filter, shift)
				if best.data == nil || block.miss < best.miss {
					best = block
				}
			}
		}
		if start+blockSamples == len(wave) {
			best.data[0] |= brrEnd | brrLoop
		}
		data, previous = append(data, best.data...), best.last
	}
	return data
}

type brrBlock struct {
	data []byte
	miss int // the sum of the samples' errors
	last int // the last sample, as the DSP will decode it
}

func encodeBlock(wave []int, previous, filter, shift int) brrBlock {
	block := brrBlock{data: make([]byte, 1+blockSamples/2), last: previous}
	block.data[0] = byte(shift<<4 | filter<<2)
	step := 1 << (shift - 1)
	for i, want := range wave {
		predicted := filter * (block.last + (-block.last)>>4)
		nibble := min(max((want-predicted+step/2)>>(shift-1), -8), 7)
		block.last = predicted + nibble*step
		block.miss += abs(want - block.last)
		block.data[1+i/2] = block.data[1+i/2]<<4 | byte(nibble&15)
	}
	return block
}
