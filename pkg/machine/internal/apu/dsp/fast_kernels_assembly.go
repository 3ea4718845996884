//go:build (amd64 || arm64) && !purego

package dsp

// The kernels in assembly: AVX2 on amd64, and NEON on arm64. They are exact because
// they do the same integer arithmetic as their Go twins, which TestKernelsEqualPlainGo
// checks. Each architecture defines every function named *Asm.
//
// Those that write only scratch or later slots, which are
// written again before anyone reads them, round their length up to whole vectors.
// Those that touch RAM or the output leave the remainder to plain Go.

// The samples in the widest vector.
const monoLanes, stereoLanes = 16, 8

// pad extends a slice to whole vectors, so that Go checks the bounds that assembly cannot.
func pad[T any](s []T, lanes int) []T { return s[:(len(s)+lanes-1)&-lanes] }

func volumePair(l, r uint8) uint32 { return uint32(uint16(int8(l))) | uint32(uint16(int8(r)))<<16 }

func resample(outputs []int16, levels []uint16, decoded *[groupSamples * slots]int16, position, pitch uint32) {
	if !haveVectors {
		resampleGo(outputs, levels, decoded, position, pitch)
		return
	}
	outputs = pad(outputs, monoLanes)
	_ = decoded[(position+uint32(len(outputs))*pitch)>>positionBits+groupSamples]
	resampleAsm(&outputs[0], &levels[:len(outputs)][0], &decoded[0], &weights, position, pitch, len(outputs))
}

func pan(panned []stereo, outputs []int16, volumeLeft, volumeRight uint8) {
	if !haveVectors {
		panGo(panned, outputs, volumeLeft, volumeRight)
		return
	}
	panned = pad(panned, stereoLanes)
	panAsm(&panned[0], &outputs[:len(panned)][0], volumePair(volumeLeft, volumeRight), len(panned))
}

func mixVoices(mixed []stereo, panned *[voices][slots]stereo, first uint, set uint8) {
	if !haveVectors {
		mixVoicesGo(mixed, panned, first, set)
		return
	}
	mixed = pad(mixed, stereoLanes)
	mixVoicesAsm(&mixed[0], &panned[0][first:][:len(mixed)][0], uint32(set), len(mixed))
}

func filter(filtered, input []stereo, taps *[firTaps]int16) {
	if !haveVectors {
		filterGo(filtered, input, taps)
		return
	}
	filtered = pad(filtered, stereoLanes)
	filterAsm(&filtered[0], &input[:len(filtered)+firTaps-1][0], taps, len(filtered))
}

// vectored is how many of count stereo samples the assembly takes.
func vectored(count int) int {
	if !haveVectors {
		return 0
	}
	return count & -stereoLanes
}

func readRing(input []stereo, ring []uint8) {
	n := vectored(len(input))
	if n > 0 {
		readRingAsm(&input[0], &ring[:n*echoEntrySize][0], n)
	}
	readRingGo(input[n:], ring[n*echoEntrySize:])
}

func feedBack(ring []uint8, mixed, filtered []stereo, volume uint8) {
	n := vectored(len(mixed))
	if n > 0 {
		feedBackAsm(&ring[:n*echoEntrySize][0], &mixed[0], &filtered[:n][0], volumePair(volume, volume), n)
	}
	feedBackGo(ring[n*echoEntrySize:], mixed[n:], filtered[n:], volume)
}

func mixOutput(out []int16, mixed, filtered []stereo, volumes [4]uint8) {
	n := vectored(len(mixed))
	if n > 0 {
		mixOutputAsm(&out[:2*n][0], &mixed[0], &filtered[:n][0], volumePair(volumes[0], volumes[1]), volumePair(volumes[2], volumes[3]), n)
	}
	mixOutputGo(out[2*n:], mixed[n:], filtered[n:], volumes)
}

//go:noescape
func resampleAsm(outputs *int16, levels *uint16, decoded *int16, weights *[256][4]int16, position, pitch uint32, count int)

//go:noescape
func panAsm(panned *stereo, outputs *int16, volumes uint32, count int)

//go:noescape
func mixVoicesAsm(mixed, panned *stereo, set uint32, count int)

//go:noescape
func readRingAsm(input *stereo, ring *uint8, count int)

//go:noescape
func filterAsm(filtered, input *stereo, taps *[firTaps]int16, count int)

//go:noescape
func feedBackAsm(ring *uint8, mixed, filtered *stereo, volumes uint32, count int)

//go:noescape
func mixOutputAsm(out *int16, mixed, filtered *stereo, mainVolumes, echoVolumes uint32, count int)
