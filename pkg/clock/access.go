package clock

// The lengths of a CPU cycle in master clocks.
const (
	Fast      = 6 // internal cycles, most registers, and ROM with MEMSEL
	Slow      = 8 // work RAM and ROM
	ExtraSlow = 12
)

// Access is the length in master clocks of a CPU access to a 24-bit address.
// fastROM is bit 0 of MEMSEL ($420D).
func Access(address uint32, fastROM bool) int {
	const cartridgeArea, upperBanks = 0x408000, 0x800000
	switch offset := uint16(address); {
	case address&cartridgeArea != 0:
		if fastROM && address&upperBanks != 0 {
			return Fast
		}
		return Slow
	case offset < 0x2000 || offset >= 0x6000:
		return Slow
	case offset >= 0x4000 && offset < 0x4200:
		return ExtraSlow
	}
	return Fast
}
