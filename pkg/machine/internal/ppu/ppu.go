// Package ppu is the console's picture processor. It has two halves: the
// registers, ports and flags, which always run, and a renderer, which only reads
// them and runs only in frames that are drawn. The machine owns the beam and
// passes in h, the master clocks since the start of the line.
//
// The files named fast_*.go save work and change no result. See
// docs/internals/picture.md.
package ppu

import (
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"
)

// PPU is both picture chips. It must not be copied.
type PPU struct {
	State State

	region    clock.Region
	reference bool
	sprites   spriteUnit
	drawFrame bool // the frame in progress is to be drawn
	drawing   bool // and the beam is in it: past line 0, before vertical blank
	renderer  renderer
}

// New returns a PPU that is powered on. In reference mode it draws before every
// write, scans OAM for every line, and uses no assembly.
func New(region clock.Region, reference bool) *PPU {
	p := &PPU{region: region, reference: reference}
	p.renderer.s, p.renderer.sprites = &p.State, &p.sprites
	p.sprites.reference = reference
	p.renderer.screen.init()
	if !reference {
		p.renderer.kernels = kernel.Fastest()
	}
	p.Power()
	return p
}

// Power clears the memories and registers and puts the beam at line 0.
func (p *PPU) Power() {
	p.State = State{inidisp: inidispBlank, lineClocks: clock.LineClocks}
	p.Loaded()
}

// Reset is the reset button: it forces blank and clears SETINI.
func (p *PPU) Reset() {
	p.beforeSpriteChange(0)
	p.State.inidisp, p.State.setini = inidispBlank, 0
	p.sprites.invalidate()
}

// Loaded must be called after State has been changed from outside.
func (p *PPU) Loaded() {
	p.sprites.invalidate()
	p.drawing = false
}

// BeginFrame says whether the coming frame is drawn or silent.
func (p *PPU) BeginFrame(draw bool) {
	p.drawFrame, p.drawing = draw, false
	if p.State.line == 0 { // the short frame after power-on
		p.startPicture()
	}
}

// StartLine finishes the previous line and begins one that lasts so many clocks.
func (p *PPU) StartLine(line int, field bool, clocks int) {
	s := &p.State
	if p.drawing {
		p.renderer.advance(endOfLine)
	}
	if s.scanFlipped[0]|s.scanFlipped[1] != 0 || line == 0 {
		p.settleSpriteFlags(endOfLine)
		s.scanFlipped = [2]uint64{}
	}
	s.line, s.field, s.lineClocks = uint16(line), field, uint16(clocks)

	if line <= 1 || s.mosaicLeft <= 1 {
		s.mosaicLeft = uint8(s.mosaicSize())
	} else {
		s.mosaicLeft--
	}

	switch {
	case line == 0:
		s.settledLines = 0
		if !s.forcedBlank() {
			s.rangeOver, s.timeOver = false, false
		}
		p.startPicture()
	case line == s.vblankLine() && !s.forcedBlank():
		p.settleSpriteFlags(0)
		s.reloadOAMAddress()
	}
	if p.drawing {
		p.renderer.startLine()
	}
}

func (p *PPU) startPicture() {
	p.drawing = p.drawFrame
	if p.drawing {
		p.renderer.startPicture()
	}
}

// EndFrame, called just inside vertical blank, completes the picture and leaves
// no work pending in State.
func (p *PPU) EndFrame() {
	p.settleSpriteFlags(0)
	p.State.settledLines = p.State.line
	if p.drawing {
		p.renderer.screen.finish(int(p.State.line) - 1)
	}
	p.drawing = false
}

// CatchUp draws up to about clock h. No result depends on whether it is called.
func (p *PPU) CatchUp(h int) {
	if p.drawing && h >= p.renderer.clock+columnClocks {
		p.renderer.advance(h)
	}
}

// VBlankLine is the first line of vertical blank as SETINI now stands: 225 or 240.
func (p *PPU) VBlankLine() int { return p.State.vblankLine() }

// Interlace reports whether SETINI now asks for an interlaced signal.
func (p *PPU) Interlace() bool { return p.State.setini&setiniInterlace != 0 }

// Picture is the last drawn frame, as BGR555 after brightness, from scanline 1.
// It is 256 or 512 wide and 224 or 239 high, or twice that when interlaced. The
// pixels are valid until the next drawn frame starts.
func (p *PPU) Picture() (pixels []uint16, width, height int) { return p.renderer.screen.picture() }

// DrewInterlaced reports whether the last picture drawn was a field of an interlaced one.
func (p *PPU) DrewInterlaced() bool { return p.renderer.screen.interlaced }

// VRAM is the video memory itself, as little-endian words.
func (p *PPU) VRAM() []byte { return p.State.vram[:] }

// OAM is the sprite table itself.
func (p *PPU) OAM() []byte { return p.State.oam[:] }

// CGRAM is the palette itself, as little-endian words.
func (p *PPU) CGRAM() []byte { return p.State.cgram[:] }
