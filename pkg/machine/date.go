package machine

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// Date is a moment of the calendar, in no time zone, from the year 1000 to 2599.
type Date struct {
	Year, Month, Day, Hour, Minute, Second int
}

// defaultDate is where a cartridge's clock starts unless Options.Date says otherwise.
var defaultDate = Date{Year: 2000, Month: 1, Day: 1}

// HasClock reports whether the cartridge has a real-time clock.
func (c *Cartridge) HasClock() bool {
	return c.image.Board.Chip == cart.SRTC || c.image.Board.Chip == cart.SPC7110WithClock
}
