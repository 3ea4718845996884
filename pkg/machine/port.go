package machine

import (
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/pkg/machine/internal/state"
)

const portCount = 2

// A port's two data lines, as JOYSER0 and JOYSER1 show them. The automatic
// reader puts the first in JOY1 and JOY2, and the second in JOY3 and JOY4.
const (
	data1 = 0x01
	data2 = 0x02
)

// device is whatever is plugged into a controller port.
type device interface {
	// latch is called each time that the console drives the latch line high, and when it lets it fall.
	latch(high bool)
	// data is one pulse of the clock line. It returns the data lines as they were before it.
	data(pins portPins) uint8
}

// portPins is the levels that the console holds on a port.
type portPins struct {
	latch bool
	ioBit bool // bit 6 or 7 of WRIO, by which a multitap selects its pads
}

// statefulDevice is a device with a state of its own. That is a section of the
// machine's state only while the device is plugged in.
type statefulDevice interface {
	device
	reset()
	state() state.Part
}

// plugIn connects a pad for each player, through as few multitaps as it takes.
func (b *bus) plugIn(players int) {
	for port := range b.ports {
		b.ports[port] = &pad{buttons: &b.pads[port], shifter: &b.io.joypad.shifters[port]}
	}
	switch {
	case players > 1+multitapSockets:
		b.ports[0], b.ports[1] = newMultitap(b.pads[:multitapSockets]), newMultitap(b.pads[multitapSockets:players])
	case players > portCount:
		b.ports[1] = newMultitap(b.pads[1:players])
	}
}

// checkMultitaps refuses the fields of a state that was saved with another number of them.
func (b *bus) checkMultitaps(values []state.Value) error {
	var ours, theirs int
	for port, d := range b.ports {
		if _, is := d.(*multitap); is {
			ours++
		}
		if slices.ContainsFunc(values, func(v state.Value) bool { return v.Name == portSection(port)+".shifter" }) {
			theirs++
		}
	}
	if players := [...]string{"2", "3 to 5", "6 to 8"}; ours != theirs {
		return fmt.Errorf("the state is of %s players, and this console has %s: a game looks for its multitaps as it starts, so save a state with as many players",
			players[theirs], players[ours])
	}
	return nil
}

func portSection(port int) string { return fmt.Sprint("port", port+1) }

func (j *joypadState) latched() bool { return j.strobe || j.autoStrobe }

// driveLatch sets the latch line of both ports, which either the program or the automatic reader can hold high.
func (b *bus) driveLatch(program, automatic bool) {
	j := &b.io.joypad
	if high := program || automatic; high || j.latched() {
		for _, d := range b.ports {
			d.latch(high)
		}
	}
	j.strobe, j.autoStrobe = program, automatic
}

// clockPort reads a port's data lines.
func (b *bus) clockPort(port int) uint8 {
	const firstIOBit = 0x40
	j := &b.io.joypad
	return b.ports[port].data(portPins{latch: j.latched(), ioBit: j.wrio&(firstIOBit<<port) != 0})
}

func (b *bus) resetDevices() {
	for _, d := range b.ports {
		if d, ok := d.(statefulDevice); ok {
			d.reset()
		}
	}
}

func (b *bus) deviceSections() (sections []state.Section) {
	for port, d := range b.ports {
		if d, ok := d.(statefulDevice); ok {
			sections = append(sections, state.NewSection(portSection(port), d.state()))
		}
	}
	return sections
}
