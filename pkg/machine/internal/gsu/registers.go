package gsu

// The console's addresses of the chip.
const (
	// firstPort and lastPort bound its registers, their mirrors and the cache.
	firstPort = 0x3000
	lastPort  = 0x34FF

	portCache = 0x3100
)

// The registers, which repeat every 64 bytes.
const (
	portMask = 0x3F

	portPCHigh  = 0x1F
	portSFR     = 0x30
	portSFRHigh = 0x31
	portPBR     = 0x34
	portROMBR   = 0x36
	portCFGR    = 0x37
	portSCBR    = 0x38
	portCLSR    = 0x39
	portSCMR    = 0x3A
	portVCR     = 0x3B
	portRAMBR   = 0x3C
	portCBR     = 0x3E
	portCBRHigh = 0x3F

	controlMirror = 0x10 // $3020-$302F read as $3030-$303F
	versionGSU2   = 4
)

// The bits of SFR.
const (
	sfrZero     = 1 << 1
	sfrCarry    = 1 << 2
	sfrSign     = 1 << 3
	sfrOverflow = 1 << 4
	sfrGo       = 1 << 5
	sfrReading  = 1 << 6

	sfrHighWith = 1 << 4
	sfrHighIRQ  = 1 << 7
)

// readPort is the console's read of a port.
func (g *GSU) readPort(address uint16) uint8 {
	if address-portCache < cacheSize {
		return g.cache[address-portCache]
	}
	port := address & portMask
	if port <= portPCHigh {
		return uint8(g.r[port/2] >> (port % 2 * 8))
	}
	switch port | controlMirror {
	case portSFR:
		return g.sfrLow(0)
	case portSFRHigh:
		value := g.sfrHigh()
		g.irq = false
		return value
	case portPBR:
		return g.pbr
	case portROMBR:
		return g.rombr
	case portVCR:
		return versionGSU2
	case portRAMBR:
		return g.rambr
	case portCBR:
		return uint8(g.cbr)
	case portCBRHigh:
		return uint8(g.cbr >> 8)
	}
	return 0
}

func (g *GSU) sfrLow(at int32) uint8 {
	return uint8(bit(g.nonzero == 0)*sfrZero | bit(g.carry)*sfrCarry | bit(g.negative())*sfrSign |
		bit(g.overflow)*sfrOverflow | bit(g.running)*sfrGo | bit(g.running && g.romReady > at)*sfrReading)
}

func (g *GSU) sfrHigh() uint8 {
	return g.prefix.alt&(alt1|alt2) | uint8(bit(g.prefix.with)*sfrHighWith|bit(g.irq)*sfrHighIRQ)
}

// writePort is the console's write to a port.
func (g *GSU) writePort(address uint16, value uint8) {
	if index := address - portCache; index < cacheSize {
		g.cache[index] = value
		g.comparedLines &^= lineBit(index)
		if index%lineSize == lineSize-1 {
			g.validLines |= lineBit(index)
		}
		return
	}
	switch port := address & portMask; port {
	case portSFR:
		g.nonzero, g.signed = bit(value&sfrZero == 0), bit(value&sfrSign != 0)<<15
		g.carry, g.overflow, g.running = value&sfrCarry != 0, value&sfrOverflow != 0, value&sfrGo != 0
		if !g.running {
			g.moveCache(0)
		}
	case portPBR:
		g.pbr = value & bankMask
		g.moveCache(g.cbr)
	case portCFGR:
		g.cfgr = value & (cfgrFastMultiply | cfgrMaskIRQ)
	case portSCBR:
		g.scbr = value
	case portCLSR:
		g.fastClock = value&1 != 0
		g.setSpeed()
	case portSCMR:
		g.scmr = value
	default:
		if port <= portPCHigh {
			g.writeRegister(port, value)
		}
	}
}

// writeRegister holds a low byte until its high byte comes. R15's starts the chip.
func (g *GSU) writeRegister(port uint16, value uint8) {
	if port%2 == 0 {
		g.latch = value
		return
	}
	g.r[port/2] = uint16(value)<<8 | uint16(g.latch)
	switch port / 2 {
	case regROMAddress:
		g.prefetch()
	case regPC:
		g.running = true
	}
}
