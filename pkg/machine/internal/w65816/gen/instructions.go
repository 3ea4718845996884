package main

import (
	"fmt"
	"slices"
	"strings"
)

type instruction struct {
	name string
	emit func(*emitter)
	// access is the interpreter's code for the operand at address, if the fast path may hand over there.
	access string
}

type table [256]instruction

func (t *table) add(opcode int, name string, emit func(*emitter)) {
	t[opcode] = instruction{name: name, emit: emit}
}

// accesses lists each kind of access once.
func (t *table) accesses() (kinds []string) {
	for _, in := range t {
		if in.access != "" && !slices.Contains(kinds, in.access) {
			kinds = append(kinds, in.access)
		}
	}
	return kinds
}

// instructions is what the fast path covers: all that games run often. The rest is left to the interpreter.
func instructions() *table {
	t := new(table)
	t.addAccumulatorGroup()
	t.addModifiers()
	t.addIndexAndStores()
	t.addImplied()
	t.addStack()
	t.addFlow()
	return t
}

func (t *table) read(r reader, immediate int, modes map[int]mode) {
	use := func(e *emitter, value func() string) {
		if r.binary {
			e.guards = append(e.guards, "c.Decimal")
			e.giveUpIfGuarded("goto leave")
		}
		operand := value()
		e.commit()
		fmt.Fprintf(e, "value := %s", operand)
		r.emit(e)
	}
	if immediate >= 0 {
		t.add(immediate, r.name+" #", func(e *emitter) {
			use(e, func() string { return "uint16(" + e.operand(r.size(e)) + ")" })
		})
	}
	for opcode, m := range modes {
		t.add(opcode, r.name+" "+m.name, func(e *emitter) {
			use(e, func() string { return e.load(m.locate(e, "source", "reads", r.size(e))) })
		})
		if m.reachesPorts {
			t[opcode].access = fmt.Sprintf("c.%s(c.loadOperand(address, %s))", strings.ToLower(r.name), shortFlag(r.name))
		}
	}
}

func (t *table) write(name string, r register, modes map[int]mode) {
	for opcode, m := range modes {
		t.add(opcode, name+" "+m.name, func(e *emitter) {
			e.store(e.watched(m.locate(e, "target", "writes", r.size(e))), r.name, r.size(e)-1)
		})
		if m.reachesPorts {
			t[opcode].access = fmt.Sprintf("c.storeOperand(address, %s, %s)", r.name, shortFlag(name))
		}
	}
}

// shortFlag says whether the operand of the named instruction is one byte.
func shortFlag(name string) string {
	if strings.ContainsAny(name, "XY") {
		return "c.ShortX"
	}
	return "c.ShortM"
}

func accumulatorModes(base int) map[int]mode {
	return map[int]mode{
		base + 0x03: stackRelative, base + 0x05: direct, base + 0x07: indirectLong, base + 0x0d: absolute,
		base + 0x0f: absoluteLong, base + 0x11: indirectY, base + 0x12: indirect, base + 0x13: stackIndirectY, base + 0x15: directX,
		base + 0x17: indirectLongY, base + 0x19: absoluteY, base + 0x1d: absoluteX, base + 0x1f: absoluteLongX,
	}
}

func (t *table) addAccumulatorGroup() {
	for base, r := range map[int]reader{
		0x00: load("ORA", regA, "c.A|value"), 0x20: load("AND", regA, "c.A&value"), 0x40: load("EOR", regA, "c.A^value"),
		0x60: add("ADC", false), 0xa0: load("LDA", regA, "value"), 0xc0: compare("CMP", regA), 0xe0: add("SBC", true),
	} {
		t.read(r, base+0x09, accumulatorModes(base))
	}
	t.write("STA", regA, accumulatorModes(0x80))
	t.read(bitImmediate, 0x89, nil)
	t.read(bit, -1, map[int]mode{0x24: direct, 0x2c: absolute, 0x34: directX, 0x3c: absoluteX})
}

func (t *table) modify(op modifier, modes map[int]mode) {
	for opcode, m := range modes {
		t.add(opcode, op.name+" "+m.name, func(e *emitter) {
			operand := m.emit(e, true)
			target := e.watched(operand("target", "writes", e.m))
			source := operand("source", "reads", e.m)
			if e.idles++; m.name == direct.name {
				e.costs[len(e.costs)-1] += "-c.directCache.penalty" // which both costs include
			}
			fmt.Fprintf(e, "value := %s", e.load(source))
			result := op.emit(e)
			if !op.keepsFlags {
				e.flags(result, e.m)
				result = "result"
			}
			e.store(target, result, 0)
		})
	}
}

