package impair

import (
	"fmt"
	"time"

	"github.com/snesbench/snesbench/internal/random"
)

// Offset is how far into its recordings a link starts: a time, or RandomOffset.
// Files spell it like "90s" or "random".
type Offset Duration

// RandomOffset has the seed draw the start, with every instant of a recording as
// likely as any other. A mean over seeds then estimates that of the whole recording.
const RandomOffset Offset = -1

const randomWord = "random"

func (o Offset) String() string {
	if o == RandomOffset {
		return randomWord
	}
	return Duration(o).String()
}

// MarshalText implements encoding.TextMarshaler.
func (o Offset) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (o *Offset) UnmarshalText(text []byte) error {
	if compact(string(text)) == randomWord {
		*o = RandomOffset
		return nil
	}
	var d Duration
	if d.UnmarshalText(text) != nil || d < 0 || d > maxSchedule {
		return fmt.Errorf(`%q is not an offset: write a time from 0s to %v, such as "90s", or %q`, text, maxSchedule, randomWord)
	}
	*o = Offset(d)
	return nil
}

// Into is where a link with this seed starts in a recording that loops after
// that long. A seed draws the same share of every recording, so that those of
// two directions, made together, stay in step.
func (o Offset) Into(loop time.Duration, seed uint64) time.Duration {
	switch {
	case loop <= 0:
		return 0
	case o == RandomOffset:
		draw := random.New(seed, "link/offset")
		return time.Duration(draw.Below(uint64(loop)))
	}
	return time.Duration(o) % loop
}

// Loop is the length of the longest recording that the link replays, or zero if
// it replays none.
func (p Profile) Loop() time.Duration {
	return max(p.Trace.loop(), p.Capacity.Of(1).Loop(), p.Capacity.Of(2).Loop())
}

func (t *Trace) loop() time.Duration {
	if t == nil {
		return 0
	}
	return time.Duration(len(t.DelaysUS)) * t.Interval.Std()
}
