package spc700

// The fast path's table of opcodes. The numbers are those of opcodes.go, which
// gives their mnemonics.

// An instruction is an opcode as FastPath sees it. The timing is taken from the
// opcode's cycles, so the two interpreters cannot disagree about it.
type instruction struct {
	mode   mode
	op     op
	cycles uint8 // with a branch taken
	readAt uint8 // the cycle, from 1, that reads the operand; 0 for none
	// The first cycles that read and write data, or else the last cycle.
	firstRead, firstWrite uint8
	// arg is a bit mask or a small number, and want what the masked bits should be.
	arg, want uint8
}

type mode uint8

const (
	modeByCycles mode = iota // rare: left to the cycle interpreter
	modeImplied
	modeImmediate
	modeTarget // two bytes that are not read through
	modeDirect
	modeDirectX
	modeDirectY
	modeAbsolute
	modeAbsoluteX
	modeAbsoluteY
	modePointerX
	modeIndirectX
	modeIndirectY
	modeDirectImmediate
	modeDirectDirect
	modeAbsoluteBit
)

type op uint8

// The order within the first three groups is that of the opcode rows.
const (
	opOR op = iota
	opAND
	opEOR
	opCMP
	opADC
	opSBC

	opORMemory
	opANDMemory
	opEORMemory
	opCMPMemory
	opADCMemory
	opSBCMemory

	opASL
	opROL
	opLSR
	opROR
	opDEC
	opINC

	opASLA
	opROLA
	opLSRA
	opRORA
	opDECA
	opINCA

	opLoadA
	opLoadX
	opLoadY
	opCMPX
	opCMPY
	opStoreA
	opStoreX
	opStoreY
	opStoreSource
	opChangeBit
	opTestBits
	opLoadCarry
	opLoadStepping
	opStoreStepping
	opINX
	opINY
	opDEX
	opDEY
	opTAX
	opTAY
	opTXA
	opTYA
	opFlags
	opXCN
	opMUL
	opDIV
	opLoadWord
	opStoreWord
	opADDW
	opSUBW
	opCMPW
	opStepWord
	opPushA
	opPushX
	opPushY
	opPushPSW
	opPullA
	opPullX
	opPullY
	opPullPSW
	opBranch
	opBranchBit
	opCBNE
	opDBNZ
	opDBNZY
	opJump
	opJumpIndirect
	opCall
	opTableCall
	opPageCall
	opReturn
)

var instructions [256]instruction

// This follows the package's own init, which defines the programs.
func init() {
	decodeRows()
	decodeSingles()
	for opcode := range instructions {
		in := &instructions[opcode]
		for _, c := range programs[opcode] {
			in.cycles++
			if in.firstRead == 0 && (c.kind == Read && c.at == atAddress || !c.more) {
				in.firstRead = in.cycles
			}
			if in.firstWrite == 0 && (c.kind == Write && c.at == atAddress || !c.more) {
				in.firstWrite = in.cycles
			}
			if c.kind == Read && c.at == atAddress && (in.readAt == 0 || in.operandIsLastRead()) {
				in.readAt = in.cycles
			}
			if !c.more {
				break
			}
		}
	}
	// MOV d,d alone among the stores reads something other than its target.
	const opcodeMOVDirectDirect = 0xFA
	instructions[opcodeMOVDirectDirect].readAt = 0
}

func (in *instruction) operandIsLastRead() bool {
	return in.mode == modeIndirectX || in.mode == modeIndirectY || in.mode == modeDirectDirect
}

func decodeAs(opcode int, m mode, o op) { instructions[opcode] = instruction{mode: m, op: o} }

func decodeMasked(opcode int, m mode, o op, arg, want uint8) {
	instructions[opcode] = instruction{mode: m, op: o, arg: arg, want: want}
}