func (t *table) addModifiers() {
	for _, each := range []struct {
		op                modifier
		base, accumulator int
	}{
		{shift("ASL", true, false), 0x00, 0x0a}, {shift("ROL", true, true), 0x20, 0x2a},
		{shift("LSR", false, false), 0x40, 0x4a}, {shift("ROR", false, true), 0x60, 0x6a},
		{step("DEC", "value-1"), 0xc0, 0x3a}, {step("INC", "value+1"), 0xe0, 0x1a},
	} {
		base := each.base
		t.modify(each.op, map[int]mode{base + 0x06: direct, base + 0x0e: absolute, base + 0x16: directX, base + 0x1e: absoluteX})
		t.implied(each.accumulator, each.op.name+" A", func(e *emitter) {
			fmt.Fprintf(e, "value := c.A & %s", mask(e.m))
			e.assign(regA, each.op.emit(e))
		})
	}
	t.modify(testAnd("TSB", "value|c.A"), map[int]mode{0x04: direct, 0x0c: absolute})
	t.modify(testAnd("TRB", "value&^c.A"), map[int]mode{0x14: direct, 0x1c: absolute})
}

func (t *table) addIndexAndStores() {
	t.read(load("LDX", regX, "value"), 0xa2, map[int]mode{0xa6: direct, 0xae: absolute, 0xb6: directY, 0xbe: absoluteY})
	t.read(load("LDY", regY, "value"), 0xa0, map[int]mode{0xa4: direct, 0xac: absolute, 0xb4: directX, 0xbc: absoluteX})
	t.read(compare("CPX", regX), 0xe0, map[int]mode{0xe4: direct, 0xec: absolute})
	t.read(compare("CPY", regY), 0xc0, map[int]mode{0xc4: direct, 0xcc: absolute})
	t.write("STX", regX, map[int]mode{0x86: direct, 0x8e: absolute, 0x96: directY})
	t.write("STY", regY, map[int]mode{0x84: direct, 0x8c: absolute, 0x94: directX})
	t.write("STZ", zero, map[int]mode{0x64: direct, 0x74: directX, 0x9c: absolute, 0x9e: absoluteX})
	for opcode, step := range map[int]string{0x44: "-1", 0x54: "1"} {
		t.add(opcode, "block move", func(e *emitter) {
			e.jumps = true
			fmt.Fprintf(e, "%s\nif c.moveBlock(in[1], in[2], %s, 3*cost+2*%sIdle) {\ngoto enter\n}\nreturn",
				e.processor.store("now", "c.codePage+uint16(at)"), step, e.name)
		})
	}
}

func (t *table) implied(opcode int, name string, emit func(*emitter)) {
	t.add(opcode, name, func(e *emitter) {
		e.idles++
		e.commit()
		emit(e)
	})
}

func (t *table) addImplied() {
	wholeA := register{"(c.A)", fixed(2)}
	for _, each := range []struct {
		opcode int
		name   string
		to     register
		from   string
	}{
		{0x88, "DEY", regY, "c.Y-1"}, {0xc8, "INY", regY, "c.Y+1"}, {0xca, "DEX", regX, "c.X-1"}, {0xe8, "INX", regX, "c.X+1"},
		{0x8a, "TXA", regA, "c.X"}, {0x98, "TYA", regA, "c.Y"}, {0xaa, "TAX", regX, "c.A"}, {0xa8, "TAY", regY, "c.A"},
		{0x9b, "TXY", regY, "c.X"}, {0xbb, "TYX", regX, "c.Y"}, {0xba, "TSX", regX, "c.S"},
		{0x7b, "TDC", wholeA, "c.D"}, {0x3b, "TSC", wholeA, "c.S"},
	} {
		t.implied(each.opcode, each.name, func(e *emitter) { e.assign(each.to, each.from) })
	}
	t.implied(0x5b, "TCD", func(e *emitter) { e.setD("c.A") })
	t.implied(0xb8, "CLV", func(e *emitter) { fmt.Fprintf(e, "c.Overflow = false") })
	t.implied(0x9a, "TXS", func(e *emitter) { fmt.Fprintf(e, "c.S = c.X") })
	t.implied(0x18, "CLC", func(e *emitter) { fmt.Fprintf(e, "c.Carry = false") })
	t.implied(0x38, "SEC", func(e *emitter) { fmt.Fprintf(e, "c.Carry = true") })
	t.implied(0x1b, "TCS", func(e *emitter) { fmt.Fprintf(e, "c.S = c.A") })
	t.implied(0xea, "NOP", func(*emitter) {})
	t.add(0xeb, "XBA", func(e *emitter) {
		e.idles += 2
		e.commit()
		fmt.Fprintf(e, "c.A = c.A<<8 | c.A>>8")
		e.flags("c.A", 1)
	})
	t.add(0xc2, "REP", func(e *emitter) { e.changeStatus(false) })
	t.add(0xe2, "SEP", func(e *emitter) { e.changeStatus(true) })
}

