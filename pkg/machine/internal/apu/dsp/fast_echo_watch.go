package dsp

import "github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"

// Watching the echo's RAM. The echo is the only unit that writes RAM, and it runs
// late, so whoever touches a byte that it may write must first let it catch up.
// This is exact because echoRanges covers every such byte for as long as FLG, ESA
// and EDL keep their values, and is worked out again when one of them is written.

// A ramRange is size bytes of RAM, which may wrap.
type ramRange struct {
	start uint16
	size  int
}

// EchoMayWrite reports whether the echo may write an address.
func (d *DSP) EchoMayWrite(address uint16) bool {
	for i := range d.echoRanges {
		if int(address-d.echoRanges[i].start) < d.echoRanges[i].size {
			return true
		}
	}
	return false
}

// watchEcho works echoRanges out. The echo must be up to date.
func (d *DSP) watchEcho() {
	var ranges [len(d.echoRanges)]ramRange
	if e := &d.echo; !e.readOnly || d.regs[regFLG]&flgEchoReadOnly == 0 {
		// An offset that is no multiple of four comes only from a damaged state.
		size := max(int(max(e.edl, d.regs[regEDL]&edlBits))*echoUnit+int(e.offset%echoEntrySize), int(e.offset)+echoEntrySize)
		ranges[0] = ramRange{uint16(d.regs[regESA]) * pageSize, size}
		if e.esa != d.regs[regESA] {
			// The next sample still uses the old ESA.
			ranges[1] = ramRange{uint16(e.esa) * pageSize, size}
		}
		step := d.echoTime % steps
		if step > stepReadLeft && step <= stepWriteRight && int(e.address-ranges[0].start) > size-echoEntrySize {
			// The sample under way has chosen its entry already.
			ranges[2] = ramRange{e.address, echoEntrySize}
		}
	}
	if ranges == d.echoRanges {
		return
	}
	d.markEchoRanges(false)
	d.echoRanges = ranges
	d.markEchoRanges(true)
}

func (d *DSP) markEchoRanges(on bool) {
	for _, s := range d.echoRanges {
		if s.size > 0 {
			d.ram.Mark(aram.WatchEcho, s.start, s.size+int(s.start%(1<<aram.LineBits)), on)
		}
	}
}
