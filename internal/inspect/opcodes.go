package inspect

import "strings"

// mode is a way to address an operand.
type mode struct {
	// before and after stand around the operand's number.
	before, after string
	// bytes is the operand's length. An immediate one may have a second.
	bytes int
	// pointer is how many bytes are read to find the data, or -1 if there is no data in memory.
	pointer int
}

const noData = -1

var modes = map[string]mode{
	"":        {pointer: noData},
	"#":       {"#", "", 1, noData},
	"#m":      {"#", "", 1, noData}, // as wide as A
	"#x":      {"#", "", 1, noData}, // as wide as X
	"rel":     {"", "", 1, noData},
	"rell":    {"", "", 2, noData},
	"move":    {"", "", 2, noData},
	"to":      {"", "", 2, noData},
	"tol":     {"", "", 3, noData},
	"word":    {"", "", 2, noData},
	"(a)":     {"(", ")", 2, noData},
	"(a,x)":   {"(", ",X)", 2, noData},
	"[a]":     {"[", "]", 2, noData},
	"push(d)": {"(", ")", 1, noData},
	"d":       {"", "", 1, 0},
	"d,x":     {"", ",X", 1, 0},
	"d,y":     {"", ",Y", 1, 0},
	"d,s":     {"", ",S", 1, 0},
	"a":       {"", "", 2, 0},
	"a,x":     {"", ",X", 2, 0},
	"a,y":     {"", ",Y", 2, 0},
	"l":       {"", "", 3, 0},
	"l,x":     {"", ",X", 3, 0},
	"(d)":     {"(", ")", 1, 2},
	"(d,x)":   {"(", ",X)", 1, 2},
	"(d),y":   {"(", "),Y", 1, 2},
	"(d,s),y": {"(", ",S),Y", 1, 2},
	"[d]":     {"[", "]", 1, 3},
	"[d],y":   {"[", "],Y", 1, 3},
}

// opcodeMap is the 65C816's instruction set, a row for each high digit.
const opcodeMap = `
BRK #|ORA (d,x)|COP #|ORA d,s|TSB d|ORA d|ASL d|ORA [d]|PHP|ORA #m|ASL|PHD|TSB a|ORA a|ASL a|ORA l
BPL rel|ORA (d),y|ORA (d)|ORA (d,s),y|TRB d|ORA d,x|ASL d,x|ORA [d],y|CLC|ORA a,y|INC|TCS|TRB a|ORA a,x|ASL a,x|ORA l,x
JSR to|AND (d,x)|JSL tol|AND d,s|BIT d|AND d|ROL d|AND [d]|PLP|AND #m|ROL|PLD|BIT a|AND a|ROL a|AND l
BMI rel|AND (d),y|AND (d)|AND (d,s),y|BIT d,x|AND d,x|ROL d,x|AND [d],y|SEC|AND a,y|DEC|TSC|BIT a,x|AND a,x|ROL a,x|AND l,x
RTI|EOR (d,x)|WDM #|EOR d,s|MVP move|EOR d|LSR d|EOR [d]|PHA|EOR #m|LSR|PHK|JMP to|EOR a|LSR a|EOR l
BVC rel|EOR (d),y|EOR (d)|EOR (d,s),y|MVN move|EOR d,x|LSR d,x|EOR [d],y|CLI|EOR a,y|PHY|TCD|JML tol|EOR a,x|LSR a,x|EOR l,x
RTS|ADC (d,x)|PER rell|ADC d,s|STZ d|ADC d|ROR d|ADC [d]|PLA|ADC #m|ROR|RTL|JMP (a)|ADC a|ROR a|ADC l
BVS rel|ADC (d),y|ADC (d)|ADC (d,s),y|STZ d,x|ADC d,x|ROR d,x|ADC [d],y|SEI|ADC a,y|PLY|TDC|JMP (a,x)|ADC a,x|ROR a,x|ADC l,x
BRA rel|STA (d,x)|BRL rell|STA d,s|STY d|STA d|STX d|STA [d]|DEY|BIT #m|TXA|PHB|STY a|STA a|STX a|STA l
BCC rel|STA (d),y|STA (d)|STA (d,s),y|STY d,x|STA d,x|STX d,y|STA [d],y|TYA|STA a,y|TXS|TXY|STZ a|STA a,x|STZ a,x|STA l,x
LDY #x|LDA (d,x)|LDX #x|LDA d,s|LDY d|LDA d|LDX d|LDA [d]|TAY|LDA #m|TAX|PLB|LDY a|LDA a|LDX a|LDA l
BCS rel|LDA (d),y|LDA (d)|LDA (d,s),y|LDY d,x|LDA d,x|LDX d,y|LDA [d],y|CLV|LDA a,y|TSX|TYX|LDY a,x|LDA a,x|LDX a,y|LDA l,x
CPY #x|CMP (d,x)|REP #|CMP d,s|CPY d|CMP d|DEC d|CMP [d]|INY|CMP #m|DEX|WAI|CPY a|CMP a|DEC a|CMP l
BNE rel|CMP (d),y|CMP (d)|CMP (d,s),y|PEI push(d)|CMP d,x|DEC d,x|CMP [d],y|CLD|CMP a,y|PHX|STP|JML [a]|CMP a,x|DEC a,x|CMP l,x
CPX #x|SBC (d,x)|SEP #|SBC d,s|CPX d|SBC d|INC d|SBC [d]|INX|SBC #m|NOP|XBA|CPX a|SBC a|INC a|SBC l
BEQ rel|SBC (d),y|SBC (d)|SBC (d,s),y|PEA word|SBC d,x|INC d,x|SBC [d],y|SED|SBC a,y|PLX|XCE|JSR (a,x)|SBC a,x|INC a,x|SBC l,x`

type opcode struct {
	mnemonic, modeName string
	mode
}

var opcodes = func() (table [256]opcode) {
	for i, entry := range strings.Split(strings.ReplaceAll(opcodeMap[1:], "\n", "|"), "|") {
		mnemonic, name, _ := strings.Cut(entry, " ")
		table[i] = opcode{mnemonic, name, modes[name]}
	}
	return table
}()
