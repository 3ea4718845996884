package gsu

import "math/bits"

// runSteps runs from next up to a step that cannot run, which it returns. Or it returns
// a step that has jumped to a new address, which is then in R15. The caller sets the place.
//
// Each case is that of execute, with the time counted down in left. The two tests at the top
// stay apart, and all that is rare stays outside the loop, so that a step costs two taken jumps.
func (g *GSU) runSteps(next *step) (last *step, jumped bool) {
	f := &g.fast
	left, missing := f.end-g.now, f.missing
	var s *step
resume:
	for {
		s = next
		if left -= s.clocks; left < 0 {
			break
		}
		if s.needs&missing != 0 {
			break
		}
		next = s.next
		switch s.action % actionCount {
		case doNothing:
		case doMove:
			*s.result = *s.a
		case doMoves:
			value := *s.b
			*s.result, g.overflow = g.flag(value), value&0x80 != 0
		case doCount:
			result := s.result
			*result = g.flag(*result + s.constants[1])
		case doAdd:
			*s.result = g.add(*s.a, *s.b, 0)
		case doAdc:
			*s.result = g.add(*s.a, *s.b, g.carryBit())
		case doSub:
			*s.result = g.add(*s.a, ^*s.b, 1)
		case doSbc:
			*s.result = g.add(*s.a, ^*s.b, g.carryBit())
		case doAnd:
			*s.result = g.flag(*s.a & *s.b)
		case doBic:
			*s.result = g.flag(*s.a &^ *s.b)
		case doOr:
			*s.result = g.flag(*s.a | *s.b)
		case doXor:
			*s.result = g.flag(*s.a ^ *s.b)
		case doLsr:
			a := *s.a
			*s.result, g.carry = g.flag(a>>1), a&1 != 0
		case doAsr:
			a := *s.a
			*s.result, g.carry = g.flag(uint16(int16(a)>>1)), a&1 != 0
		case doDiv2:
			a := *s.a
			*s.result, g.carry = g.flag(uint16(int16(a)>>1)+bit(a == 0xFFFF)), a&1 != 0
		case doRol:
			a := *s.a
			*s.result, g.carry = g.flag(a<<1|g.carryBit()), int16(a) < 0
		case doRor:
			a := *s.a
			*s.result, g.carry = g.flag(a>>1|g.carryBit()<<15), a&1 != 0
		case doSwap:
			*s.result = g.flag(bits.ReverseBytes16(*s.a))
		case doSex:
			*s.result = g.flag(uint16(int8(*s.a)))
		case doLob:
			*s.result = g.flag(*s.a<<8) >> 8
		case doHib:
			*s.result = g.flag(*s.a&0xFF00) >> 8
		case doMerge:
			*s.result = g.merge()
		case doMult:
			*s.result = g.flag(uint16(int8(*s.a)) * uint16(int8(*s.b)))
		case doUmult:
			*s.result = g.flag((*s.a & 0xFF) * (*s.b & 0xFF))
		case doFmult:
			*s.result, _ = g.multiplyWords(*s.a)
		case doLmult:
			high, low := g.multiplyWords(*s.a)
			g.r[regProductLow] = low
			*s.result = high

		case doLdw:
			address, ram := *s.b, f.banks.ram
			at := int(address) & (len(ram) - 1)
			*s.result = uint16(ram[at^1])<<8 | uint16(ram[at])
			g.ramAddress, left = address, min(left, f.end-g.ramReady)-2*g.access
		case doLdb:
			address, ram := *s.b, f.banks.ram
			*s.result = uint16(ram[int(address)&(len(ram)-1)])
			g.ramAddress, left = address, min(left, f.end-g.ramReady)-g.access
		case doStw:
			value, address, ram := *s.a, *s.b, f.banks.ram
			at := int(address) & (len(ram) - 1)
			ram[at], ram[at^1] = uint8(value), uint8(value>>8)
			left = min(left, f.end-g.ramReady)
			g.ramAddress, g.ramReady = address, f.end-left+2*g.access
		case doStb:
			address, ram := *s.b, f.banks.ram
			ram[int(address)&(len(ram)-1)] = uint8(*s.a)
			left = min(left, f.end-g.ramReady)
			g.ramAddress, g.ramReady = address, f.end-left+g.access
		case doRamb:
			g.rambr, g.now, f.current = uint8(*s.a)&1, max(f.end-left, g.ramReady), next
			g.updateBanks()
			left, missing, next = g.rejoin()
		case doRomb:
			g.rombr, g.now, f.current = uint8(*s.a)&bankMask, max(f.end-left, g.romReady), next
			g.updateBanks()
			left, missing, next = g.rejoin()
		case doGetb:
			*s.result, left = uint16(g.romBuffer), min(left, f.end-g.romReady)
		case doGetbh:
			*s.result, left = uint16(g.romBuffer)<<8|*s.a&0xFF, min(left, f.end-g.romReady)
		case doGetbl:
			*s.result, left = *s.a&0xFF00|uint16(g.romBuffer), min(left, f.end-g.romReady)
		case doGetbs:
			*s.result, left = uint16(int8(g.romBuffer)), min(left, f.end-g.romReady)

		case doGetc:
			g.setColor(g.romBuffer)
			left = min(left, f.end-g.romReady)
		case doColor:
			g.setColor(uint8(*s.a))
		case doCmode:
			g.por, g.now, f.current = uint8(*s.a)&porBits, f.end-left, next
			g.updatePen()
			left, missing, next = g.rejoin()
		case doPlot:
			x, y, color, row := uint8(g.r[regPlotX]), uint8(g.r[regPlotY]), g.colr, &g.primary
			if f.pen.dithers {
				color >>= (x ^ y) & 1 * 4
			}
			if color&f.pen.tested|f.pen.opaque == 0 {
				g.r[regPlotX]++
				break
			}
			if row.x != x&^(rowPixels-1) || row.y != y {
				g.now, f.current = f.end-left, next
				g.forwardRowQuickly()
				x = uint8(g.r[regPlotX])
				left, missing, next = g.rejoin()
				row.x, row.y = x&^(rowPixels-1), uint8(g.r[regPlotY])
			}
			g.r[regPlotX]++
			row.colors[x%rowPixels] = color
			if row.plotted |= 0x80 >> (x % rowPixels); row.plotted == wholeRow {
				g.now, f.current = f.end-left, next
				g.forwardRowQuickly()
				left, missing, next = g.rejoin()
			}
		case doRpix:
			g.now, f.current = f.end-left, s
			color := g.readPixel()
			left, missing, s = g.rejoin()
			*s.result, next = g.flag(color), s.next

		case doPrefetch:
			g.prefetchAt(f.end-left, g.r[regROMAddress])
			missing |= needsIdleROM
		case doMoveAndPrefetch:
			g.prefetchAt(f.end-left, *s.a)
			missing |= needsIdleROM
		case doCountAndPrefetch:
			g.prefetchAt(f.end-left, g.flag(g.r[regROMAddress]+s.constants[1]))
			missing |= needsIdleROM
		case doAddAndPrefetch:
			g.prefetchAt(f.end-left, g.add(*s.a, *s.b, 0))
			missing |= needsIdleROM

		case doIfLess:
			if g.negative() != g.overflow {
				next = s.taken
			}
		case doIfZero:
			if g.nonzero == 0 {
				next = s.taken
			}
		case doIfNegative:
			if g.negative() {
				next = s.taken
			}
		case doIfCarry:
			if g.carry {
				next = s.taken
			}
		case doIfOverflow:
			if g.overflow {
				next = s.taken
			}
		case doLoop:
			count := g.flag(g.r[regLoopCount] - 1)
			if g.r[regLoopCount] = count; count == 0 {
				break
			}
			if target := g.r[regLoopStart]; s.taken.start.pc != target {
				g.r[regPC], g.now = target, f.end-left
				return s, true
			}
			next = s.taken
		case doJump:
			if target := *s.a; s.taken.start.pc != target {
				g.r[regPC], g.now = target, f.end-left
				return s, true
			}
			next = s.taken
		}
	}
	left += s.clocks
	switch afterWait := min(left, f.end-g.romReady); {
	case s.finishes && s.action == doJump:
		g.now = f.end - left
		return s, true
	case s.finishes:
		g.prefetchAt(f.end-left, g.r[regROMAddress])
		missing |= needsIdleROM
		next = s.next
		goto resume
	case s.needs&missing == needsIdleROM && afterWait >= s.clocks:
		left = afterWait
		missing &^= needsIdleROM
		goto resume
	}
	g.now = f.end - left
	return s, false
}

// rejoin gives runSteps its locals back after a call. Kept across it, they would be spilled at every step.
func (g *GSU) rejoin() (left int32, missing needs, s *step) {
	return g.fast.end - g.now, g.fast.missing, g.fast.current
}

// prefetchAt sets R14, with the effect of prefetch.
func (g *GSU) prefetchAt(now int32, address uint16) {
	rom := g.fast.banks.rom
	g.r[regROMAddress], g.romBuffer, g.romReady = address, rom[int(address)&(len(rom)-1)], now+g.access
}
