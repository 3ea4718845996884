package verify

import (
	"encoding/binary"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
)

// hostValue is something of the host's that states are known to hold. Its other
// bytes would differ on another day, so a range is widened to all of it.
type hostValue struct {
	what  string
	width int
	is    func([]byte) bool
}

const anAddress = "an address in the process"

var hostValues = []hostValue{
	{"the wall clock", 4, func(v []byte) bool {
		return isNow(uint64(binary.LittleEndian.Uint32(v))) || isNow(uint64(binary.BigEndian.Uint32(v)))
	}},
	{"the wall clock in parts of a second", 8, func(v []byte) bool {
		ticks := binary.LittleEndian.Uint64(v)
		return isNow(ticks/1e3) || isNow(ticks/1e6) || isNow(ticks/1e9)
	}},
	{anAddress, 8, func(v []byte) bool {
		// Where 64-bit Linux and Windows put programs, heaps and libraries.
		top := binary.LittleEndian.Uint64(v) >> 40
		return top >= 0x55 && top <= 0xff
	}},
}

func isNow(seconds uint64) bool { return time.Since(time.Unix(int64(seconds), 0)).Abs() < 24*time.Hour }

// heldValue is a hostValue at its place in a state.
type heldValue struct {
	hostValue
	sim.ByteRange
}

// recognise finds the value of which a range is part, in two states.
func recognise(r sim.ByteRange, a, b []byte) (heldValue, bool) {
	for _, value := range hostValues {
		for at := max(r.Last+1-value.width, 0); at <= r.First && at+value.width <= min(len(a), len(b)); at++ {
			if value.is(a[at:]) && value.is(b[at:]) {
				return heldValue{value, sim.ByteRange{First: at, Last: at + value.width - 1}}, true
			}
		}
	}
	return heldValue{}, false
}

// blank clears the value in a state that still holds one.
func (h heldValue) blank(state []byte) {
	if h.Last < len(state) && h.is(state[h.First:]) {
		clear(state[h.First : h.Last+1])
	}
}
