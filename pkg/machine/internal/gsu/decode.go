package gsu

// operation is what an opcode does under its ALT prefix. Its low nibble is the operand n.
type operation uint8

const (
	opStop operation = iota
	opNop
	opCache
	opLsr
	opRol
	opBranch
	opTo
	opWith
	opFrom
	opAlt
	opLoop
	opPlot
	opColor
	opCmode
	opSwap
	opNot
	opAdd
	opAdc
	opAddImmediate
	opAdcImmediate
	opSub
	opSbc
	opSubImmediate
	opCmp
	opMerge
	opAnd
	opBic
	opAndImmediate
	opBicImmediate
	opOr
	opXor
	opOrImmediate
	opXorImmediate
	opMult
	opUmult
	opMultImmediate
	opUmultImmediate
	opFmult
	opLmult
	opLink
	opSex
	opAsr
	opDiv2
	opRor
	opJmp
	opLjmp
	opLob
	opHib
	opInc
	opDec
	opIbt
	opIwt
	opRamb
	opRomb

	// These read the ROM buffer.
	opGetc
	opGetb
	opGetbh
	opGetbl
	opGetbs

	// These use the RAM.
	opStw
	opStb
	opLdw
	opLdb
	opSbk
	opLms
	opSms
	opLm
	opSm
	opRpix
)

const opcodeSTOP, opcodeNOP = 0x00, 0x01

// instructionSet lists ranges of opcodes with their operations under no prefix,
// ALT1, ALT2 and ALT3. A short list repeats: a prefix without meaning is ignored.
var instructionSet = []struct {
	first, last uint8
	by          []operation
}{
	{0x00, 0x00, []operation{opStop}},
	{0x01, 0x01, []operation{opNop}},
	{0x02, 0x02, []operation{opCache}},
	{0x03, 0x03, []operation{opLsr}},
	{0x04, 0x04, []operation{opRol}},
	{0x05, 0x0F, []operation{opBranch}},
	{0x10, 0x1F, []operation{opTo}},
	{0x20, 0x2F, []operation{opWith}},
	{0x30, 0x3B, []operation{opStw, opStb}},
	{0x3C, 0x3C, []operation{opLoop}},
	{0x3D, 0x3F, []operation{opAlt}},
	{0x40, 0x4B, []operation{opLdw, opLdb}},
	{0x4C, 0x4C, []operation{opPlot, opRpix}},
	{0x4D, 0x4D, []operation{opSwap}},
	{0x4E, 0x4E, []operation{opColor, opCmode}},
	{0x4F, 0x4F, []operation{opNot}},
	{0x50, 0x5F, []operation{opAdd, opAdc, opAddImmediate, opAdcImmediate}},
	{0x60, 0x6F, []operation{opSub, opSbc, opSubImmediate, opCmp}},
	{0x70, 0x70, []operation{opMerge}},
	{0x71, 0x7F, []operation{opAnd, opBic, opAndImmediate, opBicImmediate}},
	{0x80, 0x8F, []operation{opMult, opUmult, opMultImmediate, opUmultImmediate}},
	{0x90, 0x90, []operation{opSbk}},
	{0x91, 0x94, []operation{opLink}},
	{0x95, 0x95, []operation{opSex}},
	{0x96, 0x96, []operation{opAsr, opDiv2}},
	{0x97, 0x97, []operation{opRor}},
	{0x98, 0x9D, []operation{opJmp, opLjmp}},
	{0x9E, 0x9E, []operation{opLob}},
	{0x9F, 0x9F, []operation{opFmult, opLmult}},
	{0xA0, 0xAF, []operation{opIbt, opLms, opSms, opLms}},
	{0xB0, 0xBF, []operation{opFrom}},
	{0xC0, 0xC0, []operation{opHib}},
	{0xC1, 0xCF, []operation{opOr, opXor, opOrImmediate, opXorImmediate}},
	{0xD0, 0xDE, []operation{opInc}},
	{0xDF, 0xDF, []operation{opGetc, opGetc, opRamb, opRomb}},
	{0xE0, 0xEE, []operation{opDec}},
	{0xEF, 0xEF, []operation{opGetb, opGetbh, opGetbl, opGetbs}},
	{0xF0, 0xFF, []operation{opIwt, opLm, opSm, opLm}},
}

var operations = func() (table [4][256]operation) {
	for _, row := range instructionSet {
		for alt := range table {
			for opcode := int(row.first); opcode <= int(row.last); opcode++ {
				table[alt][opcode] = row.by[alt%len(row.by)]
			}
		}
	}
	return table
}()

func (g *GSU) decode(opcode uint8) operation { return operations[g.prefix.alt&(alt1|alt2)][opcode] }

// length counts the opcode and its operand bytes.
func (op operation) length() uint16 {
	switch op {
	case opBranch, opIbt, opLms, opSms:
		return 2
	case opIwt, opLm, opSm:
		return 3
	}
	return 1
}

// buses is the bits of SCMR that the operation needs for its data.
func (op operation) buses() uint8 {
	switch {
	case op >= opStw:
		return scmrRAN
	case op >= opGetc:
		return scmrRON
	}
	return 0
}
