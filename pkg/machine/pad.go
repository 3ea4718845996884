package machine

import inputbits "github.com/snesbench/snesbench/internal/pad"

// padButtons are the bits of an input that a pad reports; the last four identify it as a pad.
const padButtons = inputbits.Buttons

// pad is the standard controller: a shift register that the latch line fills with the buttons.
// It points at its register, because the checksum counts that as part of the "io" section.
type pad struct{ buttons, shifter *uint16 }

func (p *pad) latch(bool) { *p.shifter = *p.buttons }

// data gives B for as long as the latch is high, and ones after the sixteenth bit.
func (p *pad) data(pins portPins) uint8 {
	if pins.latch {
		return uint8(*p.buttons >> 15)
	}
	bit := *p.shifter >> 15
	*p.shifter = *p.shifter<<1 | 1
	return uint8(bit)
}
