package video

import (
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

const channels = 2

// soundtrack keeps sound in step with the picture. A frame's samples vary by a
// few, so they pass untouched until they are half a frame out. Then, as in a
// stall, silence is added, or samples are dropped.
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
	if slack := s.samplesIn(1) / 2; count < due-slack || count > due+slack {
		count = due
	}
	s.written += count
	s.buffer = append(s.buffer[:0], make([]int16, channels*count)...)
	copy(s.buffer, played)
	return s.buffer
}
