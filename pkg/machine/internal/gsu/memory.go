package gsu

const (
	cacheSize = 512
	lineSize  = 16

	firstLinearBank = 0x40 // the ROM again, in banks of 64 KiB
	firstRAMBank    = 0x60
	bankMask        = 0x7F
	bankSize        = 1 << 16
	halfBankSize    = bankSize / 2
)

type line = [lineSize]byte

func inRAM(bank uint8) bool { return bank&bankMask >= firstRAMBank }

// bank is one bank of the chip's address space. It is a power of two long, and repeats.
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

// peek reads the chip's address space, taking no time.
func (g *GSU) peek(bank uint8, offset uint16) uint8 {
	memory := g.bank(bank)
	return memory[int(offset)&(len(memory)-1)]
}

func (g *GSU) ramCell(offset int) *uint8 { return &g.ram[offset&(len(g.ram)-1)] }

// lineBit is the bit of validLines for the line that would hold address.
func lineBit(address uint16) uint32 { return 1 << (address % cacheSize / lineSize) }

func (g *GSU) cached(address uint16) bool {
	return address-g.cbr < cacheSize && g.validLines&lineBit(address) != 0
}

// fetchFromCache refills the pipeline from a loaded line.
func (g *GSU) fetchFromCache(pc uint16) {
	g.pipeline = g.cache[pc%cacheSize]
	g.now += g.cycle
}

// fetchFromBus waits for the buffer that shares the code's bus, and loads a
// whole line if the address is in the cache's window.
func (g *GSU) fetchFromBus() {
	if inRAM(g.pbr) {
		g.awaitRAM()
	} else {
		g.awaitROM()
	}
	pc, code := g.r[regPC], g.bank(g.pbr)
	at := int(pc) & (len(code) - 1)
	g.pipeline = code[at]
	if pc-g.cbr >= cacheSize {
		g.now += g.access
		return
	}
	*(*line)(g.cache[pc%cacheSize&^(lineSize-1):]) = line(code[at&^(lineSize-1):])
	g.validLines |= lineBit(pc)
	g.now += lineSize * g.access
}

func (g *GSU) operand() uint8 {
	value := g.pipeline
	g.r[regPC]++
	g.fetch()
	return value
}

func (g *GSU) operandWord() uint16 {
	low := g.operand()
	return uint16(g.operand())<<8 | uint16(low)
}

// moveCache empties the cache and puts its window at the line of address.
func (g *GSU) moveCache(address uint16) {
	g.cbr, g.validLines, g.cachedSize, g.comparedLines = address&^(lineSize-1), 0, 0, 0
}

func (g *GSU) awaitROM() { g.now = max(g.now, g.romReady) }

func (g *GSU) awaitRAM() { g.now = max(g.now, g.ramReady) }

// prefetch starts the read that follows every change of R14. It goes on beside the next instructions.
func (g *GSU) prefetch() {
	g.romBuffer, g.romReady = g.peek(g.rombr, g.r[regROMAddress]), g.now+g.access
}

func (g *GSU) bufferedROM() uint8 {
	g.awaitROM()
	return g.romBuffer
}

func (g *GSU) dataCell(address uint16) *uint8 { return g.ramCell(int(g.rambr)<<16 | int(address)) }

func (g *GSU) loadByte(address uint16) uint16 {
	g.ramAddress, g.now = address, max(g.now, g.ramReady)+g.access
	return uint16(*g.dataCell(address))
}

// loadWord finds the high byte in the same aligned word, so an odd address swaps the two.
func (g *GSU) loadWord(address uint16) uint16 {
	g.ramAddress, g.now = address, max(g.now, g.ramReady)+2*g.access
	return uint16(*g.dataCell(address ^ 1))<<8 | uint16(*g.dataCell(address))
}

// storeByte waits only for the store before it: the write buffer does the rest.
func (g *GSU) storeByte(address, value uint16) {
	g.awaitRAM()
	g.ramAddress, g.ramReady = address, g.now+g.access
	*g.dataCell(address) = uint8(value)
}

func (g *GSU) storeWord(address, value uint16) {
	g.awaitRAM()
	g.ramAddress, g.ramReady = address, g.now+2*g.access
	*g.dataCell(address), *g.dataCell(address ^ 1) = uint8(value), uint8(value>>8)
}

// blocked reports whether the next instruction needs a bus that SCMR gives to
// the console. The chip then waits, with the instruction not begun.
func (g *GSU) blocked() bool {
	op := g.decode(g.pipeline)
	if op == opPlot && g.scmr&scmrRAN == 0 && g.plotWritesRAM() {
		return true
	}
	code := uint8(scmrRON)
	if inRAM(g.pbr) {
		code = scmrRAN
	}
	if pc := g.r[regPC]; g.scmr&code == 0 && (!g.cached(pc) || !g.cached(pc+op.length()-1)) {
		return true
	}
	return op.buses()&^g.scmr != 0
}
