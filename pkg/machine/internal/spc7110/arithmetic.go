package spc7110

import "encoding/binary"

// The ports of the multiplier and divider, from $4820. Numbers are little-endian.
const (
	portOperand    = 0x0 // a dividend of 32 bits, or a multiplicand of 16
	portMultiplier = 0x4
	portDivisor    = 0x6
	portResult     = 0x8
	portRemainder  = 0xC
	portSigned     = 0xE
	portBusy       = 0xF

	arithmeticBusy = 0x80
	multiplying    = 0x01 // stays set after a multiplication

	multiplyClocks, divideClocks = 30, 40
)

type arithmetic struct {
	ports   [16]uint8 `state:"port"`
	busyFor int32     `state:"busy_for,max=40"`
}

func (a *arithmetic) read(port int) uint8 {
	if port == portBusy && a.busyFor > 0 {
		return a.ports[port] | arithmeticBusy
	}
	return a.ports[port]
}

// write starts an operation at the high byte of its second operand.
func (a *arithmetic) write(port int, value uint8) {
	switch {
	case port < portResult:
		a.ports[port] = value
	case port == portSigned:
		a.ports[port] = value & 1
	}
	switch port {
	case portMultiplier + 1:
		a.ports[portBusy] |= multiplying
		a.busyFor = multiplyClocks
		binary.LittleEndian.PutUint32(a.ports[portResult:], uint32(a.word(portOperand)*a.word(portMultiplier)))
	case portDivisor + 1:
		a.busyFor = divideClocks
		a.divide()
	}
}

func (a *arithmetic) word(port int) int64 {
	word := binary.LittleEndian.Uint16(a.ports[port:])
	if a.ports[portSigned] != 0 {
		return int64(int16(word))
	}
	return int64(word)
}

// divide leaves the dividend as the remainder of a division by zero.
func (a *arithmetic) divide() {
	dividend := int64(binary.LittleEndian.Uint32(a.ports[portOperand:]))
	if a.ports[portSigned] != 0 {
		dividend = int64(int32(dividend))
	}
	quotient, remainder := int64(0), dividend
	if divisor := a.word(portDivisor); divisor != 0 {
		quotient, remainder = dividend/divisor, dividend%divisor
	}
	binary.LittleEndian.PutUint32(a.ports[portResult:], uint32(quotient))
	binary.LittleEndian.PutUint16(a.ports[portRemainder:], uint16(remainder))
}
