package gsu

// action is what a step does with its operands a and b.
type action uint8

const (
	doNothing action = iota
	doMove
	doMoves
	doCount // adds without carry or overflow: INC and DEC
	doAdd
	doAdc
	doSub
	doSbc
	doAnd
	doBic
	doOr
	doXor
	doLsr
	doAsr
	doDiv2
	doRol
	doRor
	doSwap
	doSex
	doLob
	doHib
	doMerge
	doMult
	doUmult
	doFmult
	doLmult

	doLdw // b is the address in these four
	doLdb
	doStw
	doStb
	doRamb
	doRomb
	doGetb
	doGetbh
	doGetbl
	doGetbs
	doGetc
	doColor
	doCmode
	doPlot
	doRpix

	doPrefetch
	doMoveAndPrefetch
	doCountAndPrefetch
	doAddAndPrefetch

	// The branches are in the order of their opcodes.
	doIfLess
	doIfZero
	doIfNegative
	doIfCarry
	doIfOverflow
	doLoop

	// With a case for the last of actionCount values, the switch needs no test of its range.
	doJump action = actionCount - 1
)

const actionCount = 64

// actions is for the operations that take the source register as a, and register n or n itself as b.
var actions = [opRpix + 1]struct {
	action              action
	immediate, noResult bool
}{
	opAdd: {action: doAdd}, opAddImmediate: {action: doAdd, immediate: true},
	opAdc: {action: doAdc}, opAdcImmediate: {action: doAdc, immediate: true},
	opSub: {action: doSub}, opSubImmediate: {action: doSub, immediate: true},
	opAnd: {action: doAnd}, opAndImmediate: {action: doAnd, immediate: true},
	opBic: {action: doBic}, opBicImmediate: {action: doBic, immediate: true},
	opOr: {action: doOr}, opOrImmediate: {action: doOr, immediate: true},
	opXor: {action: doXor}, opXorImmediate: {action: doXor, immediate: true},
	opMult: {action: doMult}, opMultImmediate: {action: doMult, immediate: true},
	opUmult: {action: doUmult}, opUmultImmediate: {action: doUmult, immediate: true},

	opSbc: {action: doSbc}, opFmult: {action: doFmult}, opLmult: {action: doLmult}, opMerge: {action: doMerge},
	opLsr: {action: doLsr}, opAsr: {action: doAsr}, opDiv2: {action: doDiv2}, opRol: {action: doRol}, opRor: {action: doRor},
	opSwap: {action: doSwap}, opSex: {action: doSex}, opLob: {action: doLob}, opHib: {action: doHib},
	opLdw: {action: doLdw}, opLdb: {action: doLdb}, opRpix: {action: doRpix},
	opGetb: {action: doGetb}, opGetbh: {action: doGetbh}, opGetbl: {action: doGetbl}, opGetbs: {action: doGetbs},

	opCmp: {action: doSub, noResult: true}, opLoop: {action: doLoop, noResult: true},
	opStw: {action: doStw, noResult: true}, opStb: {action: doStb, noResult: true}, opSbk: {action: doStw, noResult: true},
	opRamb: {action: doRamb, noResult: true}, opRomb: {action: doRomb, noResult: true},
	opGetc: {action: doGetc, noResult: true}, opColor: {action: doColor, noResult: true},
	opCmode: {action: doCmode, noResult: true}, opPlot: {action: doPlot, noResult: true},
}

var withPrefetch = [actionCount]action{doMove: doMoveAndPrefetch, doCount: doCountAndPrefetch, doAdd: doAddAndPrefetch}

// maxFolded is the most instructions in a step. It also ends a loop of jumps.
const maxFolded = 8

// decoder follows execute through the instructions of one step.
type decoder struct {
	g    *GSU
	step *step
	// at has the address of the next fetch as its pc.
	at      place
	needs   needs
	clocks  int32
	refusal needs // why the step cannot run, if it cannot
}

// decodeStep leaves s as it is if its code lies in a line that has yet to be loaded.
func (g *GSU) decodeStep(s *step) {
	d := decoder{g: g, step: s, at: s.start}
	for range maxFolded {
		if d.instruction(); s.action != doNothing || d.refusal != 0 {
			break
		}
	}
	if d.refusal != 0 {
		s.action, s.needs = doNothing, d.refusal
		return
	}
	s.needs, s.clocks = d.needs, d.clocks
	d.link()
}

// fetch gives the byte in the pipeline and refills it.
func (d *decoder) fetch() uint8 {
	g, view, value, pc := d.g, d.g.fast.views.current, d.at.pipeline, d.at.pc
	switch {
	case d.refusal != 0:
	case pc-g.cbr < cacheSize && view.copiedLines&lineBit(pc) == 0:
		d.refusal = needsDecoding
	case pc-g.cbr < cacheSize:
		d.at.pipeline = view.cache[pc%cacheSize]
		d.needs |= needs(lineBit(pc))
		d.clocks += g.cycle
	case inRAM(g.pbr) || d.clocks > 0 && d.needs&needsIdleROM == 0: // a step can wait for the ROM only at its start
		d.refusal = needsInterpreter
	default:
		d.at.pipeline = g.peek(g.pbr, pc)
		d.needs |= needsROM | needsIdleROM
		d.clocks += g.access
	}
	d.at.pc++
	return value
}

func (d *decoder) fetchWord() uint16 {
	low := d.fetch()
	return uint16(d.fetch())<<8 | uint16(low)
}

