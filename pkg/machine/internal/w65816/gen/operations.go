package main

import "fmt"

// A register is as wide as the accumulator, as the index registers, or fixed.
type register struct {
	name string
	size func(*emitter) int
}

func sizeM(e *emitter) int { return e.m }
func sizeX(e *emitter) int { return e.x }
func fixed(size int) func(*emitter) int {
	return func(*emitter) int { return size }
}

var (
	regA  = register{"c.A", sizeM}
	regX  = register{"c.X", sizeX}
	regY  = register{"c.Y", sizeX}
	regD  = register{"c.D", fixed(2)}
	regDB = register{"c.DB", fixed(1)}
	regPB = register{"c.PB", fixed(1)}
	zero  = register{"0", sizeM}
)

func mask(size int) string { return fmt.Sprintf("%#x", 1<<(8*size)-1) }
func sign(size int) string { return fmt.Sprintf("%#x", 1<<(8*size-1)) }

// flags declares result, cut to size, and sets N and Z from it.
func (e *emitter) flags(value string, size int) {
	fmt.Fprintf(e, "result := uint%d(%s)\nc.Zero, c.Negative = result == 0, int%[1]d(result) < 0", 8*size, value)
}

// assign sets a register, and N and Z.
func (e *emitter) assign(r register, value string) {
	e.flags(value, r.size(e))
	switch {
	case r.name == regDB.name:
		fmt.Fprintf(e, "c.DB = result")
	case r.name == regA.name && e.m == 1:
		fmt.Fprintf(e, "c.A = c.A&0xff00 | uint16(result)")
	default:
		fmt.Fprintf(e, "%s = uint16(result)", r.name)
	}
}

// A reader uses an operand, which is declared as value.
type reader struct {
	name   string
	size   func(*emitter) int
	binary bool // it gives up in decimal mode
	emit   func(*emitter)
}

func load(name string, r register, value string) reader {
	return reader{name: name, size: r.size, emit: func(e *emitter) { e.assign(r, value) }}
}

func compare(name string, r register) reader {
	return reader{name: name, size: r.size, emit: func(e *emitter) {
		fmt.Fprintf(e, "c.Carry = %s&%s >= value", r.name, mask(r.size(e)))
		e.flags(r.name+"-value", r.size(e))
	}}
}

func add(name string, subtract bool) reader {
	return reader{name, sizeM, true, func(e *emitter) {
		if subtract {
			fmt.Fprintf(e, "value ^= %s", mask(e.m))
		}
		fmt.Fprintf(e, "sum := uint32(c.A&%s) + uint32(value) + uint32(bitOf(c.Carry))", mask(e.m))
		fmt.Fprintf(e, "c.Carry, c.Overflow = sum > %s, (c.A^uint16(sum))&(value^uint16(sum))&%s != 0", mask(e.m), sign(e.m))
		e.assign(regA, "sum")
	}}
}

var (
	bitImmediate = reader{name: "BIT", size: sizeM, emit: func(e *emitter) { fmt.Fprintf(e, "c.Zero = c.A&value == 0") }}
	bit          = reader{name: "BIT", size: sizeM, emit: func(e *emitter) {
		fmt.Fprintf(e, "c.Zero, c.Negative, c.Overflow = c.A&value == 0, value&%s != 0, value<<1&%[1]s != 0", sign(e.m))
	}}
)

// A modifier turns value into the expression that it returns.
type modifier struct {
	name       string
	keepsFlags bool // it sets Z itself, and leaves N
	emit       func(*emitter) string
}

func shift(name string, left, rotate bool) modifier {
	return modifier{name: name, emit: func(e *emitter) string {
		shifted, in, out := "value>>1", sign(e.m), "1"
		if left {
			shifted, in, out = "value<<1", "1", sign(e.m)
		}
		if rotate {
			shifted += " | uint16(bitOf(c.Carry))*" + in
		}
		fmt.Fprintf(e, "shifted := %s\nc.Carry = value&%s != 0", shifted, out)
		return "shifted"
	}}
}

func step(name, result string) modifier {
	return modifier{name: name, emit: func(*emitter) string { return result }}
}

func testAnd(name, result string) modifier {
	return modifier{name, true, func(e *emitter) string {
		bitImmediate.emit(e)
		return result
	}}
}
