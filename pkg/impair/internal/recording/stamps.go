package recording

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/pkg/impair/internal/decimal"
)

const unstamped = math.MinInt64

// interval settles the time between probes, and says where it comes from.
func (s *series) interval() (interval time.Duration, from string) {
	if s.options.Interval != 0 {
		return s.options.Interval, "as given"
	}
	interval, from = s.stated, "as the file states"
	if steps := s.steps(); len(steps) > 0 {
		interval, from = typicalStep(steps), "by the timestamps"
		if long, _ := slices.BinarySearch(steps, 2*interval-interval/10); s.mayOmitLosses && long < len(steps) && !areCoarse(steps) {
			s.usedf("%d steps in time of two intervals or more are not read as loss", len(steps)-long)
		}
		if longest := steps[len(steps)-1]; interval > 0 && isPause(longest, interval) {
			s.notef("the recording has pauses without probes, the longest of %v: they are skipped, not replayed as outages", longest.Round(time.Second/10))
		}
	}
	if interval < time.Microsecond {
		s.notef("the trace does not say how often it was probed, so once a second is assumed: --trace-interval supplies it")
		return time.Second, "assumed"
	}
	return interval.Round(time.Microsecond), from
}

// steps returns the times from each stamped probe to the next.
func (s *series) steps() []time.Duration {
	between := func(lessDelay bool) (steps []time.Duration) {
		for i := 1; i < len(s.stamps); i++ {
			if before, after := s.stamps[i-1], s.stamps[i]; before != unstamped && after != unstamped {
				step := time.Duration(after - before)
				if lessDelay {
					step -= time.Duration(s.delaysUS[i]-s.delaysUS[i-1]) * time.Microsecond
				}
				steps = append(steps, step)
			}
		}
		return steps
	}
	steps := between(false)
	// Stamps that keep perfect time, on a clock fine enough to show the delays, do not follow them.
	even := s.stampedByLogger && len(steps) > 0 && steps[0]%time.Second != 0 && slices.Min(steps) == slices.Max(steps)
	if s.stampedOnArrival && !areCoarse(steps) && !even {
		return between(true)
	}
	return steps
}

// areCoarse reports whether the clock ticks more slowly than the probes leave,
// so that a tenth of them or more share a stamp.
func areCoarse(steps []time.Duration) bool {
	ties := 0
	for _, step := range steps {
		if step == 0 {
			ties++
		}
	}
	return ties > 0 && 10*ties >= len(steps)
}

// typicalStep sorts steps, of which there must be some. The median leaves out
// the pauses between the runs of one file, but a coarse clock needs the mean.
func typicalStep(steps []time.Duration) time.Duration {
	slices.Sort(steps)
	median := steps[(len(steps)-1)/2]
	if !areCoarse(steps) {
		return median
	}
	tick := median
	if first, _ := slices.BinarySearch(steps, 1); first < len(steps) {
		tick = max(tick, steps[first])
	}
	var total, counted time.Duration
	for _, step := range steps {
		if step >= 0 && !isPause(step, tick) {
			total, counted = total+step, counted+1
		}
	}
	return total / max(1, counted)
}

func isPause(step, interval time.Duration) bool {
	const pauseIntervals = 10
	return step > pauseIntervals*interval+time.Second
}

var stampLayouts = []string{
	time.RFC3339Nano, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", time.DateTime, "2006/01/02 15:04:05", "2006-01-02 15:04",
}

// timeOfDay does not match within an IPv6 or a hardware address.
var timeOfDay = regexp.MustCompile(`(?:^|[^\d:a-fA-F]|\d{4}:)(\d\d?:\d\d:\d\d(?:[.,]\d+)?)(?:$|[^\d:]|:$|:[^\da-fA-F:])`)

// parseStamp reads a date and time, or a time of day, as nanoseconds.
func parseStamp(text string) int64 {
	if !strings.Contains(text, ":") {
		return unstamped
	}
	for _, layout := range stampLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UnixNano()
		}
	}
	// The interval needs no date, so it does not matter how one is spelled.
	if found := timeOfDay.FindStringSubmatch(text); found != nil {
		if t, err := time.Parse(time.DateTime, "1970-01-01 "+found[1]); err == nil {
			return t.UnixNano()
		}
	}
	return unstamped
}

// The Unix times, in seconds, that a recording can plausibly hold.
const firstEpochSecond, pastLastEpochSecond = 1e8, 1e11

// parseEpoch reads a number as a Unix time, which tells its unit by its size.
// One too small to be a Unix time is read as seconds.
func parseEpoch(number string) (stamp int64, isEpoch bool) {
	digits := number
	if !strings.ContainsAny(number, "eE") { // which spares the rounding
		digits, _, _ = strings.Cut(number, ".")
	}
	whole, _ := decimal.Scaled(digits, 1)
	unit := int64(time.Second)
	for ; whole >= pastLastEpochSecond; whole /= 1000 {
		unit /= 1000
	}
	stamp, ok := decimal.Scaled(number, unit)
	if !ok {
		return unstamped, false
	}
	return stamp, whole >= firstEpochSecond
}

// A logger's stamp before a line: a Unix time, or a time of day with whatever
// date, half of the day, zone and year stand round it.
var (
	epochPrefix = regexp.MustCompile(`^\[?(\d{9,10}\.\d+|\d{10}(?:\d{3})?\b)\]?[ :|,-]*`)
	clockPrefix = regexp.MustCompile(`^\[?((?:[^=:]{0,30}?[ Tt_\[-])??\d\d?:\d\d:\d\d(?:[.,]\d+)?)(?:Z|[+-]\d\d:?\d\d)?(?: ?[AaPp][Mm]\b)?(?:(?: [A-Z]{2,5}| [+-]\d{2,4})? \d{4}\b)?(?:[\]:]?(?:[ |,;>-]+|$)|\])`)
)

// cutStamp parts a line from the stamp before it, if there is one.
func cutStamp(line string) (rest string, stamp int64) {
	if found := epochPrefix.FindStringSubmatch(line); found != nil {
		stamp, _ = parseEpoch(found[1])
		return line[len(found[0]):], stamp
	}
	// The first colon of a stamped line stands between digits.
	if colon := strings.IndexByte(line, ':'); colon > 0 && colon+1 < len(line) && isDigit(line[colon-1]) && isDigit(line[colon+1]) {
		if found := clockPrefix.FindStringSubmatch(line); found != nil {
			return line[len(found[0]):], parseStamp(strings.ToUpper(found[1]))
		}
	}
	return line, unstamped
}

// putOldestFirst turns round a table whose stamps, or else whose numbers, count down.
func (s *series) putOldestFirst(countsDown bool) {
	stamps := slices.DeleteFunc(slices.Clone(s.stamps), func(stamp int64) bool { return stamp == unstamped })
	if n := len(stamps); n > 1 {
		countsDown = stamps[0] > stamps[n-1] && slices.IsSortedFunc(stamps, func(a, b int64) int { return cmp.Compare(b, a) })
	}
	if countsDown {
		slices.Reverse(s.stamps)
		slices.Reverse(s.delaysUS)
	}
}
