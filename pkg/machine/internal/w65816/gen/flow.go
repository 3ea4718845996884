package main

import "fmt"

func (t *table) addFlow() {
	for opcode, taken := range map[int]string{
		0x10: "!c.Negative", 0x30: "c.Negative", 0x50: "!c.Overflow", 0x70: "c.Overflow",
		0x90: "!c.Carry", 0xb0: "c.Carry", 0xd0: "!c.Zero", 0xf0: "c.Zero", 0x80: "",
	} {
		t.add(opcode, "branch", func(e *emitter) { e.branch(taken, 1) })
	}
	t.add(0x82, "BRL", func(e *emitter) { e.branch("", 2) })
	jump := func(opcode int, name string, emit func(*emitter) (target, back string)) {
		t.add(opcode, name, func(e *emitter) {
			e.leaveTimeToWait()
			e.jump(emit(e))
		})
	}
	jump(0x4c, "JMP abs", func(e *emitter) (string, string) {
		fmt.Fprintf(e, "target := %s", e.operand(2))
		return inProgramBank("target"), "uint16(target) < " + e.nextPC()
	})
	jump(0x5c, "JML long", func(e *emitter) (string, string) {
		fmt.Fprintf(e, "target := %s", e.operand(3))
		e.commit()
		fmt.Fprintf(e, "c.PB = in[3]")
		return "target", "uint16(target) < " + e.nextPC()
	})
	jump(0x6c, "JMP (abs)", func(e *emitter) (string, string) {
		return inProgramBank(e.load(e.locate("vector", "reads", e.operand(2), 2))), ""
	})
	jump(0x7c, "JMP (abs,X)", func(e *emitter) (string, string) { return inProgramBank(e.load(e.indexedVector())), "" })
	jump(0xfc, "JSR (abs,X)", func(e *emitter) (string, string) {
		vector, stack := e.indexedVector(), e.stackRoom(2)
		// The pushes come before the last fetch and the vector.
		e.guards = append(e.guards, pushesOnCode, "c.writes.data[stackPage] == c.reads.data[vectorPage]")
		e.pushOn(stack, e.nextPC()+"-1")
		return inProgramBank(e.load(vector)), ""
	})
	jump(0x20, "JSR abs", func(e *emitter) (string, string) {
		fmt.Fprintf(e, "target := %s", e.operand(2))
		e.idles++
		e.push(e.nextPC()+"-1", 2)
		return inProgramBank("target"), ""
	})
	jump(0x22, "JSL", func(e *emitter) (string, string) {
		fmt.Fprintf(e, "target := %s", e.operand(3))
		e.idles++
		stack := e.stackRoom(3)
		e.guards = append(e.guards, pushesOnCode) // the bank is fetched after the first push
		e.pushOn(stack, inProgramBank(e.nextPC()+"-1"))
		fmt.Fprintf(e, "c.PB = uint8(target>>16)")
		return "target", ""
	})
	jump(0x60, "RTS", func(e *emitter) (string, string) {
		e.idles++
		return inProgramBank(e.pull(2) + "+1"), ""
	})
	jump(0x6b, "RTL", func(e *emitter) (string, string) {
		address := e.pull(3)
		fmt.Fprintf(e, "c.PB = uint8(loaded>>16)")
		return inProgramBank(address + "+1"), ""
	})
}

const pushesOnCode = "unsafe.Pointer(c.writes.data[stackPage]) == code"

func inProgramBank(offset string) string { return "(uint32(c.PB)<<16|uint32(" + offset + "))" }

func (e *emitter) indexedVector() place {
	e.idles++
	return e.locate("vector", "reads", inProgramBank("uint16("+e.operand(2)+")+c.X"), 2)
}

// leaveTimeToWait counts the SA-1's wait after a jump into ROM. waitInROM takes it back if there is none.
func (e *emitter) leaveTimeToWait() {
	if e.sliced {
		e.costs = append(e.costs, "c.jumpWait")
	}
}

func (e *emitter) waitInROM(target, unless string) {
	if e.sliced {
		fmt.Fprintf(e, "if %s!inSA1ROM(%s) {\nnow -= c.jumpWait\n}", unless, target)
	}
}

// jump ends an instruction at a 24-bit address. If back holds, it may have closed an idle loop.
func (e *emitter) jump(target, back string) {
	e.setMDR()
	e.jumps = true
	fmt.Fprintf(e, "pc = %s", target)
	e.waitInROM("pc", "")
	if back != "" {
		e.lookForIdleLoop(back, "uint16(pc)")
	}
	fmt.Fprintf(e, "goto jump")
}

func (e *emitter) lookForIdleLoop(back, pc string) {
	fmt.Fprintf(e, "if %s {\nquickKey := uint64(c.A) | uint64(c.X)<<16 | uint64(c.Y)<<32 | uint64(%s)<<48", back, pc)
	fmt.Fprintf(e, "if quickKey == c.loop.quickKey {")
	e.call(pc, "c.skipIdleTurns()")
	fmt.Fprintf(e, "}\nc.loop.quickKey, c.loop.recorded = quickKey, false\n}")
}

// branch may leave at outside the page, which the next instruction's first test finds.
func (e *emitter) branch(taken string, size int) {
	offset := e.operand(size)
	if taken != "" {
		untaken := &emitter{processor: e.processor, access: -1, length: e.length}
		fmt.Fprintf(e, "if !(%s) {\n%scontinue\n}", taken, untaken.finish())
	}
	e.idles++
	e.leaveTimeToWait()
	e.setMDR()
	e.jumps = true
	fmt.Fprintf(e, "offset := int%d(%s)\nat += %d + uint(offset)", 8*size, offset, e.length)
	const pc = "c.codePage+uint16(at)"
	e.waitInROM(inProgramBank(pc), "at&1 == 0 || ")
	e.lookForIdleLoop("offset < 0", pc)
}
