package cx4

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// The console's ports. Those of several bytes are little-endian.
const (
	portDMASource  = 0x7F40
	portDMALength  = 0x7F43
	portDMATarget  = 0x7F45
	portDMAStart   = 0x7F47 // also the target's bank
	portPreload    = 0x7F48
	portBase       = 0x7F49
	portLocks      = 0x7F4C
	portPage       = 0x7F4D
	portStart      = 0x7F4F // also the PC
	portWaitStates = 0x7F50
	portIRQDisable = 0x7F51
	portROMConfig  = 0x7F52
	portStop       = 0x7F53
	portSuspend    = 0x7F55 // until portResume; the next seven are for 32 to 224 cycles
	portResume     = 0x7F5D
	portClearIRQ   = 0x7F5E
	portVectors    = 0x7F60
	portRegisters  = 0x7F80 // R0 to R15, and again from $7FC0

	registersSpan = 0x40
	suspendStep   = 32
)

// The bits of the status, which most ports from portStop to the vectors read as.
const (
	statusSuspended = 0x01
	statusIRQ       = 0x02
	statusBusy      = 0x40
	statusHasBus    = 0x80
)

func flag(set bool, bit uint8) uint8 {
	if set {
		return bit
	}
	return 0
}

func (c *Cx4) status() uint8 {
	return flag(c.suspended, statusSuspended) | flag(c.irqFlag, statusIRQ) | flag(c.busy(), statusBusy) | flag(c.hasBus(), statusHasBus)
}

func (c *Cx4) readPort(port int) uint8 {
	switch {
	case port >= portRegisters:
		if at := port % registersSpan; at < 3*len(c.r) {
			return cart.ByteOf(c.r[at/3], at%3)
		}
		return 0
	case port >= portVectors:
		return c.vectors[port-portVectors]
	case port == portSuspend+3, port == portSuspend+5, port < portDMASource:
		return 0
	case port >= portStop:
		return c.status()
	case port < portDMALength:
		return cart.ByteOf(c.dma.source, port-portDMASource)
	case port < portDMATarget:
		return cart.ByteOf(uint32(c.dma.length), port-portDMALength)
	case port <= portDMAStart:
		return cart.ByteOf(c.dma.target, port-portDMATarget)
	case port == portPreload:
		return c.cache.current
	case port < portLocks:
		return cart.ByteOf(c.cache.base, port-portBase)
	case port == portLocks:
		return flag(c.cache.pages[0].locked, 1) | flag(c.cache.pages[1].locked, 2)
	case port < portStart:
		return cart.ByteOf(uint32(c.startPage), port-portPage)
	case port == portStart:
		return c.startPC
	case port == portWaitStates:
		return c.waitStates
	case port == portIRQDisable:
		return flag(c.irqDisabled, 1)
	}
	return c.romConfig
}

func (c *Cx4) writePort(port int, value uint8) {
	switch {
	case port >= portRegisters:
		if at := port % registersSpan; at < 3*len(c.r) {
			c.r[at/3] = cart.WithByte(c.r[at/3], uint(at%3), value)
		}
	case port >= portVectors:
		c.vectors[port-portVectors] = value
	case port >= portWaitStates:
		c.writeControl(port, value)
	case port >= portPreload:
		c.writeProgramPort(port, value)
	case port >= portDMASource:
		c.writeDMAPort(port, value)
	}
}

func (c *Cx4) writeDMAPort(port int, value uint8) {
	switch d := &c.dma; {
	case port < portDMALength:
		d.source = cart.WithByte(d.source, uint(port-portDMASource), value)
	case port < portDMATarget:
		d.length = uint16(cart.WithByte(uint32(d.length), uint(port-portDMALength), value))
	default:
		d.target = cart.WithByte(d.target, uint(port-portDMATarget), value)
		if port == portDMAStart && !c.running && !d.active {
			d.active, d.moved = true, 0
		}
	}
}

func (c *Cx4) writeProgramPort(port int, value uint8) {
	switch {
	case port == portPreload:
		c.cache.current, c.cache.preload = value&1, !c.running
	case port < portLocks:
		c.cache.base = cart.WithByte(c.cache.base, uint(port-portBase), value)
	case port == portLocks:
		c.cache.pages[0].locked, c.cache.pages[1].locked = value&1 != 0, value&2 != 0
	case port < portStart:
		c.startPage = uint16(cart.WithByte(uint32(c.startPage), uint(port-portPage), value)) & pageMask
	default:
		if c.startPC = value; !c.running {
			c.running, c.page, c.pc = true, c.startPage, value
		}
	}
}

func (c *Cx4) writeControl(port int, value uint8) {
	switch {
	case port == portWaitStates:
		c.waitStates = value & 0x77
	case port == portIRQDisable:
		if c.irqDisabled = value&1 != 0; c.irqDisabled {
			c.irqFlag, c.irqLine = false, false
		}
	case port == portROMConfig:
		c.romConfig = value & 1
	case port == portStop:
		c.dma.active = c.dma.active && !c.hung
		c.running, c.hung = false, false
	case port >= portSuspend && port < portResume:
		c.suspended, c.suspendLeft = true, uint8(port-portSuspend)*suspendStep
	case port == portResume:
		c.suspended = false
	case port == portClearIRQ:
		c.irqFlag = false
	}
}
