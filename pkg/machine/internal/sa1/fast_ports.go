package sa1

import "github.com/snesbench/snesbench/pkg/machine/internal/w65816"

// The arithmetic's ports are by far the busiest, and take a whole operand at once.
// That is exact short of the timer's next match, as they touch nothing else and keep no time.

var _ w65816.OperandBus = (*cpuBus)(nil)

// inPortRun reports whether the operand at address lies among the ports from first to last.
func inPortRun(address, first, last uint32, wide bool) bool {
	if wide {
		last--
	}
	const mirrors = 0xBF0000
	return address&^mirrors-first <= last-first
}

func (b *cpuBus) passOperand(wide bool) bool {
	end := b.CPU.Now + cycle
	if wide {
		end += cycle
	}
	if end >= b.timerAt {
		return false
	}
	b.CPU.Now = end
	return true
}

func (b *cpuBus) ReadOperand(address uint32, wide bool) (uint16, bool) {
	if !inPortRun(address, portMR, portOF-1, wide) || !b.passOperand(wide) {
		return 0, false
	}
	value := uint16(b.arithmetic.result >> (8 * ((address - portMR) % 8)))
	if b.CPU.MDR = uint8(value >> 8); !wide {
		b.CPU.MDR, value = uint8(value), value&0xFF
	}
	return value, true
}

func (b *cpuBus) WriteOperand(address uint32, value uint16, wide bool) bool {
	if !inPortRun(address, portMCNT, portMB+1, wide) || !b.passOperand(wide) {
		return false
	}
	switch m, port := &b.arithmetic, uint16(address); {
	case wide && port == portMA:
		m.a = value
	case wide && port == portMB:
		m.b = value
		m.calculate()
	default:
		if m.write(port, uint8(value)); wide {
			m.write(port+1, uint8(value>>8))
		}
	}
	return true
}
