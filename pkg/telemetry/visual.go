package telemetry

import (
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// visualFold sums up one peer's visual records. A wrong picture counts as on
// screen until the next record, so a stall lengthens a glitch.
type visualFold struct {
	frames, wrongFrames int
	wrongPixels, pixels int64 // on the wrong frames
	worstPct            float64

	glitches                int
	glitching               bool
	last                    clock.Time
	current, total, longest time.Duration
}

func (v *visualFold) add(r *Record) {
	v.frames++
	if v.glitching {
		v.current += r.Time.Sub(v.last)
		v.total += r.Time.Sub(v.last)
		v.longest = max(v.longest, v.current)
	}
	v.last = r.Time
	wrong := r.WrongPixels > 0
	if wrong {
		if !v.glitching {
			v.glitches++
			v.current = 0
		}
		v.wrongFrames++
		v.wrongPixels += int64(r.WrongPixels)
		v.pixels += int64(r.Pixels)
		v.worstPct = max(v.worstPct, percent(r.WrongPixels, r.Pixels))
	}
	v.glitching = wrong
}

func (v *visualFold) summary() *Visual {
	if v.frames == 0 {
		return nil
	}
	return &Visual{
		WrongFrames:        v.wrongFrames,
		WrongFramesPct:     percent(v.wrongFrames, v.frames),
		MeanWrongPixelsPct: percent(v.wrongPixels, v.pixels),
		MaxWrongPixelsPct:  v.worstPct,
		Glitches:           v.glitches,
		MeanGlitchMS:       ratio(v.total, time.Duration(v.glitches)*time.Millisecond),
		LongestGlitchMS:    ratio(v.longest, time.Millisecond),
	}
}
