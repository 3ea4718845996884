package rtc

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/cart"
	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

var _ cart.Chip = (*Sharp)(nil)

const (
	sharpReadPort  = 0x2800
	sharpWritePort = 0x2801

	// What the console writes: the first three at any time, and the others after sharpCommand.
	sharpStartReading = 0xD
	sharpCommand      = 0xE
	sharpNothing      = 0xF
	sharpSetTime      = 0x0
	sharpClear        = 0x4

	// sharpMark comes before and after the digits that the console reads.
	sharpMark = 0xF

	firstYear, lastYear = 1000, 2599
)

// What the chip does with the next digit.
const (
	sharpIdle = iota
	sharpAwaitingCommand
	sharpReading
	sharpWriting
)

// The digits, in the order in which they pass. A field's ones come before its tens.
const (
	digitSecond  = 0
	digitMinute  = 2
	digitHour    = 4
	digitDay     = 6
	digitMonth   = 8
	digitYear    = 9
	digitCentury = 11 // from firstYear
	digitWeekday = 12
	digitCount   = 13
)

// Sharp is the S-RTC.
type Sharp struct {
	sharpState
	masterHz int64
}

type sharpState struct {
	mode uint8 `state:"mode,max=3"`
	// next is the digit that passes next, or -1 for the mark before them.
	next    int8              `state:"next,min=-1,max=13"`
	digits  [digitCount]uint8 `state:"digit,max=15"`
	crystal crystal           `state:"crystal"`
}

// NewSharp sets the clock to a valid date.
func NewSharp(start Date, region clock.Region) *Sharp {
	s := &Sharp{masterHz: region.MasterHz()}
	s.set(start)
	s.digits[digitWeekday] = uint8(start.weekday())
	return s
}

// Section is the chip's state.
func (s *Sharp) Section() state.Section { return state.NewSection("rtc", state.Struct(&s.sharpState)) }

// Claims is the two ports.
func (s *Sharp) Claims() []cart.Range { return cart.InSystemBanks(sharpReadPort, sharpWritePort) }

// Reset leaves the time alone, which a battery keeps.
func (s *Sharp) Reset(bool) { s.mode, s.next = sharpReading, -1 }

func (s *Sharp) date() Date {
	pair := func(at int) int { return int(s.digits[at]) + 10*int(s.digits[at+1]) }
	return Date{
		firstYear + 100*int(s.digits[digitCentury]) + pair(digitYear), int(s.digits[digitMonth]),
		pair(digitDay), pair(digitHour), pair(digitMinute), pair(digitSecond),
	}
}

func (s *Sharp) set(d Date) {
	for _, field := range [...][2]int{{digitSecond, d.Second}, {digitMinute, d.Minute}, {digitHour, d.Hour}, {digitDay, d.Day}, {digitYear, d.Year % 100}} {
		s.digits[field[0]], s.digits[field[0]+1] = uint8(field[1]%10), uint8(field[1]/10%16)
	}
	s.digits[digitMonth], s.digits[digitCentury] = uint8(d.Month), uint8((d.Year-firstYear)/100%16)
}

// RunUntil counts seconds.
func (s *Sharp) RunUntil(end int32) {
	for range s.crystal.ticks(end, 1, s.masterHz) {
		d := s.date()
		if carries(&d.Second, 0, 59) && carries(&d.Minute, 0, 59) && carries(&d.Hour, 0, 23) {
			s.digits[digitWeekday] = (s.digits[digitWeekday] + 1) % 7
			if carries(&d.Day, 1, daysIn(d.Month, isLeap(d.Year))) && carries(&d.Month, 1, 12) {
				d.Year++
			}
		}
		s.set(d)
	}
}

// carries counts one up, and reports whether that went round.
func carries(counter *int, first, last int) bool {
	if *counter++; *counter <= last {
		return false
	}
	*counter = first
	return true
}

// Read gives the next digit.
func (s *Sharp) Read(address uint32, open uint8) uint8 {
	switch at := s.next; {
	case uint16(address) != sharpReadPort:
		return open
	case s.mode != sharpReading:
		return 0
	case at == digitCount:
		s.next = -1
		return sharpMark
	case at < 0:
		s.next++
		return sharpMark
	default:
		s.next++
		return s.digits[at]
	}
}

// Write takes a command or a digit. The chip works out the day of the week itself.
func (s *Sharp) Write(address uint32, value uint8) {
	switch value &= 0xF; {
	case uint16(address) != sharpWritePort || value == sharpNothing:
	case value == sharpStartReading:
		s.mode, s.next = sharpReading, -1
	case value == sharpCommand:
		s.mode = sharpAwaitingCommand
	case s.mode == sharpAwaitingCommand && value == sharpSetTime:
		s.mode, s.next = sharpWriting, 0
	case s.mode == sharpAwaitingCommand:
		if s.mode = sharpIdle; value == sharpClear {
			s.digits = [digitCount]uint8{}
		}
	case s.mode == sharpWriting && s.next >= 0 && s.next < digitWeekday:
		s.digits[s.next] = value
		if s.next++; s.next == digitWeekday {
			s.digits[digitWeekday] = uint8(s.date().weekday())
		}
	}
}
