//go:build !(amd64 || arm64) || purego

package dsp

func resample(outputs []int16, levels []uint16, decoded *[groupSamples * slots]int16, position, pitch uint32) {
	resampleGo(outputs, levels, decoded, position, pitch)
}

func pan(panned []stereo, outputs []int16, volumeLeft, volumeRight uint8) {
	panGo(panned, outputs, volumeLeft, volumeRight)
}

func mixVoices(mixed []stereo, panned *[voices][slots]stereo, first uint, set uint8) {
	mixVoicesGo(mixed, panned, first, set)
}

func readRing(input []stereo, ring []uint8) { readRingGo(input, ring) }

func filter(filtered, input []stereo, taps *[firTaps]int16) { filterGo(filtered, input, taps) }

func feedBack(ring []uint8, mixed, filtered []stereo, volume uint8) {
	feedBackGo(ring, mixed, filtered, volume)
}

func mixOutput(out []int16, mixed, filtered []stereo, volumes [4]uint8) {
	mixOutputGo(out, mixed, filtered, volumes)
}
