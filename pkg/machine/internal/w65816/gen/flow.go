package main

import "fmt"

const hooked = "c.Jumped != nil"

func (t *table) addFlow() {
	for opcode, taken := range map[int]string{
		0x10: "!c.Negative", 0x30: "c.Negative", 0x50: "!c.Overflow", 0x70: "c.Overflow",
		0x90: "!c.Carry", 0xb0: "c.Carry", 0xd0: "!c.Zero", 0xf0: "c.Zero", 0x80: "",
	} {
		t[opcode] = instruction{"branch", func(e *emitter) { e.branch(taken) }}
	}
	t[0x4c] = instruction{"JMP abs", func(e *emitter) {
		fmt.Fprintf(e, "target, next := uint16(%s), uint16(pc)+3", e.operand(2))
		e.jump("target", hooked, "target < next")
	}}
	t[0x20] = instruction{"JSR abs", func(e *emitter) {
		fmt.Fprintf(e, "target := %s", e.operand(2))
		e.idles++
		e.push("pc+2", 2)
		e.jump("target", hooked, "false")
	}}
	t[0x22] = instruction{"JSL", func(e *emitter) {
		fmt.Fprintf(e, "target := %s", e.operand(3))
		e.idles++
		e.guards = append(e.guards, "stack.data == code.data") // the bank is fetched after the first push
		e.push("pc+3", 3)
		fmt.Fprintf(e, "c.PB = uint8(target>>16)")
		e.jump("uint16(target)", hooked, "false")
	}}
	t[0x60] = instruction{"RTS", func(e *emitter) {
		e.idles++
		e.jump(e.pull(2)+"+1", hooked, "false")
	}}
	t[0x6b] = instruction{"RTL", func(e *emitter) {
		address := e.pull(3)
		fmt.Fprintf(e, "c.PB = uint8(loaded>>16)")
		e.jump(address+"+1", hooked, "false")
	}}
}

func (e *emitter) branch(taken string) {
	fmt.Fprintf(e, "offset := int8(%s)", e.operand(1))
	if taken != "" {
		untaken := &emitter{length: e.length}
		fmt.Fprintf(e, "if !(%s) {\n%scontinue\n}", taken, untaken.finish())
	}
	e.idles++
	e.jump("uint16(pc)+2+uint16(offset)", hooked+" && pc&1 != 0", "offset < 0")
}
