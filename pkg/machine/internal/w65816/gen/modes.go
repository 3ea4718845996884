package main

import "fmt"

// A mode emits the search for an operand, and gives the function that locates it.
// writes is set for an instruction that always pays for indexing.
type mode struct {
	name string
	emit func(e *emitter, writes bool) locator
	// reachesPorts is set for the modes in which programs address registers.
	reachesPorts bool
}

// A locator plans size accesses in the table "reads" or "writes".
type locator func(name, table string, size int) place

func (m mode) locate(e *emitter, name, table string, size int) place {
	return m.emit(e, table == "writes")(name, table, size)
}

// at declares address.
func (e *emitter) at(address string) locator {
	fmt.Fprintf(e, "address := %s", address)
	return func(name, table string, size int) place { return e.locate(name, table, "address", size) }
}

func (e *emitter) directIndexed(index string) string {
	e.idles++
	e.costs = append(e.costs, "c.directCache.penalty")
	return fmt.Sprintf("uint32(c.D+uint16(%s)+%s)", e.operand(1), index)
}

func (e *emitter) stackRelative() string {
	e.idles++
	return fmt.Sprintf("uint32(c.S+uint16(%s))", e.operand(1))
}

func inDataBank(offset string) string { return "uint32(c.DB)<<16|" + offset }

func plain(name string, address func(*emitter) string) mode {
	return mode{name: name, emit: func(e *emitter, _ bool) locator { return e.at(address(e)) }}
}

func indexed(name, index string, base func(*emitter) string) mode {
	return mode{name: name, emit: func(e *emitter, writes bool) locator {
		fmt.Fprintf(e, "base := %s", base(e))
		operand := e.at("base + uint32(" + index + ")")
		if writes || e.x == 2 {
			e.idles++
		} else {
			e.idleIf("(address^base)>>8 != 0")
		}
		return operand
	}}
}

func forPorts(m mode) mode {
	m.reachesPorts = true
	return m
}

func (e *emitter) directPointer(size int) string {
	return e.pointer(e.locateDirect("pointer", "reads", e.operand(1), size))
}

func (e *emitter) pointerInBank0(address string) string {
	return inDataBank(e.pointer(e.locate("pointer", "reads", address, 2)))
}

func absoluteBase(e *emitter) string { return inDataBank(e.operand(2)) }
func indirectBase(e *emitter) string { return inDataBank(e.directPointer(2)) }

var (
	direct = mode{name: "dp", emit: func(e *emitter, _ bool) locator {
		offset := e.operand(1)
		return func(name, table string, size int) place { return e.locateDirect(name, table, offset, size) }
	}}
	directX        = plain("dp,X", func(e *emitter) string { return e.directIndexed("c.X") })
	directY        = plain("dp,Y", func(e *emitter) string { return e.directIndexed("c.Y") })
	absolute       = forPorts(plain("abs", absoluteBase))
	absoluteX      = forPorts(indexed("abs,X", "c.X", absoluteBase))
	absoluteY      = forPorts(indexed("abs,Y", "c.Y", absoluteBase))
	absoluteLong   = forPorts(plain("long", func(e *emitter) string { return e.operand(3) }))
	absoluteLongX  = forPorts(plain("long,X", func(e *emitter) string { return e.operand(3) + "+uint32(c.X)" }))
	indirect       = plain("(dp)", indirectBase)
	indirectY      = indexed("(dp),Y", "c.Y", indirectBase)
	indirectLong   = plain("[dp]", func(e *emitter) string { return e.directPointer(3) })
	indirectLongY  = plain("[dp],Y", func(e *emitter) string { return e.directPointer(3) + "+uint32(c.Y)" })
	stackRelative  = plain("d,S", (*emitter).stackRelative)
	stackIndirectY = plain("(d,S),Y", func(e *emitter) string {
		base := e.pointerInBank0(e.stackRelative())
		e.idles++
		return "(" + base + ")+uint32(c.Y)"
	})
)
