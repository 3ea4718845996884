package gsu

// banks is the memory that ROMBR and RAMBR select. Each is a power of two long, and repeats.
type banks struct {
	rom, ram     []byte
	rombr, rambr uint8
}

const (
	bankSize     = 1 << 16
	halfBankSize = bankSize / 2
)

func (g *GSU) updateBanks() {
	if b := &g.fast.banks; b.rom == nil || b.rombr != g.rombr || b.rambr != g.rambr {
		g.findBanks()
	}
}

func (g *GSU) findBanks() {
	g.fast.banks = banks{g.bank(g.rombr), bankOf(g.ram, int(g.rambr), bankSize), g.rombr, g.rambr}
}

// bank is what peek reads.
func (g *GSU) bank(number uint8) []byte {
	switch number &= bankMask; {
	case number < firstLinearBank:
		return bankOf(g.rom, int(number), halfBankSize)
	case number < firstRAMBank:
		return bankOf(g.rom, int(number-firstLinearBank), bankSize)
	}
	return bankOf(g.ram, int(number&1), bankSize)
}

func bankOf(memory []byte, number, size int) []byte {
	return memory[number*size&(len(memory)-1):][:min(size, len(memory))]
}
