package w65816

// Run executes instructions until Yield or Halt is set.
//
// Each case is one line because Go stops inlining into a function of 5,000
// nodes, even with a profile.
func (c *CPU) Run() {
	for {
		if c.Now < c.fetchHorizon && !c.Emulation {
			c.fastPath()
		}
		var op uint16
		address := c.programCounter()
		data, cost := c.ReadPage(address)
		if end := c.Now + cost; end < c.fetchHorizon {
			value := data[address&pageMask]
			c.PC++
			c.Cycles++
			c.Now, c.MDR, op = end, value, uint16(value)
		} else {
			op = c.begin()
		}
		switch op {
		case 0x00:
			c.brk()
		case 0x01:
			c.ora(c.loadM(c.indirectX()))
		case 0x02:
			c.cop()
		case 0x03:
			c.ora(c.loadM(c.stackRelative()))
		case 0x04:
			c.writeBack(c.tsb(c.modify(c.direct())))
		case 0x05:
			c.ora(c.loadM(c.direct()))
		case 0x06:
			c.writeBack(c.asl(c.modify(c.direct())))
		case 0x07:
			c.ora(c.loadM(c.indirectLong()))
		case 0x08:
			c.pushByte(c.status()) // PHP
		case 0x09:
			c.ora(c.immediateM())
		case 0x0a:
			c.setA(c.asl(c.modifyA()))
		case 0x0b:
			c.phd()
		case 0x0c:
			c.writeBack(c.tsb(c.modify(c.absolute())))
		case 0x0d:
			c.ora(c.loadM(c.absolute()))
		case 0x0e:
			c.writeBack(c.asl(c.modify(c.absolute())))
		case 0x0f:
			c.ora(c.loadM(c.absoluteLong()))
		case 0x10:
			c.branch(!c.Negative) // BPL
		case 0x11:
			c.ora(c.loadM(c.indirectY()))
		case 0x12:
			c.ora(c.loadM(c.indirect()))
		case 0x13:
			c.ora(c.loadM(c.stackIndirectY()))
		case 0x14:
			c.writeBack(c.trb(c.modify(c.direct())))
		case 0x15:
			c.ora(c.loadM(c.directX()))
		case 0x16:
			c.writeBack(c.asl(c.modify(c.directX())))
		case 0x17:
			c.ora(c.loadM(c.indirectLongY()))
		case 0x18:
			c.setFlag(&c.Carry, false) // CLC
		case 0x19:
			c.ora(c.loadM(c.absoluteY()))
		case 0x1a:
			c.setA(c.inc(c.modifyA()))
		case 0x1b:
			c.setStack(c.A) // TCS
		case 0x1c:
			c.writeBack(c.trb(c.modify(c.absolute())))
		case 0x1d:
			c.ora(c.loadM(c.absoluteX()))
		case 0x1e:
			c.writeBack(c.asl(c.modify(c.absoluteXWrite())))
		case 0x1f:
			c.ora(c.loadM(c.absoluteLongX()))
		case 0x20:
			c.jsr()
		case 0x21:
			c.and(c.loadM(c.indirectX()))
		case 0x22:
			c.jsl()
		case 0x23:
			c.and(c.loadM(c.stackRelative()))
		case 0x24:
			c.bit(c.loadM(c.direct()))
		case 0x25:
			c.and(c.loadM(c.direct()))
		case 0x26:
			c.writeBack(c.rol(c.modify(c.direct())))
		case 0x27:
			c.and(c.loadM(c.indirectLong()))
		case 0x28:
			c.plp()
		case 0x29:
			c.and(c.immediateM())
		case 0x2a:
			c.setA(c.rol(c.modifyA()))
		case 0x2b:
			c.pld()
		case 0x2c:
			c.bit(c.loadM(c.absolute()))
		case 0x2d:
			c.and(c.loadM(c.absolute()))
		case 0x2e:
			c.writeBack(c.rol(c.modify(c.absolute())))
		case 0x2f:
			c.and(c.loadM(c.absoluteLong()))
		case 0x30:
			c.branch(c.Negative) // BMI
		case 0x31:
			c.and(c.loadM(c.indirectY()))
		case 0x32:
			c.and(c.loadM(c.indirect()))
		case 0x33:
			c.and(c.loadM(c.stackIndirectY()))
		case 0x34:
			c.bit(c.loadM(c.directX()))
		case 0x35:
			c.and(c.loadM(c.directX()))
		case 0x36:
			c.writeBack(c.rol(c.modify(c.directX())))
		case 0x37:
			c.and(c.loadM(c.indirectLongY()))
		case 0x38:
			c.setFlag(&c.Carry, true) // SEC
		case 0x39:
			c.and(c.loadM(c.absoluteY()))
		case 0x3a:
			c.setA(c.dec(c.modifyA()))
		case 0x3b:
			c.A = c.flag(c.implied(c.S), wordWide) // TSC
		case 0x3c:
			c.bit(c.loadM(c.absoluteX()))
		case 0x3d:
			c.and(c.loadM(c.absoluteX()))
		case 0x3e:
			c.writeBack(c.rol(c.modify(c.absoluteXWrite())))
		case 0x3f:
			c.and(c.loadM(c.absoluteLongX()))
		case 0x40:
			c.rti()
		case 0x41:
			c.eor(c.loadM(c.indirectX()))
		case 0x42:
			c.fetch() // WDM
		case 0x43:
			c.eor(c.loadM(c.stackRelative()))
		case 0x44:
			c.move(-1) // MVP
		case 0x45:
			c.eor(c.loadM(c.direct()))
		case 0x46:
			c.writeBack(c.lsr(c.modify(c.direct())))
		case 0x47:
			c.eor(c.loadM(c.indirectLong()))
		case 0x48:
			c.pushRegister(c.A, c.ShortM) // PHA
		case 0x49:
			c.eor(c.immediateM())
		case 0x4a:
			c.setA(c.lsr(c.modifyA()))
		case 0x4b:
			c.pushByte(c.PB) // PHK
		case 0x4c:
			c.jump(c.fetchWord()) // JMP abs
		case 0x4d:
			c.eor(c.loadM(c.absolute()))
		case 0x4e:
			c.writeBack(c.lsr(c.modify(c.absolute())))
		case 0x4f:
			c.eor(c.loadM(c.absoluteLong()))
		case 0x50:
			c.branch(!c.Overflow) // BVC
		case 0x51:
			c.eor(c.loadM(c.indirectY()))
		case 0x52:
			c.eor(c.loadM(c.indirect()))
		case 0x53:
			c.eor(c.loadM(c.stackIndirectY()))
		case 0x54:
			c.move(1) // MVN
		case 0x55:
			c.eor(c.loadM(c.directX()))
		case 0x56:
			c.writeBack(c.lsr(c.modify(c.directX())))
		case 0x57:
			c.eor(c.loadM(c.indirectLongY()))
		case 0x58:
			c.setInterruptFlag(false) // CLI
		case 0x59:
			c.eor(c.loadM(c.absoluteY()))
		case 0x5a:
			c.pushRegister(c.Y, c.ShortX) // PHY
		case 0x5b:
			c.D = c.flag(c.implied(c.A), wordWide) // TCD
		case 0x5c:
			c.jumpLong(c.absoluteLong()) // JML long
		case 0x5d:
			c.eor(c.loadM(c.absoluteX()))
		case 0x5e:
			c.writeBack(c.lsr(c.modify(c.absoluteXWrite())))
		case 0x5f:
			c.eor(c.loadM(c.absoluteLongX()))
		case 0x60:
			c.rts()
		case 0x61:
			c.adc(c.loadM(c.indirectX()))
		case 0x62:
			c.per()
		case 0x63:
			c.adc(c.loadM(c.stackRelative()))
		case 0x64:
			c.stz(c.direct())
		case 0x65:
			c.adc(c.loadM(c.direct()))
		case 0x66:
			c.writeBack(c.ror(c.modify(c.direct())))
		case 0x67:
			c.adc(c.loadM(c.indirectLong()))
		case 0x68:
			c.lda(c.pullRegister(c.ShortM)) // PLA
		case 0x69:
			c.adc(c.immediateM())
		case 0x6a:
			c.setA(c.ror(c.modifyA()))
		case 0x6b:
			c.rtl()
		case 0x6c:
			c.land(c.readWord(uint32(c.fetchWord()) | inBank0)) // JMP (abs)
		case 0x6d:
			c.adc(c.loadM(c.absolute()))
		case 0x6e:
			c.writeBack(c.ror(c.modify(c.absolute())))
		case 0x6f:
			c.adc(c.loadM(c.absoluteLong()))
		case 0x70:
			c.branch(c.Overflow) // BVS
		case 0x71:
			c.adc(c.loadM(c.indirectY()))
		case 0x72:
			c.adc(c.loadM(c.indirect()))
		case 0x73:
			c.adc(c.loadM(c.stackIndirectY()))
		case 0x74:
			c.stz(c.directX())
		case 0x75:
			c.adc(c.loadM(c.directX()))
		case 0x76:
			c.writeBack(c.ror(c.modify(c.directX())))
		case 0x77:
			c.adc(c.loadM(c.indirectLongY()))
		case 0x78:
			c.setInterruptFlag(true) // SEI
		case 0x79:
			c.adc(c.loadM(c.absoluteY()))
		case 0x7a:
			c.ldy(c.pullRegister(c.ShortX)) // PLY
		case 0x7b:
			c.A = c.flag(c.implied(c.D), wordWide) // TDC
		case 0x7c:
			c.land(c.indexedVector(c.fetchWord())) // JMP (abs,X)
		case 0x7d:
			c.adc(c.loadM(c.absoluteX()))
		case 0x7e:
			c.writeBack(c.ror(c.modify(c.absoluteXWrite())))
		case 0x7f:
			c.adc(c.loadM(c.absoluteLongX()))
		case 0x80:
			c.branch(true) // BRA
		case 0x81:
			c.sta(c.indirectX())
		case 0x82:
			c.brl()
		case 0x83:
			c.sta(c.stackRelative())
		case 0x84:
			c.sty(c.direct())
		case 0x85:
			c.sta(c.direct())
		case 0x86:
			c.stx(c.direct())
		case 0x87:
			c.sta(c.indirectLong())
		case 0x88:
			c.ldy(c.implied(c.Y - 1)) // DEY
		case 0x89:
			c.test(c.immediateM()) // BIT #
		case 0x8a:
			c.lda(c.implied(c.X)) // TXA
		case 0x8b:
			c.pushByte(c.DB) // PHB
		case 0x8c:
			c.sty(c.absolute())
		case 0x8d:
			c.sta(c.absolute())
		case 0x8e:
			c.stx(c.absolute())
		case 0x8f:
			c.sta(c.absoluteLong())
		case 0x90:
			c.branch(!c.Carry) // BCC
		case 0x91:
			c.sta(c.indirectYWrite())
		case 0x92:
			c.sta(c.indirect())
		case 0x93:
			c.sta(c.stackIndirectY())
		case 0x94:
			c.sty(c.directX())
		case 0x95:
			c.sta(c.directX())
		case 0x96:
			c.stx(c.directY())
		case 0x97:
			c.sta(c.indirectLongY())
		case 0x98:
			c.lda(c.implied(c.Y)) // TYA
		case 0x99:
			c.sta(c.absoluteYWrite())
		case 0x9a:
			c.setStack(c.X) // TXS
		case 0x9b:
			c.ldy(c.implied(c.X)) // TXY
		case 0x9c:
			c.stz(c.absolute())
		case 0x9d:
			c.sta(c.absoluteXWrite())
		case 0x9e:
			c.stz(c.absoluteXWrite())
		case 0x9f:
			c.sta(c.absoluteLongX())
		case 0xa0:
			c.ldy(c.immediateX())
		case 0xa1:
			c.lda(c.loadM(c.indirectX()))
		case 0xa2:
			c.ldx(c.immediateX())
		case 0xa3:
			c.lda(c.loadM(c.stackRelative()))
		case 0xa4:
			c.ldy(c.loadX(c.direct()))
		case 0xa5:
			c.lda(c.loadM(c.direct()))
		case 0xa6:
			c.ldx(c.loadX(c.direct()))
		case 0xa7:
			c.lda(c.loadM(c.indirectLong()))
		case 0xa8:
			c.ldy(c.implied(c.A)) // TAY
		case 0xa9:
			c.lda(c.immediateM())
		case 0xaa:
			c.ldx(c.implied(c.A)) // TAX
		case 0xab:
			c.plb()
		case 0xac:
			c.ldy(c.loadX(c.absolute()))
		case 0xad:
			c.lda(c.loadM(c.absolute()))
		case 0xae:
			c.ldx(c.loadX(c.absolute()))
		case 0xaf:
			c.lda(c.loadM(c.absoluteLong()))
		case 0xb0:
			c.branch(c.Carry) // BCS
		case 0xb1:
			c.lda(c.loadM(c.indirectY()))
		case 0xb2:
			c.lda(c.loadM(c.indirect()))
		case 0xb3:
			c.lda(c.loadM(c.stackIndirectY()))
		case 0xb4:
			c.ldy(c.loadX(c.directX()))
		case 0xb5:
			c.lda(c.loadM(c.directX()))
		case 0xb6:
			c.ldx(c.loadX(c.directY()))
		case 0xb7:
			c.lda(c.loadM(c.indirectLongY()))
		case 0xb8:
			c.setFlag(&c.Overflow, false) // CLV
		case 0xb9:
			c.lda(c.loadM(c.absoluteY()))
		case 0xba:
			c.ldx(c.implied(c.S)) // TSX
		case 0xbb:
			c.ldx(c.implied(c.Y)) // TYX
		case 0xbc:
			c.ldy(c.loadX(c.absoluteX()))
		case 0xbd:
			c.lda(c.loadM(c.absoluteX()))
		case 0xbe:
			c.ldx(c.loadX(c.absoluteY()))
		case 0xbf:
			c.lda(c.loadM(c.absoluteLongX()))
		case 0xc0:
			c.cpy(c.immediateX())
		case 0xc1:
			c.cmp(c.loadM(c.indirectX()))
		case 0xc2:
			c.changeStatus(false) // REP
		case 0xc3:
			c.cmp(c.loadM(c.stackRelative()))
		case 0xc4:
			c.cpy(c.loadX(c.direct()))
		case 0xc5:
			c.cmp(c.loadM(c.direct()))
		case 0xc6:
			c.writeBack(c.dec(c.modify(c.direct())))
		case 0xc7:
			c.cmp(c.loadM(c.indirectLong()))
		case 0xc8:
			c.ldy(c.implied(c.Y + 1)) // INY
		case 0xc9:
			c.cmp(c.immediateM())
		case 0xca:
			c.ldx(c.implied(c.X - 1)) // DEX
		case 0xcb:
			c.suspend(waiting) // WAI
		case 0xcc:
			c.cpy(c.loadX(c.absolute()))
		case 0xcd:
			c.cmp(c.loadM(c.absolute()))
		case 0xce:
			c.writeBack(c.dec(c.modify(c.absolute())))
		case 0xcf:
			c.cmp(c.loadM(c.absoluteLong()))
		case 0xd0:
			c.branch(!c.Zero) // BNE
		case 0xd1:
			c.cmp(c.loadM(c.indirectY()))
		case 0xd2:
			c.cmp(c.loadM(c.indirect()))
		case 0xd3:
			c.cmp(c.loadM(c.stackIndirectY()))
		case 0xd4:
			c.pushLastWord(c.readWord(c.direct())) // PEI
		case 0xd5:
			c.cmp(c.loadM(c.directX()))
		case 0xd6:
			c.writeBack(c.dec(c.modify(c.directX())))
		case 0xd7:
			c.cmp(c.loadM(c.indirectLongY()))
		case 0xd8:
			c.setFlag(&c.Decimal, false) // CLD
		case 0xd9:
			c.cmp(c.loadM(c.absoluteY()))
		case 0xda:
			c.pushRegister(c.X, c.ShortX) // PHX
		case 0xdb:
			c.suspend(stopped) // STP
		case 0xdc:
			c.jumpLong(c.readLongPointer(c.fetchWord())) // JML [abs]
		case 0xdd:
			c.cmp(c.loadM(c.absoluteX()))
		case 0xde:
			c.writeBack(c.dec(c.modify(c.absoluteXWrite())))
		case 0xdf:
			c.cmp(c.loadM(c.absoluteLongX()))
		case 0xe0:
			c.cpx(c.immediateX())
		case 0xe1:
			c.sbc(c.loadM(c.indirectX()))
		case 0xe2:
			c.changeStatus(true) // SEP
		case 0xe3:
			c.sbc(c.loadM(c.stackRelative()))
		case 0xe4:
			c.cpx(c.loadX(c.direct()))
		case 0xe5:
			c.sbc(c.loadM(c.direct()))
		case 0xe6:
			c.writeBack(c.inc(c.modify(c.direct())))
		case 0xe7:
			c.sbc(c.loadM(c.indirectLong()))
		case 0xe8:
			c.ldx(c.implied(c.X + 1)) // INX
		case 0xe9:
			c.sbc(c.immediateM())
		case 0xea:
			c.finalIdle() // NOP
		case 0xeb:
			c.xba()
		case 0xec:
			c.cpx(c.loadX(c.absolute()))
		case 0xed:
			c.sbc(c.loadM(c.absolute()))
		case 0xee:
			c.writeBack(c.inc(c.modify(c.absolute())))
		case 0xef:
			c.sbc(c.loadM(c.absoluteLong()))
		case 0xf0:
			c.branch(c.Zero) // BEQ
		case 0xf1:
			c.sbc(c.loadM(c.indirectY()))
		case 0xf2:
			c.sbc(c.loadM(c.indirect()))
		case 0xf3:
			c.sbc(c.loadM(c.stackIndirectY()))
		case 0xf4:
			c.pushLastWord(c.fetchWord()) // PEA
		case 0xf5:
			c.sbc(c.loadM(c.directX()))
		case 0xf6:
			c.writeBack(c.inc(c.modify(c.directX())))
		case 0xf7:
			c.sbc(c.loadM(c.indirectLongY()))
		case 0xf8:
			c.setFlag(&c.Decimal, true) // SED
		case 0xf9:
			c.sbc(c.loadM(c.absoluteY()))
		case 0xfa:
			c.ldx(c.pullRegister(c.ShortX)) // PLX
		case 0xfb:
			c.xce()
		case 0xfc:
			c.jsrIndexed()
		case 0xfd:
			c.sbc(c.loadM(c.absoluteX()))
		case 0xfe:
			c.writeBack(c.inc(c.modify(c.absoluteXWrite())))
		case 0xff:
			c.sbc(c.loadM(c.absoluteLongX()))
		case opInterrupt:
			c.interrupt()
		case opReturn:
			return
		}
	}
}
