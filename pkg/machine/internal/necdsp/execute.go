package necdsp

import (
	"encoding/binary"
	"math/bits"
)

// An instruction has 24 bits, of which the top two give its kind.
const (
	kindOP = iota
	kindRT // OP, and then a return
	kindJP
	kindLD
)

// The SRC field of OP: what drives the internal data bus.
const (
	srcTRB = iota
	srcA
	srcB
	srcTR
	srcDP
	srcRP
	srcRO
	srcSGN
	srcDR
	srcDRNF
	srcSR
	srcSIM
	srcSIL
	srcK
	srcL
	srcMEM
)

// The DST field of OP and LD: what takes it.
const (
	dstNON = iota
	dstA
	dstB
	dstTR
	dstDP
	dstRP
	dstDR
	dstSR
	dstSOL
	dstSOM
	dstK
	dstKLR
	dstKLM
	dstL
	dstTRB
	dstMEM
)

// The P field of OP: the ALU's second input.
const (
	pRAM = iota
	pIDB
	pM
	pN
)

// The DPL field of OP.
const (
	dpNOP = iota
	dpINC
	dpDEC
	dpCLR
)

const (
	bitAccumulatorB = 1 << 15
	bitRPDEC        = 1 << 8
	pointerFields   = 0x7F00 // DPL, DPH and RPDEC

	dpLow = 0x0F
)

// execute runs this many instructions.
func (d *DSP) execute(count int) {
	for ; count > 0; count-- {
		op := d.program[d.pc&d.pcMask]
		d.pc = (d.pc + 1) & d.pcMask
		kind, dst := op>>22, op&15
		if kind == kindJP {
			d.jump(op)
			continue
		}

		bus := uint16(op >> 6)
		if kind != kindLD {
			bus = d.source(op >> 4 & 15)
			if function := op >> 16 & 15; function != aluNOP {
				q, other := &d.a, &d.b
				if op&bitAccumulatorB != 0 {
					q, other = other, q
				}
				q.compute(function, d.secondInput(op>>20&3, bus), other.c)
			}
		}
		if dst != dstNON {
			d.move(dst, bus)
		}
		if kind != kindLD && op&pointerFields != 0 {
			d.stepPointers(op)
		}
		if kind == kindRT {
			d.sp = (d.sp - 1) & d.spMask
			d.pc = d.stack[d.sp]
		}
	}
}

func (d *DSP) word(dp uint16) uint16 { return binary.LittleEndian.Uint16(d.ram[2*int(dp&d.dpMask):]) }

// product is M and N, which the multiplier has ready after every instruction.
func (d *DSP) product() uint32 { return uint32(int32(int16(d.k))*int32(int16(d.l))) << 1 }

func (d *DSP) secondInput(p uint32, bus uint16) uint16 {
	switch p {
	case pRAM:
		return d.word(d.dp)
	case pIDB:
		return bus
	case pM:
		return uint16(d.product() >> 16)
	}
	return uint16(d.product())
}

func (d *DSP) source(src uint32) uint16 {
	switch src {
	case srcTRB:
		return d.trb
	case srcA:
		return d.a.value
	case srcB:
		return d.b.value
	case srcTR:
		return d.tr
	case srcDP:
		return d.dp
	case srcRP:
		return d.rp
	case srcRO:
		return d.data[d.rp&d.rpMask]
	case srcSGN: // the limit that A has overflowed
		return 0x8000 - bit(d.a.s1)
	case srcDR:
		d.sr |= srRQM
		return d.dr
	case srcDRNF:
		return d.dr
	case srcSR:
		return d.sr
	case srcK:
		return d.k
	case srcL:
		return d.l
	case srcMEM:
		return d.word(d.dp)
	}
	return 0 // srcSIM and srcSIL: no board connects the serial port
}

func (d *DSP) move(dst uint32, value uint16) {
	switch dst {
	case dstA:
		d.a.value = value
	case dstB:
		d.b.value = value
	case dstTR:
		d.tr = value
	case dstDP:
		d.dp = value & d.dpMask
	case dstRP:
		d.rp = value & d.rpMask
	case dstDR:
		d.dr = value
		d.sr |= srRQM
	case dstSR:
		d.sr = d.sr&^srWritable | value&srWritable
	case dstSOL:
		d.so = bits.Reverse16(value)
	case dstSOM:
		d.so = value
	case dstK:
		d.k = value
	case dstKLR:
		d.k, d.l = value, d.data[d.rp&d.rpMask]
	case dstKLM:
		d.k, d.l = d.word(d.dp|0x40), value
	case dstL:
		d.l = value
	case dstTRB:
		d.trb = value
	case dstMEM:
		binary.LittleEndian.PutUint16(d.ram[2*int(d.dp&d.dpMask):], value)
		d.stores++
	}
}

// stepPointers leaves alone a pointer that the instruction has just loaded.
func (d *DSP) stepPointers(op uint32) {
	if op&15 != dstDP {
		low := d.dp
		switch op >> 13 & 3 {
		case dpINC:
			low++
		case dpDEC:
			low--
		case dpCLR:
			low = 0
		}
		d.dp = (d.dp&^dpLow | low&dpLow) ^ uint16(op>>9&15)<<4
	}
	if op&bitRPDEC != 0 && op&15 != dstRP {
		d.rp = (d.rp - 1) & d.rpMask
	}
}
