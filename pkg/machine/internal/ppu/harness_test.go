package ppu

import (
	"math/rand/v2"
	"testing"

	"github.com/snesbench/snesbench/pkg/clock"
	"pgregory.net/rapid"
)

// seeded gives a property its randomness: a scene is too large to draw value by value.
func seeded(t *rapid.T) *rand.Rand {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
}

func randomByte(rng *rand.Rand) uint8 { return uint8(rng.Uint32()) }

func newPPU() *PPU { return New(clock.NTSC, false) }

// poke writes bytes to a register at the start of the line.
func (p *PPU) poke(reg uint8, values ...uint8) {
	for _, v := range values {
		p.Write(reg, v, 0)
	}
}

// runTo starts each line after the current one, wrapping round, up to line.
func (p *PPU) runTo(line int) {
	for int(p.State.line) != line {
		next := (int(p.State.line) + 1) % clock.NTSC.Lines()
		p.StartLine(next, p.State.field != (next == 0), clock.LineClocks)
	}
}

// runFrame runs a frame as the machine does, calling during, if any, on each line.
func (p *PPU) runFrame(draw bool, during func(line int)) {
	p.BeginFrame(draw)
	for started := p.State.line == 0; ; {
		if during != nil {
			during(int(p.State.line))
		}
		p.runTo((int(p.State.line) + 1) % clock.NTSC.Lines())
		if started = started || p.State.line == 0; started && int(p.State.line) >= p.VBlankLine() {
			p.EndFrame()
			return
		}
	}
}

// randomScene fills the memories and registers and leaves the beam in vertical blank.
func randomScene(p *PPU, rng *rand.Rand) {
	p.Power()
	p.runTo(tallHeight + 1)
	s := &p.State
	sparse := rng.IntN(2) == 0 // so that the layers behind show
	for i := 0; i < len(s.vram); i += 8 {
		bits := rng.Uint64()
		if sparse {
			bits &= rng.Uint64() & rng.Uint64()
		}
		for j := range 8 {
			s.vram[i+j] = uint8(bits >> (8 * j))
		}
	}
	if rng.IntN(4) == 0 {
		clear(s.vram[rng.IntN(len(s.vram)):])
	}
	if rng.IntN(5) == 0 { // most rows of tiles are empty
		for i := range s.vram {
			s.vram[i] *= bitIf(rng.IntN(64) == 0, 1)
		}
	}
	crowd := uint8(255 >> rng.IntN(4))
	for i := range s.oam {
		if s.oam[i] = randomByte(rng); i%4 == 1 && i < oamHighTable {
			s.oam[i] &= crowd
		} else if i%4 == 0 && rng.IntN(8) == 0 {
			s.oam[i] = 0 // X = -256 is a special case
		}
	}
	for i := range s.cgram {
		s.cgram[i] = randomByte(rng)
	}
	p.Loaded()
	for reg := range uint8(regSETINI + 1) {
		p.poke(reg, randomByte(rng), randomByte(rng))
	}
	p.poke(regINIDISP, max(randomByte(rng)&15, randomByte(rng)&1*15))
	for _, reg := range []uint8{regMOSAIC, regSETINI, regCGWSEL, regTMW} {
		if rng.IntN(2) == 0 {
			p.poke(reg, randomByte(rng)&0x0F>>rng.IntN(4))
		}
	}
	if rng.IntN(4) == 0 {
		p.poke(regCOLDATA, 0xE0)
	}
	if rng.IntN(2) == 0 { // a mode 7 view that is partly inside the field
		for reg := uint8(regM7A); reg <= regM7Y; reg++ {
			p.poke(reg, randomByte(rng), uint8(rng.IntN(4)-1))
		}
	}
}

// halfPixels gives the picture's colour at a half-pixel of a scanline of the last field.
func (p *PPU) halfPixels() func(x, line int) uint16 {
	pixels, w, h := p.Picture()
	return func(x, line int) uint16 {
		row := line - 1
		if h > tallHeight {
			row = 2*row + int(bitIf(p.State.field, 1))
		}
		return pixels[row*w+x*w/(2*width)]
	}
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}
