package machine

import (
	"math/rand/v2"

	"github.com/snesbench/snesbench/pkg/machine/internal/probe"
	"github.com/snesbench/snesbench/pkg/machine/internal/rtc"
)

// lastMoment is often the last second of a minute, an hour, a month or a year.
func lastMoment(r *rand.Rand) Date {
	for {
		d := Date{1900 + r.IntN(200), pick(r, 2, 12, 1+r.IntN(12)), pick(r, 28+r.IntN(4), 1+r.IntN(31)), pick(r, 23, 23, 11, 12, r.IntN(24)), pick(r, 59, 59, 59, r.IntN(60)), pick(r, 59, 59, 59, r.IntN(60))}
		if rtc.Date(d).Valid() {
			return d
		}
	}
}

func digitsOf(fields ...int) (digits []byte) {
	for _, field := range fields {
		digits = append(digits, byte(field%10), byte(field/10%10))
	}
	return digits
}

func waitFrames(c *probe.Cartridge, frames int) {
	const hvbjoy, vblank = 0x4212, 0x80
	for range frames {
		c.Wait(hvbjoy, vblank, 0)
		c.Wait(hvbjoy, vblank, vblank)
	}
}

// clockCases sets dates and reads them back, and lets a second pass after some.
func clockCases(r *rand.Rand, c *probe.Cartridge, set func(Date), read func(waited bool)) *probe.Cartridge {
	const cases, waits = 200, 4
	for i := range cases {
		d := lastMoment(r)
		c.Case("%v", d)
		set(d)
		// Each second passes from its middle, so two emulators need not agree on when it ticks.
		if i == cases-waits-1 {
			waitFrames(c, 15)
		} else if i >= cases-waits {
			waitFrames(c, 60)
		}
		read(i >= cases-waits)
	}
	return c
}

func sharpClockCases(r *rand.Rand) *probe.Cartridge {
	c := probe.New(probe.Header{Title: "S-RTC", MapMode: 0x35, Chipset: 0x55, ROMSize: 1 << 20, RAMSize: 8 << 10})
	send := func(digits ...byte) {
		for _, digit := range digits {
			c.Write(0x2801, digit)
		}
	}
	return clockCases(r, c, func(d Date) {
		send(0xe, 4, 0xd, 0xe, 0)
		send(digitsOf(d.Second, d.Minute, d.Hour, d.Day)...)
		send(byte(d.Month), byte(d.Year%10), byte(d.Year/10%10), byte(d.Year/100-10), 0xd)
	}, func(waited bool) {
		if c.ReadPort(0x2800, 13); !waited { // bsnes does not move the weekday on at midnight
			c.ReadPort(0x2800, 5)
		}
	})
}

func epsonClockCases(r *rand.Rand) *probe.Cartridge {
	const selectPort, dataPort, write, read = 0x4840, 0x4841, 0x3, 0xc
	c := probe.New(spc7110Header(0xf9, 1<<20))
	ready := c.Routine(func() { c.Wait(0x4842, 0x80, 0x80) })
	begin := func(digits ...byte) {
		c.Write(selectPort, 0)
		c.Write(selectPort, 1)
		for _, digit := range digits {
			ready()
			c.Write(dataPort, digit)
		}
	}
	return clockCases(r, c, func(d Date) {
		const calendar, masked, wholeDay, afternoon = 2, 1, 4, 4
		digits, mode := digitsOf(d.Second, d.Minute, d.Hour, d.Day, d.Month, d.Year), pick[byte](r, wholeDay, wholeDay, 0)
		if mode != wholeDay {
			copy(digits[4:], digitsOf((d.Hour+11)%12+1))
			digits[5] |= byte(d.Hour/12) * afternoon
		}
		begin(append([]byte{write, 0xd, pick[byte](r, calendar, calendar, calendar, 0), masked, mode}, append(digits, byte(r.IntN(7)))...)...)
	}, func(bool) {
		begin(read, 0)
		for range 16 {
			ready()
			c.Read(dataPort, 1)
		}
	})
}
