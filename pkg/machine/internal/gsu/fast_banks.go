package gsu

// banks is the memory that ROMBR and RAMBR select. It is exact because updateBanks follows every change of either.
type banks struct {
	rom, ram     []byte
	rombr, rambr uint8
}

func (g *GSU) updateBanks() {
	if b := &g.fast.banks; b.rom == nil || b.rombr != g.rombr || b.rambr != g.rambr {
		g.findBanks()
	}
}

func (g *GSU) findBanks() {
	g.fast.banks = banks{g.bank(g.rombr), bankOf(g.ram, int(g.rambr), bankSize), g.rombr, g.rambr}
}
