package probe

import "slices"

// The 65C816's opcodes that the steps need. Those with an address take 24 bits.
const (
	opAND          = 0x29 // immediate
	opBEQ          = 0xF0
	opBNE          = 0xD0
	opBRA          = 0x80
	opCLC          = 0x18
	opCMP          = 0xC9 // immediate
	opCPX          = 0xE0 // immediate
	opDEX          = 0xCA
	opINX          = 0xE8
	opJML          = 0x5C
	opJSL          = 0x22
	opLDA          = 0xAF
	opLDAImmediate = 0xA9
	opLDAIndexed   = 0xBF
	opLDXImmediate = 0xA2
	opLDYImmediate = 0xA0
	opMVN          = 0x54
	opREP          = 0xC2
	opRTL          = 0x6B
	opSEI          = 0x78
	opSEP          = 0xE2
	opSTA          = 0x8F
	opSTXDirect    = 0x86
	opTXS          = 0x9A
	opXCE          = 0xFB

	flagM, flagX = 0x20, 0x10
)

const (
	regWMDATA = 0x2180
	regWMADD  = 0x2181
	regMDMAEN = 0x420B
	regDMAP0  = 0x4300
)

func long(opcode byte, address uint32) []byte {
	return []byte{opcode, byte(address), byte(address >> 8), byte(address >> 16)}
}

func word(opcode byte, value int) []byte { return []byte{opcode, byte(value), byte(value >> 8)} }

// loop adds code that sets X, and repeats body while its last result is not zero.
func (c *Cartridge) loop(x int, body ...[]byte) {
	code := slices.Concat(body...)
	c.Code(slices.Concat(word(opLDXImmediate, x), code, []byte{opBNE, byte(-len(code) - 2)})...)
}

// Write stores values at consecutive addresses.
func (c *Cartridge) Write(address uint32, values ...byte) {
	for i, value := range values {
		c.Code(append([]byte{opLDAImmediate, value}, long(opSTA, address+uint32(i))...)...)
	}
}

// Read logs count bytes from consecutive addresses.
func (c *Cartridge) Read(address uint32, count int) {
	if count == 1 {
		c.Code(append(long(opLDA, address), long(opSTA, regWMDATA)...)...)
	} else {
		c.loop(0, long(opLDAIndexed, address), long(opSTA, regWMDATA), []byte{opINX}, word(opCPX, count))
	}
	c.logged += count
}

// ReadPort logs count reads of one address.
func (c *Cartridge) ReadPort(address uint32, count int) {
	c.loop(count, long(opLDA, address), long(opSTA, regWMDATA), []byte{opDEX})
	c.logged += count
}

// ReadByDMA logs count bytes that channel 0 reads from address on or, if fixed, from it alone.
func (c *Cartridge) ReadByDMA(address uint32, count int, fixed bool) {
	var mode byte
	if fixed {
		mode = 0x08
	}
	c.Write(regDMAP0, mode, regWMDATA&0xFF, byte(address), byte(address>>8), byte(address>>16), byte(count), byte(count>>8))
	c.Write(regMDMAEN, 1)
	c.logged += count
}

// Logs counts bytes that the steps before it have sent to $2180 in a way of their own.
func (c *Cartridge) Logs(count int) { c.logged += count }

// Delay lets at least this many master clocks pass, up to two million.
func (c *Cartridge) Delay(clocks int) {
	const turn = 36
	c.loop(clocks/turn+1, []byte{opDEX})
}

// Wait reads address until its bits in mask equal want, or gives up after 65,536 reads.
func (c *Cartridge) Wait(address uint32, mask, want byte) {
	c.loop(0, []byte{opINX, opBEQ, 10}, long(opLDA, address), []byte{opAND, mask, opCMP, want})
}

// Time is Wait, and logs the number of reads as a word. Two emulators agree on it
// if they are within one, since neither can know the phase of a chip's own oscillator.
// A read takes about 120 master clocks.
func (c *Cartridge) Time(address uint32, mask, want byte) {
	c.Wait(address, mask, want)
	c.Code(opSTXDirect, 0)
	c.counts = append(c.counts, c.logged)
	c.Read(0, 2)
}
