package main

import (
	"fmt"
	"strings"
)

// emitter writes one instruction in two halves. The first only looks: it finds
// the operands, adds up the time and may give up. The second, after commit,
// changes the processor and cannot fail.
type emitter struct {
	m, x int // the sizes in bytes of the accumulator and the index registers

	text      strings.Builder
	length    int // of the instruction so far
	idles     int
	costs     []string // the other terms of its time
	guards    []string // conditions under which it gives up
	committed bool
	mdr       string // the last byte on the bus, if not the instruction's own last
	jumps     bool
}

// Write adds a line of code.
func (e *emitter) Write(line []byte) (int, error) { return fmt.Fprintf(&e.text, "%s\n", line) }

// operand takes the instruction's next size bytes, as a uint32.
func (e *emitter) operand(size int) string {
	e.length += size
	return fmt.Sprintf("(bytes>>%d&%s)", 8*(e.length-size), mask(size))
}

// join is the little-endian number made of size bytes.
func join(typeName string, size int, byteAt func(int) string) string {
	terms := []string{fmt.Sprintf("%s(%s)", typeName, byteAt(0))}
	for i := 1; i < size; i++ {
		terms = append(terms, fmt.Sprintf("%s(%s)<<%d", typeName, byteAt(i), 8*i))
	}
	if size == 1 {
		return terms[0]
	}
	return "(" + strings.Join(terms, "|") + ")"
}

// idleIf spends an internal cycle on a condition.
func (e *emitter) idleIf(condition string) {
	name := fmt.Sprintf("penalty%d", len(e.costs))
	fmt.Fprintf(e, "var %s int32\nif %s {\n%[1]s = c.idleCost\n}", name, condition)
	e.costs = append(e.costs, name)
}

// place is some bytes in one page of plain memory.
type place struct {
	name string
	size int
}

func (p place) byteAt(i int) string {
	return strings.Replace(fmt.Sprintf("%s.data[%[1]sAt+%d]", p.name, i), "+0]", "]", 1)
}

// locate plans size accesses from address, in the table "reads" or "writes".
func (e *emitter) locate(name, table, address string, size int) place {
	fmt.Fprintf(e, "%s, %[1]sAt := &c.%s[pageOf(%s)], uint((%[3]s)&pageMask)", name, table, address)
	e.costs = append(e.costs, times(size, name+".cost"))
	if size > 1 {
		e.guards = append(e.guards, fmt.Sprintf("%sAt > PageSize-%d", name, size))
	}
	return place{name, size}
}

func times(n int, cost string) string {
	if n == 1 {
		return cost
	}
	return fmt.Sprintf("%d*%s", n, cost)
}

// pointer reads an address out of bank 0 while the instruction can still give up.
func (e *emitter) pointer(address string, size int) string {
	p := e.locate("pointer", "reads", address, size)
	e.guards = append(e.guards, "pointer.data == nil")
	e.checkGuards()
	return join("uint32", size, p.byteAt)
}

func (e *emitter) checkGuards() {
	fmt.Fprintf(e, "if %s {\nbreak run\n}", strings.Join(e.guards, " || "))
	e.guards = nil
}

// commit gives up unless the whole instruction ends before the horizon. A page
// that is not plain memory costs too much for that.
func (e *emitter) commit() {
	if e.committed {
		return
	}
	e.committed = true
	terms := []string{"now", times(e.length, "code.cost")}
	if e.idles > 0 {
		terms = append(terms, times(e.idles, "c.idleCost"))
	}
	fmt.Fprintf(e, "end := %s", strings.Join(append(terms, e.costs...), "+"))
	e.guards = append(e.guards, "end >= c.horizon")
	e.checkGuards()
	fmt.Fprintf(e, "now = end")
}

// load commits, and is the contents of p as a uint16.
func (e *emitter) load(p place) string {
	e.commit()
	fmt.Fprintf(e, "loaded := %s", join("uint32", p.size, p.byteAt))
	e.mdr = fmt.Sprintf("uint8(loaded>>%d)", 8*(p.size-1))
	return "uint16(loaded)"
}

// store commits and writes value; last is the byte of it that the processor writes last.
func (e *emitter) store(p place, value string, last int) {
	e.commit()
	fmt.Fprintf(e, "stored := %s", value)
	part := func(i int) string {
		return strings.Replace(fmt.Sprintf("uint8(stored>>%d)", 8*i), ">>0)", ")", 1)
	}
	var changes, cells, parts []string
	for i := range p.size {
		cells, parts = append(cells, fmt.Sprintf("memory[%sAt+%d]", p.name, i)), append(parts, part(i))
		changes = append(changes, fmt.Sprintf("(%s^%s)", cells[i], parts[i]))
	}
	fmt.Fprintf(e, "memory := %s.data\nc.loop.changed |= %s", p.name, strings.Join(changes, "|"))
	fmt.Fprintf(e, "%s = %s", strings.Join(cells, ", "), strings.Join(parts, ", "))
	e.mdr = part(last)
}

// setMDR leaves the bus as the instruction's last access did.
func (e *emitter) setMDR() {
	e.commit()
	if e.mdr == "" {
		e.mdr = fmt.Sprintf("uint8(bytes>>%d)", 8*(e.length-1))
	}
	fmt.Fprintf(e, "c.MDR = %s", e.mdr)
}

// jump ends an instruction at offset in the program bank. If hooked holds, it
// is one for CPU.Jumped; if back does, it may have closed an idle loop.
func (e *emitter) jump(offset, hooked, back string) {
	e.setMDR()
	e.jumps = true
	fmt.Fprintf(e, "pc = uint32(c.PB)<<16 | uint32(%s)", offset)
	fmt.Fprintf(e, "if %s {", hooked)
	e.call("c.callJumped(" + back + ")")
	if back != "false" {
		fmt.Fprintf(e, "} else if %s {", back)
		fmt.Fprintf(e, "quickKey := uint64(c.A) | uint64(c.X)<<16 | uint64(c.Y)<<32 | uint64(pc)<<48")
		fmt.Fprintf(e, "if quickKey != c.loop.quickKey {\nc.loop.quickKey, c.loop.recorded = quickKey, false\ncontinue\n}")
		e.call("c.skipIdleTurns()")
	}
	fmt.Fprintf(e, "}")
}

// call keeps no variable alive across the call, or Go would spill it in every instruction.
func (e *emitter) call(call string) {
	fmt.Fprintf(e, "c.Now, c.PC = now, uint16(pc)\n%s\nnow, pc, widths = c.Now, c.programCounter(), c.widthKey()", call)
}

func (e *emitter) finish() string {
	if !e.jumps {
		e.setMDR()
		fmt.Fprintf(e, "pc += %d", e.length)
	}
	return e.text.String()
}
