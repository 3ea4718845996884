package main

import (
	"fmt"
	"strings"
)

// emitter writes one instruction in two halves. The first only looks: it finds
// the operands, adds up the time and may give up. The second, after commit,
// changes the processor and cannot fail.
type emitter struct {
	processor
	m, x int // the sizes in bytes of the accumulator and the index registers
	// access is the case of CPU.access that finishes the instruction if its operand, at address, is not plain memory, or -1.
	access int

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
	return join("in", e.length-size, size)
}

// join is the uint32 made of size bytes of an array, in a form that compiles to the fewest loads.
func join(array string, from, size int) string {
	low := fmt.Sprintf("uint32(%s[%d])", array, from)
	if size > 1 {
		low = fmt.Sprintf("uint32(uint16(%s[%d])|uint16(%[1]s[%[3]d])<<8)", array, from, from+1)
	}
	if size > 2 {
		return fmt.Sprintf("(%s|uint32(%s[%d])<<16)", low, array, from+2)
	}
	return low
}

// idleIf spends an internal cycle on a condition.
func (e *emitter) idleIf(condition string) {
	fmt.Fprintf(e, "var penalty ticks\nif %s {\npenalty = %sIdle\n}", condition, e.name)
	e.costs = append(e.costs, "penalty")
}

// place is some bytes in one page of plain memory. The pointer to them is valid once its cost is known to be small.
type place struct {
	name, page, offset string
	size               int
}

// locate plans size accesses from address, in the table "reads" or "writes".
func (e *emitter) locate(name, table, address string, size int) place {
	fmt.Fprintf(e, "%sPage, %[1]sAt := (%s)>>pageBits, (%[2]s)&pageMask", name, address)
	e.costs = append(e.costs, times(size, fmt.Sprintf("c.%s.cost[%sPage]", table, name)))
	if size > 1 {
		e.guards = append(e.guards, fmt.Sprintf("%sAt > PageSize-%d", name, size))
	}
	return place{name, fmt.Sprintf("unsafe.Pointer(c.%s.data[%sPage])", table, name), name + "At", size}
}

// locateDirect is locate in the direct page, with the cycle that an unaligned D costs.
func (e *emitter) locateDirect(name, table, offset string, size int) place {
	e.costs = append(e.costs, fmt.Sprintf("c.directCache.%s[%d]", table, size))
	return place{name, "c.directCache.data", offset, size}
}

// watched gives up short of a store that may reach the bytes which the SA-1's owner watches.
func (e *emitter) watched(p place) place {
	if e.sliced {
		guards := e.guards
		e.guards = []string{fmt.Sprintf("uintptr(%s)+uintptr(%s)-c.watched < watchedSpan", p.page, p.offset)}
		e.giveUpIfGuarded("goto leave")
		e.guards = guards
	}
	return p
}

func (e *emitter) declare(p place) {
	fmt.Fprintf(e, "%s := (*[%d]byte)(unsafe.Add(%s, %s))", p.name, p.size, p.page, p.offset)
}

func times(n int, cost string) string {
	if n == 1 {
		return cost
	}
	return fmt.Sprintf("%d*%s", n, cost)
}

// pointer reads an address out of p, the last place located, while the instruction can still give up.
func (e *emitter) pointer(p place) string {
	e.guards = append(e.guards, e.costs[len(e.costs)-1]+".clocks() >= unmapped")
	e.giveUpIfGuarded("goto leave")
	e.declare(p)
	return join(p.name, 0, p.size)
}

func (e *emitter) giveUpIfGuarded(how string) {
	if len(e.guards) > 0 {
		fmt.Fprintf(e, "if %s {\n%s\n}", strings.Join(e.guards, " || "), how)
	}
	e.guards = nil
}

func (e *emitter) time() string {
	terms := []string{"now", times(e.length, "cost")}
	if e.idles > 0 {
		terms = append(terms, times(e.idles, e.name+"Idle"))
	}
	return strings.Join(append(terms, e.costs...), "+")
}

// commit gives up unless the whole instruction ends before the horizon. A page
// that is not plain memory costs too much for that.
func (e *emitter) commit() {
	if e.committed {
		return
	}
	e.committed = true
	how := "goto leave"
	if e.access >= 0 {
		how = fmt.Sprintf("kind, operand, fetched, next = %d, address, end-%s, at+%d\ngoto viaBus", e.access, e.costs[len(e.costs)-1], e.length)
	}
	fmt.Fprintf(e, "end := %s", e.time())
	e.guards = append(e.guards, "end >= c.limit")
	e.giveUpIfGuarded(how)
	fmt.Fprintf(e, "now = end")
}

// load commits, and is the contents of p as a uint16.
func (e *emitter) load(p place) string {
	e.commit()
	e.declare(p)
	fmt.Fprintf(e, "loaded := %s", join(p.name, 0, p.size))
	e.mdr = fmt.Sprintf("uint8(loaded>>%d)", 8*(p.size-1))
	return "uint16(loaded)"
}

// store commits and writes value; last is the byte of it that the processor writes last.
func (e *emitter) store(p place, value string, last int) {
	e.commit()
	e.declare(p)
	fmt.Fprintf(e, "stored := uint32(%s)", value)
	part := func(i int) string {
		return strings.Replace(fmt.Sprintf("uint8(stored>>%d)", 8*i), ">>0)", ")", 1)
	}
	var cells, parts []string
	for i := range p.size {
		cells, parts = append(cells, fmt.Sprintf("%s[%d]", p.name, i)), append(parts, part(i))
	}
	stored := "stored"
	if p.size != 2 {
		stored += "&" + mask(p.size)
	}
	fmt.Fprintf(e, "c.loop.changed |= %s ^ %s", join(p.name, 0, p.size), stored)
	fmt.Fprintf(e, "%s = %s", strings.Join(cells, ", "), strings.Join(parts, ", "))
	e.mdr = part(last)
}

// setMDR leaves the bus as the instruction's last access did.
func (e *emitter) setMDR() {
	e.commit()
	if e.mdr == "" {
		e.mdr = fmt.Sprintf("in[%d]", e.length-1)
	}
	fmt.Fprintf(e, "c.MDR = %s", e.mdr)
}

// call ends the instruction with code that needs the processor whole. It keeps
// no variable alive across the call, or Go would spill it in every instruction.
func (e *emitter) call(pc, call string) {
	e.jumps = true
	fmt.Fprintf(e, "%s\n%s\ngoto enter", e.processor.store("now", pc), call)
}

func (e *emitter) nextPC() string { return fmt.Sprintf("c.codePage+uint16(at)+%d", e.length) }

// finish goes on to the next instruction. Its opcode is in the same page, so on
// the console nothing can look at MDR before that fetch replaces it.
func (e *emitter) finish() string {
	if !e.jumps {
		if e.commit(); e.sliced {
			e.setMDR()
		}
		fmt.Fprintf(e, "at += %d", e.length)
	}
	return e.text.String()
}