// setD starts again, so that the new direct page is cached.
func (e *emitter) setD(value string) {
	e.assign(regD, value)
	e.setMDR()
	e.call(e.nextPC(), "")
}

func (e *emitter) changeStatus(set bool) {
	fmt.Fprintf(e, "bits := %s", e.operand(1))
	e.idles++
	e.guards = append(e.guards, "bits&^(flagM|flagX|flagC) != 0")
	e.commit()
	width, change, shorten := "wordWide", "&^=", ""
	if set {
		width, change, shorten = "byteWide", "|=", "c.X, c.Y = c.X&0xff, c.Y&0xff"
	}
	fmt.Fprintf(e, "if bits&flagM != 0 {\nc.ShortM, c.m = %t, %s\n}", set, width)
	fmt.Fprintf(e, "if bits&flagX != 0 {\nc.ShortX, c.x = %t, %s\n%s\n}", set, width, shorten)
	fmt.Fprintf(e, "if bits&flagC != 0 {\nc.Carry = %t\n}", set)
	fmt.Fprintf(e, "widths %s uint(bits&(flagM|flagX)) << widthShift", change)
}

func (e *emitter) stackRoom(size int) place {
	return e.watched(e.locate("stack", "writes", fmt.Sprintf("uint32(c.S-%d)", size-1), size))
}

func (e *emitter) pushOn(stack place, value string) {
	e.store(stack, value, 0)
	fmt.Fprintf(e, "c.S -= %d", stack.size)
}

func (e *emitter) push(value string, size int) { e.pushOn(e.stackRoom(size), value) }

func (e *emitter) pull(size int) string {
	e.idles += 2
	value := e.load(e.locate("stack", "reads", "uint32(c.S+1)", size))
	fmt.Fprintf(e, "c.S += %d", size)
	return value
}

func (t *table) addStack() {
	for opcode, r := range map[int]register{0x48: regA, 0xda: regX, 0x5a: regY, 0x0b: regD, 0x8b: regDB, 0x4b: regPB} {
		t.add(opcode, "push "+r.name[2:], func(e *emitter) {
			e.idles++
			e.push(r.name, r.size(e))
		})
	}
	for opcode, r := range map[int]register{0x68: regA, 0xfa: regX, 0x7a: regY, 0xab: regDB} {
		t.add(opcode, "pull "+r.name[2:], func(e *emitter) { e.assign(r, e.pull(r.size(e))) })
	}
	t.add(0x2b, "PLD", func(e *emitter) { e.setD(e.pull(2)) })
	t.add(0xf4, "PEA", func(e *emitter) { e.push(e.operand(2), 2) })
	t.add(0xd4, "PEI", func(e *emitter) {
		source, stack := direct.locate(e, "source", "reads", 2), e.stackRoom(2)
		e.pushOn(stack, e.load(source))
	})
	t.add(0x08, "PHP", func(e *emitter) {
		e.idles++
		e.push("uint8(widths>>widthShift)|bitOf(c.Carry)|bitOf(c.Zero)*flagZ|bitOf(c.NoIRQ)*flagI|"+
			"bitOf(c.Decimal)*flagD|bitOf(c.Overflow)*flagV|bitOf(c.Negative)*flagN", 1)
	})
	t.add(0x28, "PLP", func(e *emitter) {
		status := e.pull(1)
		e.setMDR()
		e.call(e.nextPC(), "c.setStatus(uint8("+status+"))")
	})
}
