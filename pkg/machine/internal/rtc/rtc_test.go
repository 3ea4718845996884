package rtc

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/pkg/clock"
)

func dateOf(t time.Time) Date {
	return Date{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second()}
}

func TestBothClocksFollowTheCalendar(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// The Epson chip has no century, and takes every fourth year for a leap year.
		start := time.Date(rapid.IntRange(1901, 2098).Draw(t, "year"), time.Month(rapid.IntRange(1, 12).Draw(t, "month")),
			rapid.SampledFrom([]int{0, 1, 10, 28, 29}).Draw(t, "day"), rapid.SampledFrom([]int{9, 23}).Draw(t, "hour"), 59, 30, 0, time.UTC)
		region, seconds := rapid.SampledFrom([]clock.Region{clock.NTSC, clock.PAL}).Draw(t, "region"), rapid.IntRange(0, 100).Draw(t, "seconds")
		sharp, epson := NewSharp(dateOf(start), region), NewEpson(dateOf(start), region)
		run := rapid.Int64Range(1<<18, 1<<24).Draw(t, "clocks in a run")
		for left := int64(seconds) * region.MasterHz(); left > 0; left -= run {
			sharp.RunUntil(int32(min(run, left)))
			epson.RunUntil(int32(min(run, left)))
		}
		end := start.Add(time.Duration(seconds) * time.Second)
		want, c := dateOf(end), &epson.counter
		if sharp.date() != want || sharp.digits[digitWeekday] != uint8(end.Weekday()) {
			t.Fatalf("the Sharp chip has %v, day %d, at %v", sharp.date(), sharp.digits[digitWeekday], end)
		}
		want.Year %= 100
		got := Date{c.field(regYear), c.field(regMonth), c.field(regDay), c.field(regHour), c.field(regMinute), c.field(regSecond)}
		if got != want || c.registers[regWeekday] != uint8(end.Weekday()) {
			t.Fatalf("the Epson chip has %v, day %d, at %v", got, c.registers[regWeekday], end)
		}
	})
}

func TestTheEpsonChipsControls(t *testing.T) {
	for name, c := range map[string]struct {
		before, after [][2]uint8
		minute        int
		second        int
	}{
		"running":           {nil, nil, 0, 43},
		"held and released": {[][2]uint8{{regD, dCAL | dHOLD}}, [][2]uint8{{regD, dCAL}}, 0, 41},
		"stopped":           {[][2]uint8{{regF, f24 | fSTOP}}, nil, 0, 40},
		"reset":             {[][2]uint8{{regF, f24 | fRESET}}, nil, 0, 0},
		"rounded up":        {[][2]uint8{{regD, dCAL | d30ADJ}}, nil, 1, 3},
	} {
		var chip counter
		chip.set(Date{2000, 1, 1, 0, 0, 40})
		for _, write := range c.before {
			chip.write(write[0], write[1])
		}
		for range 3 * ticksPerSecond {
			chip.tick()
		}
		for _, write := range c.after {
			chip.write(write[0], write[1])
		}
		if chip.field(regMinute) != c.minute || chip.field(regSecond) != c.second {
			t.Errorf("%s: %d:%d", name, chip.field(regMinute), chip.field(regSecond))
		}
	}
}
