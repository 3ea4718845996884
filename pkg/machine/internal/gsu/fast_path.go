package gsu

import "math/bits"

// runSteps runs from s up to a step that cannot run, which it returns. Or it returns
// a step that has jumped to a new address, which is then in R15. The caller sets the place.
//
// Each case is that of execute, with the time in a local.
func (g *GSU) runSteps(s *step) (last *step, jumped bool) {
	f, now := &g.fast, g.now
resume:
	for {
		now += s.clocks
		if now > f.end {
			break
		}
		if s.needs&f.missing != 0 {
			break
		}
		switch s.action {
		case doNothing:
			s = s.next
		case doMove:
			*s.result = *s.a
			s = s.next
		case doMoves:
			value := *s.b
			*s.result, g.overflow = g.flag(value), value&0x80 != 0
			s = s.next
		case doCount:
			result := s.result
			*result = g.flag(*result + s.constants[1])
			s = s.next
		case doAdd:
			*s.result = g.add(*s.a, *s.b, 0)
			s = s.next
		case doAdc:
			*s.result = g.add(*s.a, *s.b, g.carryBit())
			s = s.next
		case doSub:
			*s.result = g.add(*s.a, ^*s.b, 1)
			s = s.next
		case doSbc:
			*s.result = g.add(*s.a, ^*s.b, g.carryBit())
			s = s.next
		case doAnd:
			*s.result = g.flag(*s.a & *s.b)
			s = s.next
		case doBic:
			*s.result = g.flag(*s.a &^ *s.b)
			s = s.next
		case doOr:
			*s.result = g.flag(*s.a | *s.b)
			s = s.next
		case doXor:
			*s.result = g.flag(*s.a ^ *s.b)
			s = s.next
		case doLsr:
			a := *s.a
			*s.result, g.carry = g.flag(a>>1), a&1 != 0
			s = s.next
		case doAsr:
			a := *s.a
			*s.result, g.carry = g.flag(uint16(int16(a)>>1)), a&1 != 0
			s = s.next
		case doDiv2:
			a := *s.a
			*s.result, g.carry = g.flag(uint16(int16(a)>>1)+bit(a == 0xFFFF)), a&1 != 0
			s = s.next
		case doRol:
			a := *s.a
			*s.result, g.carry = g.flag(a<<1|g.carryBit()), int16(a) < 0
			s = s.next
		case doRor:
			a := *s.a
			*s.result, g.carry = g.flag(a>>1|g.carryBit()<<15), a&1 != 0
			s = s.next
		case doSwap:
			*s.result = g.flag(bits.ReverseBytes16(*s.a))
			s = s.next
		case doSex:
			*s.result = g.flag(uint16(int8(*s.a)))
			s = s.next
		case doLob:
			*s.result = g.flag(*s.a<<8) >> 8
			s = s.next
		case doHib:
			*s.result = g.flag(*s.a&0xFF00) >> 8
			s = s.next
		case doMerge:
			*s.result = g.merge()
			s = s.next
		case doMult:
			*s.result = g.flag(uint16(int8(*s.a)) * uint16(int8(*s.b)))
			s = s.next
		case doUmult:
			*s.result = g.flag((*s.a & 0xFF) * (*s.b & 0xFF))
			s = s.next
		case doFmult:
			*s.result, _ = g.multiplyWords(*s.a)
			s = s.next
		case doLmult:
			high, low := g.multiplyWords(*s.a)
			g.r[regProductLow] = low
			*s.result = high
			s = s.next

		case doLdw:
			address, ram := *s.b, f.banks.ram
			at := int(address) & (len(ram) - 1)
			*s.result = uint16(ram[at^1])<<8 | uint16(ram[at])
			g.ramAddress, now = address, max(now, g.ramReady)+2*g.access
			s = s.next
		case doLdb:
			address, ram := *s.b, f.banks.ram
			*s.result = uint16(ram[int(address)&(len(ram)-1)])
			g.ramAddress, now = address, max(now, g.ramReady)+g.access
			s = s.next
		case doStw:
			value, address, ram := *s.a, *s.b, f.banks.ram
			at := int(address) & (len(ram) - 1)
			ram[at], ram[at^1] = uint8(value), uint8(value>>8)
			now = max(now, g.ramReady)
			g.ramAddress, g.ramReady = address, now+2*g.access
			s = s.next
		case doStb:
			address, ram := *s.b, f.banks.ram
			ram[int(address)&(len(ram)-1)] = uint8(*s.a)
			now = max(now, g.ramReady)
			g.ramAddress, g.ramReady = address, now+g.access
			s = s.next
		case doRamb:
			g.rambr, g.now, f.current = uint8(*s.a)&1, max(now, g.ramReady), s
			g.updateBanks()
			now, s = g.now, f.current
			s = s.next
		case doRomb:
			g.rombr, g.now, f.current = uint8(*s.a)&bankMask, max(now, g.romReady), s
			g.updateBanks()
			now, s = g.now, f.current
			s = s.next
		case doGetb:
			*s.result, now = uint16(g.romBuffer), max(now, g.romReady)
			s = s.next
		case doGetbh:
			*s.result, now = uint16(g.romBuffer)<<8|*s.a&0xFF, max(now, g.romReady)
			s = s.next
		case doGetbl:
			*s.result, now = *s.a&0xFF00|uint16(g.romBuffer), max(now, g.romReady)
			s = s.next
		case doGetbs:
			*s.result, now = uint16(int8(g.romBuffer)), max(now, g.romReady)
			s = s.next

		case doGetc:
			g.setColor(g.romBuffer)
			now = max(now, g.romReady)
			s = s.next
		case doColor:
			g.setColor(uint8(*s.a))
			s = s.next
		case doCmode:
			g.por, g.now, f.current = uint8(*s.a)&porBits, now, s
			g.updatePen()
			now, s = g.now, f.current
			s = s.next
		case doPlot:
			x, y, color, row := uint8(g.r[regPlotX]), uint8(g.r[regPlotY]), g.colr, &g.primary
			if f.pen.dithers {
				color >>= (x ^ y) & 1 * 4
			}
			if color&f.pen.tested|f.pen.opaque == 0 {
				g.r[regPlotX]++
				s = s.next
				break
			}
			if left := x &^ (rowPixels - 1); row.x != left || row.y != y {
				g.now, f.current = now, s
				g.forwardRowQuickly()
				x = uint8(g.r[regPlotX])
				now, s, row.x, row.y = g.now, f.current, x&^(rowPixels-1), uint8(g.r[regPlotY])
			}
			g.r[regPlotX]++
			row.colors[x%rowPixels] = color
			if row.plotted |= 0x80 >> (x % rowPixels); row.plotted == wholeRow {
				g.now, f.current = now, s
				g.forwardRowQuickly()
				now, s = g.now, f.current
			}
			s = s.next
		case doRpix:
			g.now, f.current = now, s
			color := g.readPixel()
			now, s = g.now, f.current
			*s.result = g.flag(color)
			s = s.next

		case doPrefetch:
			g.prefetchAt(now, g.r[regROMAddress])
			s = s.next
		case doMoveAndPrefetch:
			g.prefetchAt(now, *s.a)
			s = s.next
		case doCountAndPrefetch:
			g.prefetchAt(now, g.flag(g.r[regROMAddress]+s.constants[1]))
			s = s.next
		case doAddAndPrefetch:
			g.prefetchAt(now, g.add(*s.a, *s.b, 0))
			s = s.next

		case doIfLess:
			if g.negative() != g.overflow {
				s = s.taken
			} else {
				s = s.next
			}
		case doIfZero:
			if g.nonzero == 0 {
				s = s.taken
			} else {
				s = s.next
			}
		case doIfNegative:
			if g.negative() {
				s = s.taken
			} else {
				s = s.next
			}
		case doIfCarry:
			if g.carry {
				s = s.taken
			} else {
				s = s.next
			}
		case doIfOverflow:
			if g.overflow {
				s = s.taken
			} else {
				s = s.next
			}
		case doLoop:
			count := g.flag(g.r[regLoopCount] - 1)
			if g.r[regLoopCount] = count; count == 0 {
				s = s.next
				break
			}
			if target := g.r[regLoopStart]; s.taken.start.pc != target {
				g.r[regPC], g.now = target, now
				return s, true
			}
			s = s.taken
		case doJump:
			if target := *s.a; s.taken.start.pc != target {
				g.r[regPC], g.now = target, now
				return s, true
			}
			s = s.taken
		}
	}
	now -= s.clocks
	switch afterWait := max(now, g.romReady); {
	case s.finishes && s.action == doJump:
		g.now = now
		return s, true
	case s.finishes:
		g.prefetchAt(now, g.r[regROMAddress])
		s = s.next
		goto resume
	case s.needs&f.missing == needsIdleROM && afterWait+s.clocks <= f.end:
		now = afterWait
		f.missing &^= needsIdleROM
		goto resume
	}
	g.now = now
	return s, false
}

// prefetchAt sets R14, with the effect of prefetch.
func (g *GSU) prefetchAt(now int32, address uint16) {
	rom := g.fast.banks.rom
	g.r[regROMAddress], g.romBuffer, g.romReady = address, rom[int(address)&(len(rom)-1)], now+g.access
	g.fast.missing |= needsIdleROM
}
