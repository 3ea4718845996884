package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

// A scroll has ten bits, of which the lowest three are within a tile.
const scrollMask, fineScrollMask = 0x3FF, 0x07

// Write stores v in register $2100+reg at clock h.
func (p *PPU) Write(reg, v uint8, h int) {
	s := &p.State
	if p.reference {
		p.draw(h)
	}
	switch reg {
	case regINIDISP:
		p.writeINIDISP(v, h)
	case regOBSEL:
		if v != s.obsel {
			p.beforeSpriteChange(h)
			s.obsel = v
			p.sprites.invalidate()
		}
	case regOAMADDL:
		p.beforeSpriteChange(h)
		s.oamadd = s.oamadd&0xFF00 | uint16(v)
		s.reloadOAMAddress()
	case regOAMADDH:
		p.beforeSpriteChange(h)
		s.oamadd, s.oamPriority = uint16(v&oamaddhTable)<<8|s.oamadd&0xFF, v&oamaddhPriority != 0
		s.reloadOAMAddress()
	case regOAMDATA:
		p.writeOAM(v, h)
	case regBGMODE:
		p.setByte(&s.bgmode, v, h)
	case regMOSAIC:
		p.writeMOSAIC(v, h)
	case regBG1SC, regBG2SC, regBG3SC, regBG4SC:
		p.setByte(&s.bgsc[reg-regBG1SC], v, h)
	case regBG12NBA, regBG34NBA:
		p.setByte(&s.bgnba[reg-regBG12NBA], v, h)
	case regBG1HOFS:
		p.setMode7(&s.m7ofs[0], signExtend13(s.mode7Word(v)), h)
		p.writeHOFS(bg1, v, h)
	case regBG1VOFS:
		p.setMode7(&s.m7ofs[1], signExtend13(s.mode7Word(v)), h)
		p.writeVOFS(bg1, v, h)
	case regBG2HOFS, regBG3HOFS, regBG4HOFS:
		p.writeHOFS((reg-regBG1HOFS)/2, v, h)
	case regBG2VOFS, regBG3VOFS, regBG4VOFS:
		p.writeVOFS((reg-regBG1VOFS)/2, v, h)
	case regVMAIN:
		s.vmain = v
	case regVMADDL:
		s.vmadd = s.vmadd&0xFF00 | uint16(v)
		s.prefetchVRAM()
	case regVMADDH:
		s.vmadd = uint16(v)<<8 | s.vmadd&0xFF
		s.prefetchVRAM()
	case regVMDATAL, regVMDATAH:
		p.writeVRAM(reg-regVMDATAL, v)
	case regM7SEL:
		p.setByte(&s.m7sel, v, h)
	case regM7A, regM7B, regM7C, regM7D:
		p.setMode7(&s.matrix[reg-regM7A], s.mode7Word(v), h)
	case regM7X, regM7Y:
		p.setMode7(&s.centre[reg-regM7X], signExtend13(s.mode7Word(v)), h)
	case regCGADD:
		s.cgadd, s.cgramHigh = v, false
	case regCGDATA:
		p.writeCGRAM(v, h)
	case regW12SEL, regW34SEL, regWOBJSEL:
		p.setByte(&s.wsel[reg-regW12SEL], v, h)
	case regWH0, regWH1, regWH2, regWH3:
		p.setByte(&s.wh[reg-regWH0], v, h)
	case regWBGLOG, regWOBJLOG:
		p.setByte(&s.wlog[reg-regWBGLOG], v, h)
	case regTM:
		p.setByte(&s.tm, v, h)
	case regTS:
		p.setByte(&s.ts, v, h)
	case regTMW:
		p.setByte(&s.tmw, v, h)
	case regTSW:
		p.setByte(&s.tsw, v, h)
	case regCGWSEL:
		p.setByte(&s.cgwsel, v, h)
	case regCGADSUB:
		p.setByte(&s.cgadsub, v, h)
	case regCOLDATA:
		p.writeCOLDATA(v, h)
	case regSETINI:
		if v != s.setini {
			p.beforeSpriteChange(h)
			s.setini = v
			p.sprites.invalidate()
		}
	}
}

// draw brings the renderer, if it runs, up to clock h.
func (p *PPU) draw(h int) {
	if p.drawing {
		p.renderer.advance(h)
	}
}

func (p *PPU) writeINIDISP(v uint8, h int) {
	s := &p.State
	if (v^s.inidisp)&inidispBlank != 0 {
		p.beforeSpriteChange(h)
		s.flipScan(h)
	}
	if s.forcedBlank() && int(s.line) == s.vblankLine() {
		p.beforeSpriteChange(h)
		s.reloadOAMAddress()
	}
	p.setByte(&s.inidisp, v, h)
}

// writeMOSAIC starts a new row of blocks on the next line if mosaic was off.
// Otherwise the row in progress keeps its height.
func (p *PPU) writeMOSAIC(v uint8, h int) {
	s := &p.State
	wasOff := s.mosaic&mosaicLayerBits == 0
	p.setByte(&s.mosaic, v, h)
	if wasOff && v&mosaicLayerBits != 0 {
		s.mosaicLeft = uint8(s.mosaicSize() + 1)
	}
}

// writeHOFS takes the fine scroll from PPU2's latch, which only horizontal
// scroll writes load, and the rest of the low byte from PPU1's.
func (p *PPU) writeHOFS(bg, v uint8, h int) {
	s := &p.State
	p.setWord(&s.hofs[bg&3], (uint16(v)<<8|uint16(s.scrollLatch&^fineScrollMask|s.hofsLatch&fineScrollMask))&scrollMask, h)
	s.scrollLatch, s.hofsLatch = v, v
}

func (p *PPU) writeVOFS(bg, v uint8, h int) {
	s := &p.State
	p.setWord(&s.vofs[bg&3], (uint16(v)<<8|uint16(s.scrollLatch))&scrollMask, h)
	s.scrollLatch = v
}

// writeCOLDATA sets the channels that bits 5-7 choose to the intensity in bits 0-4.
func (p *PPU) writeCOLDATA(v uint8, h int) {
	chosen := uint16(v/coldataRed&1) | uint16(v/coldataGreen&1)<<kernel.GreenShift | uint16(v/coldataBlue)<<kernel.BlueShift
	p.setWord(&p.State.coldata, p.State.coldata&^(chosen*kernel.ChannelMask)|chosen*uint16(v&coldataIntensity), h)
}

// mode7Word joins v to the last byte written to any mode 7 register.
func (s *State) mode7Word(v uint8) int16 {
	word := int16(v)<<8 | int16(s.m7Latch)
	s.m7Latch = v
	return word
}

func signExtend13(v int16) int16 { return v << 3 >> 3 }
