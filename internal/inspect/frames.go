package inspect

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Frames is a range of frames. The zero value is all of them.
type Frames struct {
	first, last int
	given       bool
}

// Set reads "100", "100-102", "100..102" or "100-".
func (f *Frames) Set(text string) error {
	from, to, isRange := strings.Cut(strings.Replace(strings.TrimSpace(text), "..", "-", 1), "-")
	if !isRange {
		to = from
	} else if to == "" {
		to = strconv.Itoa(math.MaxInt32)
	}
	first, firstErr := strconv.ParseUint(strings.TrimSpace(from), 10, 31)
	last, lastErr := strconv.ParseUint(strings.TrimSpace(to), 10, 31)
	if firstErr != nil || lastErr != nil || last < first {
		return fmt.Errorf("%q is not a frame such as 100, or a rising range such as 100-102", text)
	}
	*f = Frames{int(first), int(last), true}
	return nil
}

func (f *Frames) String() string {
	if !f.given {
		return ""
	}
	return fmt.Sprintf("%d-%d", f.first, f.last)
}

// Type completes a flag's value.
func (*Frames) Type() string { return "frames" }

func (f *Frames) has(frame int) bool { return !f.given || frame >= f.first && frame <= f.last }

// check refuses a range with none of the frames from one up to another.
func (f *Frames) check(from, end int) error {
	if f.given && (f.first >= end || f.last < from) {
		return fmt.Errorf("none of these frames is played: they are %d to %d", from, end-1)
	}
	return nil
}
