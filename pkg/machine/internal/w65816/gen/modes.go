package main

import "fmt"

// A mode emits the search for an operand and declares address. writes is set
// for an instruction that always pays for indexing.
type mode struct {
	name string
	emit func(e *emitter, writes bool)
}

func (m mode) locate(e *emitter, name, table string, size int) place {
	m.emit(e, table == "writes")
	return e.locate(name, table, "address", size)
}

func (e *emitter) directPage(index string) string {
	e.idleIf("uint8(c.D) != 0")
	if index != "" {
		e.idles++
		index = "+" + index
	}
	return fmt.Sprintf("uint32(c.D+uint16(%s)%s)", e.operand(1), index)
}

func (e *emitter) stackRelative() string {
	e.idles++
	return fmt.Sprintf("uint32(c.S+uint16(%s))", e.operand(1))
}

func inDataBank(offset string) string { return "uint32(c.DB)<<16|" + offset }

func (e *emitter) indexed(base, index string, writes bool) {
	fmt.Fprintf(e, "base := %s\naddress := base + uint32(%s)", base, index)
	if writes || e.x == 2 {
		e.idles++
	} else {
		e.idleIf("(address^base)>>8 != 0")
	}
}

func plain(name string, address func(*emitter) string) mode {
	return mode{name, func(e *emitter, _ bool) { fmt.Fprintf(e, "address := %s", address(e)) }}
}

func indexed(name, index string, base func(*emitter) string) mode {
	return mode{name, func(e *emitter, writes bool) { e.indexed(base(e), index, writes) }}
}

func absoluteBase(e *emitter) string     { return inDataBank(e.operand(2)) }
func indirectBase(e *emitter) string     { return inDataBank(e.pointer(e.directPage(""), 2)) }
func indirectLongBase(e *emitter) string { return e.pointer(e.directPage(""), 3) }

var (
	direct        = plain("dp", func(e *emitter) string { return e.directPage("") })
	directX       = plain("dp,X", func(e *emitter) string { return e.directPage("c.X") })
	directY       = plain("dp,Y", func(e *emitter) string { return e.directPage("c.Y") })
	absolute      = plain("abs", absoluteBase)
	absoluteX     = indexed("abs,X", "c.X", absoluteBase)
	absoluteY     = indexed("abs,Y", "c.Y", absoluteBase)
	absoluteLong  = plain("long", func(e *emitter) string { return e.operand(3) })
	absoluteLongX = plain("long,X", func(e *emitter) string { return e.operand(3) + "+uint32(c.X)" })
	indirect      = plain("(dp)", indirectBase)
	indirectY     = indexed("(dp),Y", "c.Y", indirectBase)
	indirectLong  = plain("[dp]", indirectLongBase)
	indirectLongY = plain("[dp],Y", func(e *emitter) string { return indirectLongBase(e) + "+uint32(c.Y)" })
	stackRelative = plain("d,S", (*emitter).stackRelative)
)
