//go:build !purego

package dsp

import "golang.org/x/sys/cpu"

//go:generate go run -C gen . -out ../fast_avx2_amd64.s

// The kernels in AVX2. They are exact because they do the same integer arithmetic
// as their Go twins, which TestKernelsEqualPlainGo checks.
//
// Those that write only scratch or later slots, which are
// written again before anyone reads them, round their length up to whole vectors.
// Those that touch RAM or the output leave the remainder to plain Go.

var haveAVX2 = cpu.X86.HasAVX2

// The samples in a vector.
const monoLanes, stereoLanes = 16, 8

// pad extends a slice to whole vectors, so that Go checks the bounds that assembly cannot.
func pad[T any](s []T, lanes int) []T { return s[:(len(s)+lanes-1)&-lanes] }

func volumePair(l, r uint8) uint32 { return uint32(uint16(int8(l))) | uint32(uint16(int8(r)))<<16 }

func resample(outputs []int16, levels []uint16, decoded *[groupSamples * slots]int16, position, pitch uint32) {
	if !haveAVX2 {
		resampleGo(outputs, levels, decoded, position, pitch)
		return
	}
	outputs = pad(outputs, monoLanes)
	_ = decoded[(position+uint32(len(outputs))*pitch)>>positionBits+groupSamples]
	resampleAVX2(&outputs[0], &levels[:len(outputs)][0], &decoded[0], &weights, position, pitch, len(outputs))
}

func pan(panned []stereo, outputs []int16, volumeLeft, volumeRight uint8) {
	if !haveAVX2 {
		panGo(panned, outputs, volumeLeft, volumeRight)
		return
	}
	panned = pad(panned, stereoLanes)
	panAVX2(&panned[0], &outputs[:len(panned)][0], volumePair(volumeLeft, volumeRight), len(panned))
}

func mixVoices(mixed []stereo, panned *[voices][slots]stereo, first uint, set uint8) {
	if !haveAVX2 {
		mixVoicesGo(mixed, panned, first, set)
		return
	}
	mixed = pad(mixed, stereoLanes)
	mixVoicesAVX2(&mixed[0], &panned[0][first:][:len(mixed)][0], uint32(set), len(mixed))
}

func filter(filtered, input []stereo, taps *[firTaps]int16) {
	if !haveAVX2 {
		filterGo(filtered, input, taps)
		return
	}
	filtered = pad(filtered, stereoLanes)
	filterAVX2(&filtered[0], &input[:len(filtered)+firTaps-1][0], taps, len(filtered))
}

// vectored is how many of count stereo samples the assembly takes.
func vectored(count int) int {
	if !haveAVX2 {
		return 0
	}
	return count & -stereoLanes
}

func readRing(input []stereo, ring []uint8) {
	n := vectored(len(input))
	if n > 0 {
		readRingAVX2(&input[0], &ring[:n*echoEntrySize][0], n)
	}
	readRingGo(input[n:], ring[n*echoEntrySize:])
}

func feedBack(ring []uint8, mixed, filtered []stereo, volume uint8) {
	n := vectored(len(mixed))
	if n > 0 {
		feedBackAVX2(&ring[:n*echoEntrySize][0], &mixed[0], &filtered[:n][0], volumePair(volume, volume), n)
	}
	feedBackGo(ring[n*echoEntrySize:], mixed[n:], filtered[n:], volume)
}

func mixOutput(out []int16, mixed, filtered []stereo, volumes [4]uint8) {
	n := vectored(len(mixed))
	if n > 0 {
		mixOutputAVX2(&out[:2*n][0], &mixed[0], &filtered[:n][0], volumePair(volumes[0], volumes[1]), volumePair(volumes[2], volumes[3]), n)
	}
	mixOutputGo(out[2*n:], mixed[n:], filtered[n:], volumes)
}

//go:noescape
func resampleAVX2(outputs *int16, levels *uint16, decoded *int16, weights *[256][4]int16, position, pitch uint32, count int)

//go:noescape
func panAVX2(panned *stereo, outputs *int16, volumes uint32, count int)

//go:noescape
func mixVoicesAVX2(mixed, panned *stereo, set uint32, count int)

//go:noescape
func readRingAVX2(input *stereo, ring *uint8, count int)

//go:noescape
func filterAVX2(filtered, input *stereo, taps *[firTaps]int16, count int)

//go:noescape
func feedBackAVX2(ring *uint8, mixed, filtered *stereo, volumes uint32, count int)

//go:noescape
func mixOutputAVX2(out *int16, mixed, filtered *stereo, mainVolumes, echoVolumes uint32, count int)