func decodeRows() {
	for n, o := range [8]op{opOR, opAND, opEOR, opCMP, opADC, opSBC, opStoreA, opLoadA} {
		row, bit := n<<rowShift, uint8(1)<<n
		for i, m := range []mode{modeDirect, modeAbsolute, modePointerX, modeIndirectX} {
			decodeAs(row+0x04+i, m, o)
		}
		for i, m := range []mode{modeDirectX, modeAbsoluteX, modeAbsoluteY, modeIndirectY} {
			decodeAs(row+0x14+i, m, o)
		}
		decodeMasked(row|0x02, modeDirect, opChangeBit, bit, bit)
		decodeMasked(row|0x12, modeDirect, opChangeBit, bit, 0)
		decodeMasked(row|0x03, modeDirect, opBranchBit, bit, bit)
		decodeMasked(row|0x13, modeDirect, opBranchBit, bit, 0)
		if o > opSBC {
			continue
		}
		decodeAs(row|0x08, modeImmediate, o)
		decodeAs(row|0x09, modeDirectDirect, opORMemory+op(n))
		decodeAs(row|0x18, modeDirectImmediate, opORMemory+op(n))
		decodeAs(row|0x0B, modeDirect, opASL+op(n))
		decodeAs(row|0x0C, modeAbsolute, opASL+op(n))
		decodeAs(row|0x1B, modeDirectX, opASL+op(n))
		decodeAs(row|0x1C, modeImplied, opASLA+op(n))
	}
	for n := range 16 {
		decodeMasked(n<<4|0x01, modeImplied, opTableCall, uint8(2*n), 0)
	}
	for n, flag := range branchFlags {
		decodeMasked(n<<6|0x10, modeImmediate, opBranch, flag, 0)
		decodeMasked(n<<6|0x30, modeImmediate, opBranch, flag, flag)
	}
}

func decodeSingles() {
	for _, in := range []struct {
		opcode int
		mode   mode
		op     op
	}{
		{0xE8, modeImmediate, opLoadA},
		{0xCD, modeImmediate, opLoadX}, {0xF8, modeDirect, opLoadX}, {0xF9, modeDirectY, opLoadX}, {0xE9, modeAbsolute, opLoadX},
		{0x8D, modeImmediate, opLoadY}, {0xEB, modeDirect, opLoadY}, {0xFB, modeDirectX, opLoadY}, {0xEC, modeAbsolute, opLoadY},
		{0xC8, modeImmediate, opCMPX}, {0x3E, modeDirect, opCMPX}, {0x1E, modeAbsolute, opCMPX},
		{0xAD, modeImmediate, opCMPY}, {0x7E, modeDirect, opCMPY}, {0x5E, modeAbsolute, opCMPY},
		{0xD8, modeDirect, opStoreX}, {0xD9, modeDirectY, opStoreX}, {0xC9, modeAbsolute, opStoreX},
		{0xCB, modeDirect, opStoreY}, {0xDB, modeDirectX, opStoreY}, {0xCC, modeAbsolute, opStoreY},
		{0x8F, modeDirectImmediate, opStoreSource}, {0xFA, modeDirectDirect, opStoreSource},
		{0xBF, modePointerX, opLoadStepping}, {0xAF, modePointerX, opStoreStepping}, {0x4F, modeImmediate, opPageCall},
		{0xAA, modeAbsoluteBit, opLoadCarry},
		{0x3D, modeImplied, opINX}, {0xFC, modeImplied, opINY}, {0x1D, modeImplied, opDEX}, {0xDC, modeImplied, opDEY},
		{0x5D, modeImplied, opTAX}, {0xFD, modeImplied, opTAY}, {0x7D, modeImplied, opTXA}, {0xDD, modeImplied, opTYA},
		{0x9F, modeImplied, opXCN}, {0xCF, modeImplied, opMUL}, {0x9E, modeImplied, opDIV},
		{0xBA, modeDirect, opLoadWord}, {0xDA, modeDirect, opStoreWord},
		{0x7A, modeDirect, opADDW}, {0x9A, modeDirect, opSUBW}, {0x5A, modeDirect, opCMPW},
		{0x2D, modeImplied, opPushA}, {0x4D, modeImplied, opPushX}, {0x6D, modeImplied, opPushY}, {0x0D, modeImplied, opPushPSW},
		{0xAE, modeImplied, opPullA}, {0xCE, modeImplied, opPullX}, {0xEE, modeImplied, opPullY}, {0x8E, modeImplied, opPullPSW},
		{0x2F, modeImmediate, opBranch}, {0x2E, modeDirect, opCBNE}, {0xDE, modeDirectX, opCBNE},
		{0x6E, modeDirect, opDBNZ}, {0xFE, modeImmediate, opDBNZY},
		{0x5F, modeTarget, opJump}, {0x1F, modeAbsoluteX, opJumpIndirect}, {0x3F, modeTarget, opCall}, {0x6F, modeImplied, opReturn},
	} {
		decodeAs(in.opcode, in.mode, in.op)
	}
	decodeMasked(0x3A, modeDirect, opStepWord, 1, 0)
	decodeMasked(0x1A, modeDirect, opStepWord, 0xFF, 0)
	decodeMasked(0x0E, modeAbsolute, opTestBits, 0, 0xFF)
	decodeMasked(0x4E, modeAbsolute, opTestBits, 0, 0)
	for _, f := range flagInstructions {
		decodeMasked(f.opcode, modeImplied, opFlags, f.off, f.toggle)
	}
}
