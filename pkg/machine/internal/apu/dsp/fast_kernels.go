package dsp

import "encoding/binary"

// The inner loops of the batches, in plain Go. Each applies the arithmetic of one
// stage of the model to as many samples as its first slice of samples holds.

// resampleGo interpolates decoded from position on, and applies the envelope.
func resampleGo(outputs []int16, levels []uint16, decoded *[groupSamples * slots]int16, position, pitch uint32) {
	for i, level := range levels[:len(outputs)] {
		outputs[i] = applyLevel(interpolate((*[gaussTaps]int16)(decoded[position>>positionBits:]), position), level)
		position += pitch
	}
}

func panGo(panned []stereo, outputs []int16, volumeLeft, volumeRight uint8) {
	for i, output := range outputs[:len(panned)] {
		panned[i] = stereo{scale(output, volumeLeft), scale(output, volumeRight)}
	}
}

// mixVoicesGo adds up a set of voices from slot first on, saturating after each.
func mixVoicesGo(mixed []stereo, panned *[voices][slots]stereo, first uint, set uint8) {
	clear(mixed)
	for n := range panned {
		if set>>n&1 == 0 {
			continue
		}
		for i, sample := range panned[n][first:][:len(mixed)] {
			mixed[i] = stereo{add(mixed[i][left], sample[left]), add(mixed[i][right], sample[right])}
		}
	}
}

func readRingGo(input []stereo, ring []uint8) {
	for i := range input {
		entry := binary.LittleEndian.Uint32(ring[i*echoEntrySize:])
		input[i] = stereo{halved(uint16(entry)), halved(uint16(entry >> 16))}
	}
}

// filterGo applies the FIR filter. input is firTaps-1 longer than filtered.
func filterGo(filtered, input []stereo, taps *[firTaps]int16) {
	for i := range filtered {
		window := (*[firTaps]stereo)(input[i:])
		var l, r int32
		for tap := range lastTap {
			l += int32(window[tap][left]) * int32(taps[tap]) >> tapBits
			r += int32(window[tap][right]) * int32(taps[tap]) >> tapBits
		}
		filtered[i] = stereo{
			add(int16(l), int16(int32(window[lastTap][left])*int32(taps[lastTap])>>tapBits)) &^ 1,
			add(int16(r), int16(int32(window[lastTap][right])*int32(taps[lastTap])>>tapBits)) &^ 1,
		}
	}
}

// feedBackGo writes the voices' mix and the filter's output into the ring.
func feedBackGo(ring []uint8, mixed, filtered []stereo, volume uint8) {
	for i, sample := range filtered[:len(mixed)] {
		l := add(mixed[i][left], scale(sample[left], volume)) &^ 1
		r := add(mixed[i][right], scale(sample[right], volume)) &^ 1
		binary.LittleEndian.PutUint32(ring[i*echoEntrySize:], uint32(uint16(l))|uint32(uint16(r))<<16)
	}
}

// mixOutputGo makes the final samples. volumes is MVOLL, MVOLR, EVOLL and EVOLR.
func mixOutputGo(out []int16, mixed, filtered []stereo, volumes [4]uint8) {
	for i, sample := range filtered[:len(mixed)] {
		out[2*i+left] = add(scale(mixed[i][left], volumes[0]), scale(sample[left], volumes[2]))
		out[2*i+right] = add(scale(mixed[i][right], volumes[1]), scale(sample[right], volumes[3]))
	}
}
