package cx4

// The numbers of the registers. Any other reads as 0.
const (
	regA       = 0x00
	regMH      = 0x01
	regML      = 0x02
	regExtData = 0x03
	regROMData = 0x08
	regRAMData = 0x0C
	regExtPtr  = 0x13
	regRAMPtr  = 0x1C
	regPC      = 0x20
	regFarPage = 0x28
	// Naming one of these two begins an access to the cartridge.
	regCartROM   = 0x2E
	regCartRAM   = 0x2F
	regConstants = 0x50
	regR0        = 0x60 // R0 to R15, and again from $70

	regMask = 0x7F
)

var constants = [16]uint32{
	0x000000, 0xFFFFFF, 0x00FF00, 0xFF0000, 0x00FFFF, 0xFFFF00, 0x800000, 0x7FFFFF,
	0x008000, 0x007FFF, 0xFF7FFF, 0xFFFF7F, 0x010000, 0xFEFFFF, 0x000100, 0x00FEFF,
}

func (c *Cx4) operand(op instruction) uint32 {
	if op.code()&immediate != 0 {
		return uint32(uint8(op))
	}
	return c.register(uint8(op) & regMask)
}

func (c *Cx4) register(number uint8) uint32 {
	if number >= regR0 {
		return c.r[number&15]
	}
	if number >= regConstants {
		return constants[number&15]
	}
	switch number {
	case regA:
		return c.a
	case regMH:
		return c.mh
	case regML:
		return c.ml
	case regExtData:
		return c.extData
	case regROMData:
		return c.romData
	case regRAMData:
		return c.ramData
	case regExtPtr:
		return c.extPtr
	case regRAMPtr:
		return c.ramPtr
	case regPC:
		return uint32(c.pc)
	case regFarPage:
		return uint32(c.farPage)
	case regCartROM:
		c.beginAccess(inROM, false)
	case regCartRAM:
		c.beginAccess(inCartRAM, false)
	}
	return 0
}

// The middle bits of a load or a store: the register on its other side.
const (
	sideA = iota
	sideExtData
	sideExtPtr
	sideFarPage
)

func (c *Cx4) loadRegister(op instruction) {
	switch value := c.operand(op); op.middle() {
	case sideA:
		c.a = value
	case sideExtData:
		c.extData = value
	case sideExtPtr:
		c.extPtr = value
	case sideFarPage:
		c.farPage = uint16(value) & pageMask
	}
}

func (c *Cx4) storeRegister(op instruction) {
	switch op.middle() {
	case sideA:
		c.setRegister(uint8(op)&regMask, c.a)
	case sideExtData:
		c.setRegister(uint8(op)&regMask, c.extData)
	}
}

func (c *Cx4) setRegister(number uint8, value uint32) {
	if number >= regR0 {
		c.r[number&15] = value
		return
	}
	switch number {
	case regMH:
		c.mh = value
	case regML:
		c.ml = value
	case regExtData:
		c.extData = value
	case regROMData:
		c.romData = value
	case regRAMData:
		c.ramData = value
	case regExtPtr:
		c.extPtr = value
	case regRAMPtr:
		c.ramPtr = value
	case regPC:
		c.pc = uint8(value)
	case regFarPage:
		c.farPage = uint16(value) & pageMask
	case regCartROM:
		c.beginAccess(inROM, true)
	case regCartRAM:
		c.beginAccess(inCartRAM, true)
	}
}
