package libretro

import (
	"encoding/binary"
	"math"

	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

const channels = 2

func hertz(t host.Timing) int { return int(math.Round(t.SampleRate)) }

// speaker turns a core's sound into the lab's, whose rate never changes.
type speaker struct {
	// heard is the last shown frame's sound as it came, at heardRate.
	heard     []byte
	heardRate int
	own       []int16
	// converted is the same at another rate, unless it is stale.
	converted []int16
	stale     bool
	// The next sample is due phase/rate of the way from last to the one after it.
	last  [channels]int16
	phase int64
}

func (s *speaker) hear(data []byte, rate int) {
	s.heard, s.heardRate, s.stale = append(s.heard[:0], data...), rate, true
}

func (s *speaker) decode() []int16 {
	s.own = resize(s.own, len(s.heard)/2)
	for i := range s.own {
		s.own[i] = int16(binary.NativeEndian.Uint16(s.heard[2*i:]))
	}
	return s.own
}

// at gives the sound at a rate, by linear interpolation if that is not its own.
func (s *speaker) at(rate int) []int16 {
	if s.heardRate == rate || s.heardRate <= 0 {
		return s.decode()
	}
	if !s.stale {
		return s.converted
	}
	s.converted, s.stale = s.converted[:0], false
	for own := s.decode(); len(own) >= channels; own = own[channels:] {
		for ; s.phase < int64(rate); s.phase += int64(s.heardRate) {
			for channel, last := range s.last {
				step := int64(own[channel]) - int64(last)
				s.converted = append(s.converted, int16(int64(last)+step*s.phase/int64(rate)))
			}
		}
		s.phase, s.last = s.phase-int64(rate), [channels]int16(own)
	}
	return s.converted
}

// Sound is that of the last shown frame, at SampleRate whatever the core has changed to.
func (c *Instance) Sound() ([]int16, error) { return c.speaker.at(c.SampleRate()), nil }

// OwnSound is Sound as the core made it.
func (c *Instance) OwnSound() []int16 { return c.speaker.decode() }

// SampleRate is the core's own after its first frame, to the nearest hertz.
func (c *Instance) SampleRate() int { return hertz(c.backend.started.Timing) }
