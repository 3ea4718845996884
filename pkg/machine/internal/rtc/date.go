// Package rtc is the two real-time clocks that cartridges have. They start from
// a given date and count the console's master clock, never the host's.
package rtc

// Date is a moment of the Gregorian calendar, in no time zone.
type Date struct {
	Year, Month, Day, Hour, Minute, Second int
}

func isLeap(year int) bool { return year%4 == 0 && (year%100 != 0 || year%400 == 0) }

// daysIn takes any month, since a game can set any.
func daysIn(month int, leap bool) int {
	switch {
	case month == 2 && leap:
		return 29
	case month == 2:
		return 28
	case month == 4 || month == 6 || month == 9 || month == 11:
		return 30
	}
	return 31
}

// Valid reports whether the date exists, in the years that the Sharp chip can hold.
func (d Date) Valid() bool {
	within := func(n, low, high int) bool { return n >= low && n <= high }
	return within(d.Year, firstYear, lastYear) && within(d.Month, 1, 12) && within(d.Day, 1, daysIn(d.Month, isLeap(d.Year))) &&
		within(d.Hour, 0, 23) && within(d.Minute, 0, 59) && within(d.Second, 0, 59)
}

// weekday is 0 for Sunday. A month or a day out of range counts as the nearest in range.
func (d Date) weekday() int {
	past := d.Year - 1
	days := past + past/4 - past/100 + past/400 + min(max(d.Day, 1), 31) // a year is a day over whole weeks
	for month := 1; month < min(d.Month, 12); month++ {
		days += daysIn(month, isLeap(d.Year))
	}
	return days % 7
}

// crystal divides the master clock down to a clock chip's own rate.
type crystal struct {
	// phase is the part of a tick that has passed, in which a tick is the master clock's rate.
	phase int64 `state:"phase,max=33554431"`
}

func (c *crystal) ticks(clocks int32, hz, masterHz int64) int64 {
	c.phase += int64(clocks) * hz
	if c.phase < masterHz {
		return 0
	}
	whole := c.phase / masterHz
	c.phase %= masterHz
	return whole
}
