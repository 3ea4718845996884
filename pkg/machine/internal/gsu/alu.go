package gsu

func bit(set bool) uint16 {
	if set {
		return 1
	}
	return 0
}

func (g *GSU) carryBit() uint16 { return bit(g.carry) }

func (g *GSU) negative() bool { return int16(g.signed) < 0 }

// flag sets S and Z from result.
func (g *GSU) flag(result uint16) uint16 {
	g.nonzero, g.signed = result, result
	return result
}

// add also subtracts, given the complement of b and a carry for no borrow.
func (g *GSU) add(a, b, carry uint16) uint16 {
	sum := uint32(a) + uint32(b) + uint32(carry)
	result := uint16(sum)
	g.carry, g.overflow = sum > 0xFFFF, int16((a^result)&(b^result)) < 0
	g.nonzero, g.signed = result, result
	return result
}

// merge packs two texture coordinates. Its flags test their top bits, and Z is inverted.
func (g *GSU) merge() uint16 {
	result := g.r[regMergeHigh]&0xFF00 | g.r[regMergeLow]>>8
	g.signed, g.nonzero = result|result<<8, bit(result&0xF0F0 == 0)
	g.overflow, g.carry = result&0xC0C0 != 0, result&0xE0E0 != 0
	return result
}

func (g *GSU) productClocks() int32 {
	if g.cfgr&cfgrFastMultiply != 0 {
		return 0
	}
	return g.cycle
}

func (g *GSU) product(result uint16) uint16 {
	g.now += g.productClocks()
	return g.flag(result)
}

func (g *GSU) longProductClocks() int32 {
	const fastCycles, slowCycles = 3, 7
	if g.cfgr&cfgrFastMultiply != 0 {
		return fastCycles * g.cycle
	}
	return slowCycles * g.cycle
}

func (g *GSU) longProduct(source uint16) (high, low uint16) {
	g.now += g.longProductClocks()
	return g.multiplyWords(source)
}

func (g *GSU) multiplyWords(source uint16) (high, low uint16) {
	product := int32(int16(source)) * int32(int16(g.r[regMultiplier]))
	g.carry = int16(product) < 0
	return g.flag(uint16(product >> 16)), uint16(product)
}

// holds tests the condition of branch opcode $05-$0F. They come in pairs: clear, then set.
func (g *GSU) holds(opcode uint8) bool {
	const bge, bne, bpl, bcc, bvc = 0x06, 0x08, 0x0A, 0x0C, 0x0E
	set := true // BRA
	switch opcode &^ 1 {
	case bge:
		set = g.negative() != g.overflow
	case bne:
		set = g.nonzero == 0
	case bpl:
		set = g.negative()
	case bcc:
		set = g.carry
	case bvc:
		set = g.overflow
	}
	return set == (opcode&1 != 0)
}
