package gsu

import "math/bits"

// execute runs instructions until one would start at or after end, or the chip stops or waits.
//
// During an instruction R15 is the address of the byte in the pipeline, which
// runs next even after a jump. R15 then steps on, so a jump leaves it one short.
func (g *GSU) execute(end int32) {
	mayBlock := ^g.scmr&(scmrRON|scmrRAN) != 0
	for ; g.now < end; g.r[regPC]++ {
		if mayBlock && g.blocked() {
			return
		}
		opcode := g.pipeline
		if pc := g.r[regPC]; g.inCachedSpan(pc) { // fetch, which is too large to inline
			g.fetchFromCache(pc)
		} else {
			g.fetchAndFindSpan()
		}
		n := opcode & regMask
		source := g.r[g.prefix.sreg&regMask]
		// An operation that breaks out of the switch writes result to register to.
		to := g.prefix.dreg & regMask
		var result uint16
		switch g.decode(opcode) {
		case opAlt:
			g.prefix.alt, g.prefix.with = g.prefix.alt|opcode&(alt1|alt2), false
			continue
		case opWith:
			g.prefix.sreg, g.prefix.dreg, g.prefix.with = n, n, true
			continue
		case opTo:
			if !g.prefix.with {
				g.prefix.dreg = n
				continue
			}
			to, result = n, source // MOVE
		case opFrom:
			if !g.prefix.with {
				g.prefix.sreg = n
				continue
			}
			result = g.flag(g.r[n]) // MOVES
			g.overflow = result&0x80 != 0
		case opBranch: // keeps the prefix
			if offset := int8(g.operand()); g.holds(n) {
				g.r[regPC] += uint16(offset) - 1
			}
			continue
		case opLoop:
			if g.r[regLoopCount] = g.flag(g.r[regLoopCount] - 1); g.nonzero != 0 {
				g.r[regPC] = g.r[regLoopStart] - 1
			}
			goto done
		case opJmp:
			to, result = regPC, g.r[n]
		case opLjmp:
			g.pbr, to, result = uint8(g.r[n])&bankMask, regPC, source
			g.moveCache(source)
		case opLink:
			to, result = regLink, g.r[regPC]+uint16(n)
		case opStop:
			g.stop()
			return
		case opNop:
			goto done
		case opCache:
			if g.cbr != g.r[regPC]&^(lineSize-1) {
				g.moveCache(g.r[regPC])
			}
			goto done

		case opAdd:
			result = g.add(source, g.r[n], 0)
		case opAdc:
			result = g.add(source, g.r[n], g.carryBit())
		case opAddImmediate:
			result = g.add(source, uint16(n), 0)
		case opAdcImmediate:
			result = g.add(source, uint16(n), g.carryBit())
		case opSub:
			result = g.add(source, ^g.r[n], 1)
		case opSbc:
			result = g.add(source, ^g.r[n], g.carryBit())
		case opSubImmediate:
			result = g.add(source, ^uint16(n), 1)
		case opCmp:
			g.add(source, ^g.r[n], 1)
			goto done
		case opInc:
			to, result = n, g.flag(g.r[n]+1)
		case opDec:
			to, result = n, g.flag(g.r[n]-1)

		case opAnd:
			result = g.flag(source & g.r[n])
		case opBic:
			result = g.flag(source &^ g.r[n])
		case opAndImmediate:
			result = g.flag(source & uint16(n))
		case opBicImmediate:
			result = g.flag(source &^ uint16(n))
		case opOr:
			result = g.flag(source | g.r[n])
		case opXor:
			result = g.flag(source ^ g.r[n])
		case opOrImmediate:
			result = g.flag(source | uint16(n))
		case opXorImmediate:
			result = g.flag(source ^ uint16(n))
		case opNot:
			result = g.flag(^source)

		case opLsr:
			result, g.carry = g.flag(source>>1), source&1 != 0
		case opAsr:
			result, g.carry = g.flag(uint16(int16(source)>>1)), source&1 != 0
		case opDiv2: // ASR, except that -1 gives 0
			result, g.carry = g.flag(uint16(int16(source)>>1)+bit(source == 0xFFFF)), source&1 != 0
		case opRol:
			result, g.carry = g.flag(source<<1|g.carryBit()), int16(source) < 0
		case opRor:
			result, g.carry = g.flag(source>>1|g.carryBit()<<15), source&1 != 0
		case opSwap:
			result = g.flag(bits.ReverseBytes16(source))
		case opSex:
			result = g.flag(uint16(int8(source)))
		case opLob:
			result = g.flag(source<<8) >> 8
		case opHib:
			result = g.flag(source&0xFF00) >> 8
		case opMerge:
			result = g.merge()

		case opMult:
			result = g.product(uint16(int8(source)) * uint16(int8(g.r[n])))
		case opUmult:
			result = g.product((source & 0xFF) * (g.r[n] & 0xFF))
		case opMultImmediate:
			result = g.product(uint16(int8(source)) * uint16(n))
		case opUmultImmediate:
			result = g.product((source & 0xFF) * uint16(n))
		case opFmult:
			result, _ = g.longProduct(source)
		case opLmult:
			result, g.r[regProductLow] = g.longProduct(source)

		case opIbt:
			to, result = n, uint16(int8(g.operand()))
		case opIwt:
			to, result = n, g.operandWord()
		case opLdw:
			result = g.loadWord(g.r[n])
		case opLdb:
			result = g.loadByte(g.r[n])
		case opLm:
			to, result = n, g.loadWord(g.operandWord())
		case opLms:
			to, result = n, g.loadWord(2*uint16(g.operand()))
		case opStw:
			g.storeWord(g.r[n], source)
			goto done
		case opStb:
			g.storeByte(g.r[n], source)
			goto done
		case opSm:
			address := g.operandWord()
			g.storeWord(address, g.r[n])
			goto done
		case opSms:
			address := 2 * uint16(g.operand())
			g.storeWord(address, g.r[n])
			goto done
		case opSbk:
			g.storeWord(g.ramAddress, source)
			goto done
		case opRamb:
			g.awaitRAM()
			g.rambr = uint8(source) & 1
			goto done

		case opGetb:
			result = uint16(g.bufferedROM())
		case opGetbh:
			result = uint16(g.bufferedROM())<<8 | source&0xFF
		case opGetbl:
			result = source&0xFF00 | uint16(g.bufferedROM())
		case opGetbs:
			result = uint16(int8(g.bufferedROM()))
		case opRomb:
			g.awaitROM()
			g.rombr = uint8(source) & bankMask
			goto done

		case opGetc:
			g.setColor(g.bufferedROM())
			goto done
		case opColor:
			g.setColor(uint8(source))
			goto done
		case opCmode:
			g.por = uint8(source) & porBits
			goto done
		case opPlot:
			g.plot()
			goto done
		case opRpix:
			result = g.flag(g.readPixel())
		}
		g.r[to] = result
		if to >= regROMAddress {
			if to == regPC {
				g.r[regPC]--
			} else {
				g.prefetch()
			}
		}
	done:
		g.prefix = prefix{}
	}
}

func (g *GSU) stop() {
	if !g.irq {
		g.irqDelay.Start(g.now)
	}
	g.running, g.irq, g.pipeline, g.prefix = false, true, opcodeNOP, prefix{}
	g.r[regPC]++
}
