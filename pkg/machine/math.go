package machine

// mathState is the multiplier and divider. They take one step a CPU cycle, and
// a program can read the registers half-way (mul_behavior, div_behavior).
type mathState struct {
	shifter       uint32 `state:"shifter"`
	wrdiv         uint16 `state:"wrdiv"`
	rddiv         uint16 `state:"rddiv"`
	rdmpy         uint16 `state:"rdmpy"`
	wrmpya        uint8  `state:"wrmpya"`
	stepsLeft     uint8  `state:"steps_left"`
	isMultiplying bool   `state:"multiplying"`
}

const multiplySteps, divideSteps = 8, 16

func (m *mathState) busy() bool { return m.stepsLeft != 0 }

func (m *mathState) startMultiply(factor uint8) {
	m.rdmpy = 0
	if !m.busy() {
		m.rddiv = uint16(factor)<<8 | uint16(m.wrmpya)
		m.shifter, m.stepsLeft, m.isMultiplying = uint32(factor), multiplySteps, true
	}
}

func (m *mathState) startDivide(divisor uint8) {
	m.rdmpy = m.wrdiv
	if !m.busy() {
		m.shifter, m.stepsLeft, m.isMultiplying = uint32(divisor)<<divideSteps, divideSteps, false
	}
}

func (m *mathState) step() {
	m.stepsLeft--
	if m.isMultiplying {
		m.rdmpy += uint16(m.shifter) * (m.rddiv & 1)
		m.rddiv >>= 1
		m.shifter <<= 1
		return
	}
	m.rddiv <<= 1
	if m.shifter >>= 1; uint32(m.rdmpy) >= m.shifter {
		m.rdmpy -= uint16(m.shifter)
		m.rddiv |= 1
	}
}