func (d *decoder) constant(operand int, value uint16) *uint16 {
	d.step.constants[operand] = value
	return &d.step.constants[operand]
}

// register is an operand. R15 is not kept up to date between steps, but its value is known.
func (d *decoder) register(operand int, n uint8) *uint16 {
	if n&regMask == regPC {
		return d.constant(operand, d.at.pc-1)
	}
	return &d.g.r[n&regMask]
}

// instruction decodes one more. Unless it gives the step an action, the step goes on.
func (d *decoder) instruction() {
	const a, b = 0, 1
	g, s, p := d.g, d.step, &d.at.prefix
	opcode := d.fetch()
	op, n := operations[p.alt&(alt1|alt2)][opcode], opcode&regMask
	d.needs |= needs(op.buses()) << busShift
	s.action, s.a, s.b, s.result = actions[op].action, d.register(a, p.sreg), d.register(b, n), &g.r[p.dreg&regMask]
	if actions[op].immediate {
		s.b = d.constant(b, uint16(n))
	}
	if actions[op].noResult {
		s.result = &g.fast.discarded
	}
	switch op {
	case opAlt:
		p.alt, p.with = p.alt|opcode&(alt1|alt2), false
		return
	case opWith:
		p.sreg, p.dreg, p.with = n, n, true
		return
	case opTo:
		if !p.with {
			p.dreg = n
			return
		}
		s.action, s.result = doMove, &g.r[n]
	case opFrom:
		if !p.with {
			p.sreg = n
			return
		}
		s.action = doMoves
	case opBranch:
		d.branch(opcode)
		return
	case opJmp:
		s.action, s.a, s.result = doMove, s.b, &g.r[regPC]
	case opLink:
		s.action, s.a, s.result = doMove, d.constant(a, d.at.pc-1+uint16(n)), &g.r[regLink]
	case opStop, opLjmp:
		d.leaveToInterpreter()
	case opCache:
		if g.cbr != (d.at.pc-1)&^(lineSize-1) {
			d.leaveToInterpreter()
		}
	case opInc:
		s.action, s.constants[b], s.result = doCount, 1, &g.r[n]
	case opDec:
		s.action, s.constants[b], s.result = doCount, 0xFFFF, &g.r[n]
	case opNot:
		s.action, s.b = doXor, d.constant(b, 0xFFFF)
	case opMult, opUmult, opMultImmediate, opUmultImmediate:
		d.clocks += g.productClocks()
	case opFmult, opLmult:
		d.clocks += g.longProductClocks()
	case opIbt:
		d.load(n, uint16(int8(d.fetch())))
	case opIwt:
		d.load(n, d.fetchWord())
	case opLm:
		s.action, s.b, s.result = doLdw, d.constant(b, d.fetchWord()), &g.r[n]
	case opLms:
		s.action, s.b, s.result = doLdw, d.constant(b, 2*uint16(d.fetch())), &g.r[n]
	case opSm:
		d.store(n, d.fetchWord())
	case opSms:
		d.store(n, 2*uint16(d.fetch()))
	case opSbk:
		s.b = &g.ramAddress
	case opPlot:
		d.needs |= needsRAM
	}
	*p = prefix{}
}

func (d *decoder) leaveToInterpreter() {
	if d.refusal == 0 {
		d.refusal = needsInterpreter
	}
}

func (d *decoder) load(n uint8, value uint16) {
	if s := d.step; n == regPC {
		d.at.pc = value
	} else {
		s.action, s.a, s.result = doMove, d.constant(0, value), &d.g.r[n]
	}
}

func (d *decoder) store(n uint8, address uint16) {
	s := d.step
	s.action, s.a, s.b, s.result = doStw, d.register(0, n), d.constant(1, address), &d.g.fast.discarded
}

// branch leaves in the step's constants where it goes on with its flag clear and set.
func (d *decoder) branch(opcode uint8) {
	const bra, bge = 0x05, 0x06
	offset := int8(d.fetch())
	target := d.at.pc - 1 + uint16(offset)
	if opcode == bra {
		d.at.pc = target
		return
	}
	s := d.step
	s.action, s.constants = doIfLess+action(opcode-bge)/2, [2]uint16{d.at.pc, d.at.pc}
	s.constants[opcode&1] = target
}

// link joins the step to those that follow it.
func (d *decoder) link() {
	g, s := d.g, d.step
	from := func(pc uint16) *step { return g.fast.steps.find(s.view, place{d.at.prefix, pc, d.at.pipeline}) }
	if s.action >= doIfLess && s.action <= doIfOverflow {
		s.next, s.taken = from(s.constants[0]), from(s.constants[1])
		return
	}
	s.next = from(d.at.pc)
	s.taken = s.next
	finish := func(action action) {
		s.next = g.fast.steps.add()
		*s.next = step{action: action, finishes: true, view: s.view, a: s.result, next: s.taken, taken: s.taken}
	}
	switch {
	case s.action == doNothing:
	case s.result == &g.r[regPC] && s.action == doMove:
		s.action = doJump
	case s.result == &g.r[regPC]:
		finish(doJump)
	case s.result == &g.r[regROMAddress] && withPrefetch[s.action] != doNothing:
		s.action = withPrefetch[s.action]
	case s.result == &g.r[regROMAddress]:
		finish(doPrefetch)
	}
}
