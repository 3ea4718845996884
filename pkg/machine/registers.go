package machine

// The 5A22's registers.
const (
	regJOYSER0  = 0x4016
	regJOYSER1  = 0x4017
	regNMITIMEN = 0x4200
	regWRIO     = 0x4201
	regWRMPYA   = 0x4202
	regWRMPYB   = 0x4203
	regWRDIVL   = 0x4204
	regWRDIVH   = 0x4205
	regWRDIVB   = 0x4206
	regHTIMEL   = 0x4207
	regHTIMEH   = 0x4208
	regVTIMEL   = 0x4209
	regVTIMEH   = 0x420a
	regMDMAEN   = 0x420b
	regHDMAEN   = 0x420c
	regMEMSEL   = 0x420d
	regRDNMI    = 0x4210
	regTIMEUP   = 0x4211
	regHVBJOY   = 0x4212
	regRDIO     = 0x4213
	regRDDIVL   = 0x4214
	regRDDIVH   = 0x4215
	regRDMPYL   = 0x4216
	regRDMPYH   = 0x4217
	regJOY1L    = 0x4218
	regJOY4H    = 0x421f
	regDMAFirst = 0x4300
	regDMALast  = 0x437f

	cpuVersion = 2
)

// readRegister lets an idle loop poll the first few registers: the events that
// change them call InvalidateIdleLoop, or come at a known time.
func (b *bus) readRegister(address uint16) uint8 {
	open := b.cpu.MDR
	switch {
	case address == regRDNMI:
		s := &b.io.interrupts
		return b.takeFlag(&s.nmiFlag, s.nmiHold) | open&0x70 | cpuVersion
	case address == regTIMEUP:
		return b.readTIMEUP() | open&0x7f
	case address == regHVBJOY:
		return b.readHVBJOY(open)
	case address >= regJOY1L && address <= regJOY4H:
		if step := b.io.joypad.stepAt; step != never {
			b.valueHoldsUntil(step)
		}
		return byteOf(b.io.joypad.results[(address-regJOY1L)/2], address&1 != 0)
	}
	b.cpu.InvalidateIdleLoop()
	switch address {
	case regJOYSER0:
		return b.clockPort(0) | open&0xfc
	case regJOYSER1:
		const groundedPins = 0x1c
		return b.clockPort(1) | groundedPins | open&0xe0
	case regRDIO:
		return b.io.joypad.wrio
	case regRDDIVL, regRDDIVH:
		b.catchUpMath()
		return byteOf(b.io.math.rddiv, address == regRDDIVH)
	case regRDMPYL, regRDMPYH:
		b.catchUpMath()
		return byteOf(b.io.math.rdmpy, address == regRDMPYH)
	}
	if address >= regDMAFirst && address <= regDMALast {
		return b.io.dma.channel(address).read(address, open)
	}
	return open
}

// The bits of HVBJOY.
const autoReading, inHBlank, inVBlank = 0x01, 0x40, 0x80

func (b *bus) readHVBJOY(open uint8) uint8 {
	flags, steady := open&^(autoReading|inHBlank|inVBlank), b.io.beam.lineClocks
	switch h := b.cpu.Now; {
	case h <= hblankEnd:
		flags, steady = flags|inHBlank, h
	case h >= hblankStart:
		flags |= inHBlank
	default:
		steady = hblankStart
	}
	if b.io.beam.line >= b.vblankLine() {
		flags |= inVBlank
	}
	if b.io.joypad.reading && b.autoReadEnabled() {
		flags |= autoReading
	}
	switch {
	case !b.waitIgnoresHBlank(flags):
		b.valueHoldsUntil(min(steady, b.io.joypad.readingChangesAt()))
	case b.io.joypad.stepAt != never:
		b.valueHoldsUntil(b.io.joypad.readingChangesAt())
	}
	return flags
}

// valueHoldsUntil promises an idle loop that what it has read stays so until then, or the end of the line.
func (b *bus) valueHoldsUntil(time int32) {
	b.cpu.ValueHoldsUntil(b.beforeRefresh(min(time, b.io.beam.lineClocks)))
}

func (b *bus) writeRegister(address uint16, value uint8) {
	switch address {
	case regJOYSER0:
		b.driveLatch(value&1 != 0, b.io.joypad.autoStrobe)
	case regNMITIMEN:
		b.writeNMITIMEN(value)
	case regWRIO:
		b.writeWRIO(value)
	case regWRMPYA:
		b.io.math.wrmpya = value
	case regWRMPYB:
		b.catchUpMath()
		b.io.math.startMultiply(value)
	case regWRDIVL, regWRDIVH:
		setByte(&b.io.math.wrdiv, address == regWRDIVH, value)
	case regWRDIVB:
		b.catchUpMath()
		b.io.math.startDivide(value)
	case regHTIMEL, regHTIMEH:
		b.writeTimer(&b.io.interrupts.htime, address == regHTIMEH, value)
	case regVTIMEL, regVTIMEH:
		b.writeTimer(&b.io.interrupts.vtime, address == regVTIMEH, value)
	case regMDMAEN:
		b.writeMDMAEN(value)
	case regHDMAEN:
		b.writeHDMAEN(value)
	case regMEMSEL:
		if b.io.fastROM = value&1 != 0; b.io.fastROM != b.mappedFast {
			b.mapMemory(upperBanks)
		}
	default:
		if address >= regDMAFirst && address <= regDMALast {
			b.io.dma.channel(address).write(address, value)
			if b.slot.dmaListener != nil {
				b.slot.dmaListener.HearDMAWrite(address, value)
			}
		}
	}
}

func byteOf(word uint16, high bool) uint8 {
	if high {
		return uint8(word >> 8)
	}
	return uint8(word)
}

func setByte(word *uint16, high bool, value uint8) {
	if high {
		*word = *word&0x00ff | uint16(value)<<8
	} else {
		*word = *word&0xff00 | uint16(value)
	}
}
