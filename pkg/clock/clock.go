// Package clock is the time base of the console and of the lab: the master
// clock, the length of a bus cycle, the tie between clock domains, and virtual
// time. It is all integer arithmetic, so every host gets the same answers.
package clock

import (
	"fmt"
	"strings"
)

// Region is a television standard. It sets the master clock and the field's length.
type Region uint8

// The two regions.
const (
	NTSC Region = iota
	PAL
)

// LineClocks is the length of an ordinary scanline in master clocks.
const LineClocks = 1364

// ParseRegion reads "ntsc" or "pal" in any letter case.
func ParseRegion(name string) (Region, error) {
	switch strings.ToLower(name) {
	case "ntsc":
		return NTSC, nil
	case "pal":
		return PAL, nil
	}
	return NTSC, fmt.Errorf("unknown region %q: use ntsc or pal", name)
}

// String returns "ntsc" or "pal".
func (r Region) String() string {
	if r == PAL {
		return "pal"
	}
	return "ntsc"
}

// MasterHz is the rate of the master clock.
func (r Region) MasterHz() int64 {
	if r == PAL {
		return 21_281_370
	}
	return 21_477_270
}

// Lines is the number of scanlines in a field that is not interlaced.
func (r Region) Lines() int {
	if r == PAL {
		return 312
	}
	return 262
}

// NominalFPS is the round frame rate by which a duration becomes a frame count.
func (r Region) NominalFPS() int {
	if r == PAL {
		return 50
	}
	return 60
}

// FrameRate is the console's exact rate of fields when not interlaced.
func (r Region) FrameRate() Rate {
	clocks := int64(r.Lines()) * LineClocks
	if r == NTSC {
		clocks -= 2 // every other field has one line that is 4 clocks short
	}
	return Rate{Ticks: r.MasterHz(), Seconds: clocks}
}
