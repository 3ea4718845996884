package ppu

import (
	"math/rand/v2"
	"testing"
)

const red, blue = 0x001F, 0x7C00

func (p *PPU) setColour(index uint8, colour uint16, h int) {
	p.Write(regCGADD, index, h)
	p.Write(regCGDATA, uint8(colour), h)
	p.Write(regCGDATA, uint8(colour>>8), h)
}

// spriteScene is a red backdrop with blue sprites in its top left corner.
func spriteScene() *PPU {
	p := newPPU()
	for row := range 8 {
		p.VRAM()[2*row] = 0xFF
	}
	p.setColour(0, red, 0)
	p.setColour(firstSpriteColour+1, blue, 0)
	p.poke(regTM, 1<<obj)
	p.poke(regINIDISP, fullBrightness)
	return p
}

func TestAWriteTakesEffectAtItsPixel(t *testing.T) {
	p := spriteScene()
	p.runFrame(true, func(line int) {
		if line == 100 {
			p.Write(regINIDISP, 5, firstPixel+77*dotClocks)
		}
	})
	at := p.halfPixels()
	expect(t, "pixels 76 and 77", [2]uint16{at(2*76, 100), at(2*77, 100)}, [2]uint16{red, 10})
}

func TestForcedBlankOverTheFetchHidesTheNextLinesSprites(t *testing.T) {
	p := spriteScene()
	p.runFrame(true, func(line int) {
		if line == 3 {
			p.Write(regINIDISP, inidispBlank, spriteFetch-20)
			p.Write(regINIDISP, fullBrightness, spriteFetch+20)
		}
	})
	at := p.halfPixels()
	expect(t, "lines 3 to 5", [3]uint16{at(0, 3), at(0, 4), at(0, 5)}, [3]uint16{blue, red, blue})
}

func TestNameTableMovesDuringTheFetch(t *testing.T) {
	p := spriteScene()
	p.OAM()[4*31] = 100 // the last sprite in range is fetched first
	p.Loaded()
	p.runFrame(true, func(line int) {
		if line == 3 {
			p.Write(regOBSEL, 1, spriteFetch+1)
		}
	})
	at := p.halfPixels()
	expect(t, "first and last fetched", [2]uint16{at(200, 4), at(0, 4)}, [2]uint16{blue, red})
}

func TestPictureSize(t *testing.T) {
	p := spriteScene()
	for _, c := range []struct {
		setini uint8
		size   [2]int
	}{
		{0, [2]int{256, 224}},
		{setiniOverscan, [2]int{256, 239}},
		{setiniPseudoHires, [2]int{512, 224}},
		{setiniInterlace | setiniOverscan | setiniPseudoHires, [2]int{512, 478}},
		{0, [2]int{256, 224}},
	} {
		p.poke(regSETINI, c.setini)
		p.runFrame(true, nil)
		pixels, w, h := p.Picture()
		expect(t, "size", [2]int{w, h}, c.size)
		expect(t, "last pixel", pixels[w*h-1], red)
	}
}

func TestFieldsAreWovenAndASilentFrameKeepsThePicture(t *testing.T) {
	p := spriteScene()
	p.poke(regSETINI, setiniInterlace)
	p.runFrame(true, nil)
	p.setColour(0, blue, 0)
	p.runFrame(true, nil)
	p.setColour(0, 0, 0)
	p.runFrame(false, nil)
	pixels, w, _ := p.Picture()
	expect(t, "an even and an odd row", [2]uint16{pixels[100*w], pixels[101*w]}, [2]uint16{red, blue})
}

func TestAFrameAllocatesNothing(t *testing.T) {
	p := newPPU()
	randomScene(p, rand.New(rand.NewPCG(1, 0)))
	expect(t, "allocations", testing.AllocsPerRun(2, func() { p.runFrame(true, nil); p.Picture() }), 0)
}

// BenchmarkFrame is a busy scene in each mode: every layer on both screens,
// colour math, and 128 sprites that change every frame.
func BenchmarkFrame(b *testing.B) {
	p := newPPU()
	run := func(name string, mode uint8, draw bool) {
		b.Run(name, func(b *testing.B) {
			randomScene(p, rand.New(rand.NewPCG(1, 0)))
			for reg, v := range map[uint8]uint8{
				regINIDISP: fullBrightness, regOBSEL: 0, regBGMODE: mode, regMOSAIC: 0, regSETINI: 0, regTM: layerBits,
				regTS: layerBits, regTMW: 0, regTSW: 0, regCGWSEL: cgwselSubscreen, regCGADSUB: cgadsubHalf | layerBits,
			} {
				p.poke(reg, v)
			}
			for b.Loop() {
				p.Loaded()
				p.runFrame(draw, nil)
			}
		})
	}
	run("silent", 1, false)
	for mode := range uint8(8) {
		run("mode"+string('0'+rune(mode)), mode, true)
	}
}
