package video

import (
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

const channels = 2

const (
	// wobble is how many samples a frame's sound may end early or late, untouched.
	wobble = 16
	// A frame's sound is stretched or squeezed by one sample in so many at most.
	gentleness = 128
)

// soundtrack keeps sound in step with the picture. A slow drift, as from the
// longer fields of interlace, is taken up by resampling. Sound that is half a
// frame out, as in a stall, is padded with silence or cut.
type soundtrack struct {
	rate       clock.Rate
	sampleRate int // 0 for no sound
	frames     int64
	written    int64
	buffer     []int16
}

// samplesIn is how many samples of each channel so many frames last.
func (s *soundtrack) samplesIn(frames int64) int64 {
	return s.rate.Span(frames).Microseconds() * int64(s.sampleRate) / time.Second.Microseconds()
}

// next returns the sound of the next frame, valid until the next call.
func (s *soundtrack) next(played []int16) []int16 {
	if s.sampleRate == 0 {
		return nil
	}
	s.frames++
	due, count := s.samplesIn(s.frames)-s.written, int64(len(played)/channels)
	drift, jump := due-count, s.samplesIn(1)/2
	jumped := drift < -jump || drift > jump
	if jumped {
		count = due
	} else if most := count / gentleness; drift < -wobble || drift > wobble {
		count += min(max(drift, -most), most)
	}
	s.written += count
	s.buffer = append(s.buffer[:0], make([]int16, channels*count)...)
	if jumped || len(played) == len(s.buffer) {
		copy(s.buffer, played)
	} else {
		resample(s.buffer, played)
	}
	return s.buffer
}

// resample interpolates linearly, and keeps the first and last samples.
func resample(to, from []int16) {
	steps, last := len(to)/channels-1, len(from)/channels-1
	for i := range to {
		place, channel := i/channels*last, i%channels
		before, part := place/steps, place%steps
		a, b := int(from[before*channels+channel]), int(from[min(before+1, last)*channels+channel])
		to[i] = int16(a + (b-a)*part/steps)
	}
}
