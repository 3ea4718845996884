package rtc

// The RTC-4513's registers, of four bits each. A field's ones come before its tens.
const (
	regSecond  = 0x0
	regMinute  = 0x2
	regHour    = 0x4
	regDay     = 0x6
	regMonth   = 0x8
	regYear    = 0xA
	regWeekday = 0xC
	regD       = 0xD
	regE       = 0xE
	regF       = 0xF

	registerCount = 16
)

// Their bits, by fullsnes's names.
const (
	bitWRAP = 8 // of the tens of the minute to the month, and of the weekday
	bitPM   = 4

	dHOLD, dCAL, dIRQF, d30ADJ = 1, 2, 4, 8
	eMASK, eDUTY, eRateShift   = 1, 2, 2
	fRESET, fSTOP, f24, fTEST  = 1, 2, 4, 8
)

// The rates of the interrupt.
const (
	every64th = iota
	everySecond
	everyMinute
	everyHour
)

// ticksPerSecond is enough for the shortest thing that shows: an interrupt's pulse of 7.8 ms.
const ticksPerSecond = 128

// counter is the chip's registers and what counts in them.
type counter struct {
	registers [registerCount]uint8 `state:"register,max=15"`
	ticks     uint8                `state:"ticks,max=127"`
	wrapped   bool                 `state:"wrapped"`
	heldBack  bool                 `state:"held_second"`
}

// tensMask is the bits of a field's second register that count.
var tensMask = [registerCount]uint8{regSecond: 7, regMinute: 7, regHour: 3, regDay: 3, regMonth: 1, regYear: 15}

func (c *counter) field(at int) int {
	return int(c.registers[at]) + 10*int(c.registers[at+1]&tensMask[at])
}

func (c *counter) setField(at, value int) {
	c.registers[at], c.registers[at+1] = uint8(value%10), c.registers[at+1]&^tensMask[at]|uint8(value/10)&tensMask[at]
}

func (c *counter) set(d Date) {
	for _, field := range [...][2]int{
		{regSecond, d.Second}, {regMinute, d.Minute}, {regHour, d.Hour}, {regDay, d.Day}, {regMonth, d.Month}, {regYear, d.Year % 100},
	} {
		c.setField(field[0], field[1])
	}
	c.registers[regWeekday], c.registers[regD], c.registers[regE], c.registers[regF] = uint8(d.weekday()), dCAL, eMASK, f24
}

func showsWrap(index uint8) bool {
	return index == regMinute+1 || index == regHour+1 || index == regDay+1 || index == regMonth+1 || index == regWeekday
}

func (c *counter) read(index uint8) uint8 {
	value := c.registers[index]
	if showsWrap(index) && c.wrapped {
		value |= bitWRAP
	}
	if index == regD {
		if c.registers[regD] &^= dIRQF; c.registers[regE]&eMASK != 0 {
			value &^= dIRQF
		}
	}
	return value
}

func (c *counter) write(index, value uint8) {
	r := &c.registers
	switch {
	case showsWrap(index):
		value &^= bitWRAP
	case index == regD:
		value = value&^dIRQF | r[regD]&dIRQF
	}
	r[index] = value
	switch {
	case index == regD && value&dHOLD == 0 && c.heldBack:
		c.heldBack = false
		c.countSecond()
	case index == regF && value&fRESET != 0:
		c.setField(regSecond, 0)
	}
	if index == regHour+1 || index == regF {
		if r[regF]&f24 != 0 {
			r[regHour+1] &^= bitPM
		} else {
			r[regHour+1] &^= 2 // no hour is 20
		}
	}
}

func (c *counter) deselect() {
	c.wrapped = false
	c.registers[regF] &^= fRESET | fTEST
}

func (c *counter) tick() {
	r := &c.registers
	c.ticks = (c.ticks + 1) % ticksPerSecond
	if r[regD]&d30ADJ != 0 {
		if r[regD] &^= d30ADJ; c.field(regSecond) >= 30 {
			c.countMinute()
		}
		c.setField(regSecond, 0)
	}
	if c.ticks%2 == 0 {
		c.interrupt(every64th)
	} else if r[regE]&eDUTY == 0 {
		r[regD] &^= dIRQF
	}
	switch {
	case c.ticks != 0 || r[regF]&(fSTOP|fRESET) != 0:
	case r[regD]&dHOLD != 0:
		c.heldBack = true
	default:
		c.countSecond()
	}
}

func (c *counter) interrupt(rate uint8) {
	if c.registers[regE]>>eRateShift == rate && c.registers[regF]&(fSTOP|fRESET) == 0 {
		c.registers[regD] |= dIRQF
	}
}

func (c *counter) carries(at, first, last int) bool {
	value := c.field(at)
	carried := carries(&value, first, last)
	c.setField(at, value)
	return carried
}

func (c *counter) countSecond() {
	c.wrapped = true
	c.interrupt(everySecond)
	if c.carries(regSecond, 0, 59) {
		c.countMinute()
	}
}

func (c *counter) countMinute() {
	c.interrupt(everyMinute)
	if !c.carries(regMinute, 0, 59) {
		return
	}
	c.interrupt(everyHour)
	if !c.countHour() || c.registers[regD]&dCAL == 0 {
		return
	}
	c.registers[regWeekday] = (c.registers[regWeekday] + 1) % 7
	if c.carries(regDay, 1, daysIn(c.field(regMonth), c.field(regYear)%4 == 0)) && c.carries(regMonth, 1, 12) {
		c.carries(regYear, 0, 99)
	}
}

// countHour reports whether a day has ended. On a 12-hour clock, 11 is followed by 12 and then by 1.
func (c *counter) countHour() bool {
	if c.registers[regF]&f24 != 0 {
		return c.carries(regHour, 0, 23)
	}
	if c.carries(regHour, 1, 12); c.field(regHour) != 12 {
		return false
	}
	c.registers[regHour+1] ^= bitPM
	return c.registers[regHour+1]&bitPM == 0
}
