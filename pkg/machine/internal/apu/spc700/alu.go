package spc700

// An operation combines two bytes, or changes one, and sets flags.
type (
	binaryOp func(c *CPU, left, right uint8) uint8
	unaryOp  func(c *CPU, value uint8) uint8
)

// signAndZero holds the N and Z flags of each byte.
var signAndZero = func() (flags [256]uint8) {
	for value := range flags {
		flags[value] = uint8(value) & FlagN
	}
	flags[0] = FlagZ
	return flags
}()

func (c *CPU) test(value uint8) uint8 {
	c.PSW = c.PSW&^(FlagN|FlagZ) | signAndZero[value]
	return value
}

func (c *CPU) set(flag uint8, on bool) {
	if !on {
		c.PSW &^= flag
		return
	}
	c.PSW |= flag
}

func (c *CPU) load(_, right uint8) uint8   { return c.test(right) }
func (c *CPU) or(left, right uint8) uint8  { return c.test(left | right) }
func (c *CPU) and(left, right uint8) uint8 { return c.test(left & right) }
func (c *CPU) eor(left, right uint8) uint8 { return c.test(left ^ right) }
func (c *CPU) sbc(left, right uint8) uint8 { return c.adc(left, ^right) }

func (c *CPU) cmp(left, right uint8) uint8 {
	sum := uint(left) + uint(^right) + 1
	c.PSW = c.PSW&^(FlagN|FlagZ|FlagC) | signAndZero[uint8(sum)] | uint8(sum>>8)
	return left
}

func (c *CPU) adc(left, right uint8) uint8 {
	sum := uint(left) + uint(right) + uint(c.PSW&FlagC)
	result := uint8(sum)
	c.PSW = c.PSW&(FlagI|FlagB|FlagP) | signAndZero[result] | uint8(sum>>8) |
		(left^right^result)>>1&FlagH | (left^result)&(right^result)>>1&FlagV
	return result
}

func (c *CPU) shifted(result, carry uint8) uint8 {
	c.PSW = c.PSW&^(FlagN|FlagZ|FlagC) | signAndZero[result] | carry
	return result
}

func (c *CPU) asl(v uint8) uint8 { return c.shifted(v<<1, v>>7) }
func (c *CPU) lsr(v uint8) uint8 { return c.shifted(v>>1, v&1) }
func (c *CPU) rol(v uint8) uint8 { return c.shifted(v<<1|c.PSW&FlagC, v>>7) }
func (c *CPU) ror(v uint8) uint8 { return c.shifted(v>>1|c.PSW<<7, v&1) }
func (c *CPU) inc(v uint8) uint8 { return c.test(v + 1) }
func (c *CPU) dec(v uint8) uint8 { return c.test(v - 1) }
func (c *CPU) xcn(v uint8) uint8 { return c.test(v<<4 | v>>4) }

// testWord sets N and Z from 16 bits.
func (c *CPU) testWord(low, high uint8) {
	c.test(high)
	c.set(FlagZ, low|high == 0)
}

func (c *CPU) movw(low, high uint8) {
	c.A, c.Y = low, high
	c.testWord(low, high)
}

func (c *CPU) addw(low, high uint8) {
	c.PSW &^= FlagC
	c.movw(c.adc(c.A, low), c.adc(c.Y, high))
}

func (c *CPU) subw(low, high uint8) {
	c.PSW |= FlagC
	c.movw(c.sbc(c.A, low), c.sbc(c.Y, high))
}

func (c *CPU) cmpw(low, high uint8) {
	left, right := word(c.A, c.Y), word(low, high)
	c.testWord(uint8(left-right), uint8((left-right)>>8))
	c.set(FlagC, left >= right)
}

func (c *CPU) mul() {
	product := uint16(c.A) * uint16(c.Y)
	c.A, c.Y = uint8(product), c.test(uint8(product>>8))
}

// div has a 9-bit quotient, in V and A. Past that, the shift-and-subtract
// circuit gives the garbage of the second branch.
func (c *CPU) div() {
	dividend, divisor := int(word(c.A, c.Y)), int(c.X)
	c.set(FlagV, c.Y >= c.X)
	c.set(FlagH, c.Y&lowNibble >= c.X&lowNibble)
	if excess := dividend - divisor<<9; excess < 0 {
		c.A, c.Y = uint8(dividend/divisor), uint8(dividend%divisor)
	} else {
		c.A, c.Y = uint8(255-excess/(256-divisor)), uint8(divisor+excess%(256-divisor))
	}
	c.test(c.A)
}

// The constants of decimal adjustment.
const (
	lowNibble  = 0x0F
	maxDigit   = 9
	maxDecimal = 0x99
	decimalGap = 6 // from ten to the next nibble
)

func (c *CPU) daa() {
	if c.PSW&FlagC != 0 || c.A > maxDecimal {
		c.A += decimalGap << 4
		c.PSW |= FlagC
	}
	if c.PSW&FlagH != 0 || c.A&lowNibble > maxDigit {
		c.A += decimalGap
	}
	c.test(c.A)
}

func (c *CPU) das() {
	if c.PSW&FlagC == 0 || c.A > maxDecimal {
		c.A -= decimalGap << 4
		c.PSW &^= FlagC
	}
	if c.PSW&FlagH == 0 || c.A&lowNibble > maxDigit {
		c.A -= decimalGap
	}
	c.test(c.A)
}
