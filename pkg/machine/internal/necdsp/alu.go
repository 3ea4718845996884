package necdsp

// The ALU field of OP.
const (
	aluNOP = iota
	aluOR
	aluAND
	aluXOR
	aluSUB
	aluADD
	aluSBB
	aluADC
	aluDEC
	aluINC
	aluCMP // complement
	aluSHR1
	aluSHL1
	aluSHL2
	aluSHL4
	aluXCHG
)

func bit(flag bool) uint16 {
	if flag {
		return 1
	}
	return 0
}

// compute applies a function other than aluNOP. The carry that comes in is the other accumulator's.
func (a *accumulator) compute(function uint32, p uint16, carryIn bool) {
	q := a.value
	// The exact result, as unsigned and as signed numbers give it.
	unsigned, signed := int32(q), int32(int16(q))
	switch function {
	case aluSUB:
		a.setSum(unsigned-int32(p), signed-int32(int16(p)))
	case aluADD:
		a.setSum(unsigned+int32(p), signed+int32(int16(p)))
	case aluSBB:
		borrow := int32(bit(carryIn))
		a.setSum(unsigned-int32(p)-borrow, signed-int32(int16(p))-borrow)
	case aluADC:
		carry := int32(bit(carryIn))
		a.setSum(unsigned+int32(p)+carry, signed+int32(int16(p))+carry)
	case aluDEC:
		a.setSum(unsigned-1, signed-1)
	case aluINC:
		a.setSum(unsigned+1, signed+1)
	case aluOR:
		a.setBits(q|p, false)
	case aluAND:
		a.setBits(q&p, false)
	case aluXOR:
		a.setBits(q^p, false)
	case aluCMP:
		a.setBits(^q, false)
	case aluSHR1:
		a.setBits(uint16(signed>>1), q&1 != 0)
	case aluSHL1:
		a.setBits(q<<1|bit(carryIn), signed < 0)
	case aluSHL2:
		a.setBits(q<<2|3, false)
	case aluSHL4:
		a.setBits(q<<4|15, false)
	case aluXCHG:
		a.setBits(q<<8|q>>8, false)
	}
}

// set stores a result. S1 follows the sign until an overflow, and then keeps that overflow's direction.
func (a *accumulator) set(result uint16) {
	a.value, a.z, a.s0 = result, result == 0, int16(result) < 0
	if !a.ov1 {
		a.s1 = a.s0
	}
}

func (a *accumulator) setBits(result uint16, carry bool) {
	a.set(result)
	a.c, a.ov0, a.ov1 = carry, false, false
}

// setSum leaves OV1 set while a series of sums is out of range: a second overflow
// clears it only if that is in the other direction.
func (a *accumulator) setSum(unsigned, signed int32) {
	a.set(uint16(unsigned))
	a.c, a.ov0 = unsigned>>16 != 0, signed != int32(int16(signed))
	if a.ov0 {
		a.ov1 = a.s0 == a.s1
	}
}
