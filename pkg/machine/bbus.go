package machine

// bBus is where the processor sees the B bus.
const bBus = 0x2100

// Addresses on the B bus.
const (
	portOAMDATA = 0x04
	portVMDATAL = 0x18
	portVMDATAH = 0x19
	portCGDATA  = 0x22
	portSETINI  = 0x33
	portSLHV    = 0x37
	portAPUIO   = 0x40 // four ports, repeated up to WMDATA
	portWMDATA  = 0x80
	portWMADDL  = 0x81
	portWMADDH  = 0x83

	soundPorts = 4
)

func (b *bus) loadB(port uint8) uint8 {
	b.cpu.InvalidateIdleLoop()
	switch {
	case port < portAPUIO:
		if port == portSLHV && b.io.joypad.latchPin() {
			b.ppu.Latch(int(b.cpu.Now))
		}
		return b.ppu.Read(port, int(b.cpu.Now), b.cpu.MDR)
	case port < portWMDATA:
		b.catchUpSound()
		return b.apu.ReadPort(int(port % soundPorts))
	case port == portWMDATA:
		return *b.wram.next()
	}
	return b.cpu.MDR
}

func (b *bus) storeB(port, value uint8) {
	switch {
	case port < portAPUIO:
		b.ppu.Write(port, value, int(b.cpu.Now))
		if port == portSETINI {
			b.planComparison() // overscan moves the start of vertical blank
		}
	case port < portWMDATA:
		b.catchUpSound()
		b.apu.WritePort(int(port%soundPorts), value)
	case port == portWMDATA:
		b.cpu.InvalidateIdleLoop()
		*b.wram.next() = value
	case port <= portWMADDH:
		shift := 8 * (port - portWMADDL)
		b.wram.port = (b.wram.port&^(0xff<<shift) | uint32(value)<<shift) % wramSize
	}
}

// next is the byte at WMADD, which then moves on.
func (w *workRAM) next() *byte {
	cell := &w.data[w.port%wramSize]
	w.port = (w.port + 1) % wramSize
	return cell
}
