package sa1

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// The bits of MCNT.
const (
	mcntDivide = 0x01
	mcntSum    = 0x02
)

const sumBits = 40

type arithmetic struct {
	result   uint64 `state:"mr"`
	a        uint16 `state:"ma"`
	b        uint16 `state:"mb"`
	mcnt     uint8  `state:"mcnt"`
	overflow uint8  `state:"of"`
}

func (m *arithmetic) write(port uint16, value uint8) {
	switch port {
	case portMCNT:
		if m.mcnt = value; value&mcntSum != 0 {
			m.result = 0
		}
	case portMA, portMA + 1:
		m.a = cart.WithByte(m.a, port-portMA, value)
	case portMB:
		m.b = cart.WithByte(m.b, 0, value)
	default:
		m.b = cart.WithByte(m.b, 1, value)
		m.calculate()
	}
}

// calculate uses up MB, and a division MA too.
func (m *arithmetic) calculate() {
	a := int32(int16(m.a))
	switch product := a * int32(int16(m.b)); {
	case m.mcnt&mcntSum != 0:
		sum := m.result + uint64(product)
		m.result, m.overflow = sum%(1<<sumBits), uint8(sum>>sumBits&1)*topBit
	case m.mcnt&mcntDivide == 0:
		m.result = uint64(uint32(product))
	case m.b == 0:
		m.result, m.a = 0, 0
	default: // the divisor and the remainder have no sign, so the quotient rounds down
		quotient, remainder := a/int32(m.b), a%int32(m.b)
		if remainder < 0 {
			quotient, remainder = quotient-1, remainder+int32(m.b)
		}
		m.result, m.a = uint64(remainder)<<16|uint64(uint16(quotient)), 0
	}
	m.b = 0
}
