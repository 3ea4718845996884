package machine

import (
	"fmt"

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
			sections = append(sections, state.NewSection(fmt.Sprint("port", port+1), d.state()))
		}
	}
	return sections
}
