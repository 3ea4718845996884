package sa1

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// The registers. One of several bytes is named by its first.
const (
	portCCNT  = 0x2200
	portSIE   = 0x2201
	portSIC   = 0x2202
	portCRV   = 0x2203
	portCNV   = 0x2205
	portCIV   = 0x2207
	portSCNT  = 0x2209
	portCIE   = 0x220A
	portCIC   = 0x220B
	portSNV   = 0x220C
	portSIV   = 0x220E
	portTMC   = 0x2210
	portCTR   = 0x2211
	portHCNT  = 0x2212
	portVCNT  = 0x2214
	portCXB   = 0x2220
	portBMAPS = 0x2224
	portBMAP  = 0x2225
	portSBWE  = 0x2226
	portCBWE  = 0x2227
	portBWPA  = 0x2228
	portSIWP  = 0x2229
	portCIWP  = 0x222A
	portDCNT  = 0x2230
	portCDMA  = 0x2231
	portSDA   = 0x2232
	portDDA   = 0x2235
	portDTC   = 0x2238
	portBBF   = 0x223F
	portBRF   = 0x2240
	portMCNT  = 0x2250
	portMA    = 0x2251
	portMB    = 0x2253
	portVBD   = 0x2258
	portVDA   = 0x2259

	portSFR = 0x2300
	portCFR = 0x2301
	portHCR = 0x2302
	portVCR = 0x2304
	portMR  = 0x2306
	portOF  = 0x230B
	portVDP = 0x230C

	topBit = 0x80
)

// remap sets a register on which the processor's page tables depend.
func remap[R uint8 | bool](s *SA1, register *R, value R) {
	if *register != value {
		*register = value
		s.ownPages.Recall(&s.CPU)
	}
}

// writeConsolePort ignores the registers that belong to the chip's own processor.
func (s *SA1) writeConsolePort(port uint16, value uint8) {
	if s.invalidateIdle(); port >= portCRV && port <= portCIV+1 {
		s.ownPages.Recall(&s.CPU)
	}
	switch c := &s.control; port {
	case portCCNT:
		s.writeCCNT(value)
	case portSIE:
		c.sie = value & (flagIRQ | flagDMA)
	case portSIC:
		c.consoleFlags &^= value
	case portCRV, portCRV + 1:
		c.crv = cart.WithByte(c.crv, port-portCRV, value)
	case portCNV, portCNV + 1:
		c.cnv = cart.WithByte(c.cnv, port-portCNV, value)
	case portCIV, portCIV + 1:
		c.civ = cart.WithByte(c.civ, port-portCIV, value)
	case portCXB, portCXB + 1, portCXB + 2, portCXB + 3:
		if bank := &s.mapper.romBanks[port-portCXB]; *bank != value {
			remap(s, bank, value)
			s.romPages.Recall()
		}
	case portSBWE:
		remap(s, &s.mapper.sbwe, value&topBit != 0)
	case portBWPA:
		remap(s, &s.mapper.bwpa, value&bwpaBits)
	case portBMAPS:
		s.mapper.bmaps = value
	case portSIWP:
		s.mapper.siwp = value
	default:
		s.writeSharedPort(port, value)
	}
}

// writePort is a write by the chip's own processor. It ignores the console's registers.
func (s *SA1) writePort(port uint16, value uint8) {
	c := &s.control
	if port == portSCNT && value == c.scnt && value&^c.consoleFlags&flagIRQ == 0 {
		return // a loop that keeps repeating its message is idle
	}
	s.CPU.InvalidateIdleLoop()
	switch port {
	case portSCNT:
		c.scnt = value
		s.request(value & flagIRQ)
	case portCIE:
		s.writeCIE(value)
	case portCIC:
		c.ownFlags &^= value
		s.raise(0)
	case portSNV, portSNV + 1:
		c.snv = cart.WithByte(c.snv, port-portSNV, value)
	case portSIV, portSIV + 1:
		c.siv = cart.WithByte(c.siv, port-portSIV, value)
	case portTMC, portCTR, portHCNT, portHCNT + 1, portVCNT, portVCNT + 1:
		s.writeTimer(port, value)
	case portBMAP:
		remap(s, &s.mapper.bmap, value)
	case portCBWE:
		remap(s, &s.mapper.cbwe, value&topBit != 0)
	case portCIWP:
		remap(s, &s.mapper.ciwp, value)
	case portBBF:
		s.mapper.twoBitPixels = value&topBit != 0
	case portDCNT:
		s.dma.writeDCNT(value)
	case portDTC, portDTC + 1:
		s.dma.count = cart.WithByte(s.dma.count, port-portDTC, value)
	case portVBD, portVDA, portVDA + 1, portVDA + 2:
		s.bitStream.write(port, value)
	default:
		s.writeSharedPort(port, value)
		if index := port - portBRF; int(index) < len(s.dma.pixels) {
			s.writeBRF(index, value)
		}
	}
}

func (s *SA1) writeSharedPort(port uint16, value uint8) {
	switch port {
	case portCDMA:
		s.dma.writeCDMA(value)
	case portSDA, portSDA + 1, portSDA + 2:
		s.dma.source = cart.WithByte(s.dma.source, port-portSDA, value)
	case portDDA, portDDA + 1, portDDA + 2:
		s.writeDDA(port-portDDA, value)
	}
}

// readPort is a read by the chip's own processor.
func (s *SA1) readPort(port uint16) uint8 {
	switch port {
	case portCFR:
		return s.control.cfr()
	case portHCR:
		s.latchTimer()
		return uint8(s.timer.hcr)
	case portHCR + 1:
		return cart.ByteOf(s.timer.hcr, port-portHCR)
	case portVCR, portVCR + 1:
		return cart.ByteOf(s.timer.vcr, port-portVCR)
	case portMR, portMR + 1, portMR + 2, portMR + 3, portMR + 4:
		return cart.ByteOf(s.arithmetic.result, port-portMR)
	case portOF:
		return s.arithmetic.overflow
	case portVDP, portVDP + 1:
		return s.readBitStream(port - portVDP)
	}
	return s.CPU.MDR
}
