package dsp

import "github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"

// The echo guard. The echo is the only unit that writes RAM, and it runs late,
// so whoever touches a byte that it may write must first let it catch up. The
// guard is a superset of those bytes for as long as FLG, ESA and EDL stand.

// A span is size bytes of RAM, which may wrap.
type span struct {
	start uint16
	size  int
}

// MayWrite reports whether the echo may write an address.
func (d *DSP) MayWrite(address uint16) bool {
	for i := range d.guarded {
		if int(address-d.guarded[i].start) < d.guarded[i].size {
			return true
		}
	}
	return false
}

// guardEcho works the guard out. The echo must be up to date.
func (d *DSP) guardEcho() {
	var guarded [len(d.guarded)]span
	if e := &d.echo; !e.readOnly || d.regs[regFLG]&flgEchoReadOnly == 0 {
		// An offset that is no multiple of four comes only from a damaged state.
		size := max(int(max(e.edl, d.regs[regEDL]&0xF))*echoUnit+int(e.offset%echoEntrySize), int(e.offset)+echoEntrySize)
		guarded[0] = span{uint16(d.regs[regESA]) << 8, size}
		if e.esa != d.regs[regESA] {
			guarded[1] = span{uint16(e.esa) << 8, size}
		}
		step := d.echoTime % steps
		if step > stepReadLeft && step <= stepWriteRight && int(e.address-guarded[0].start) > size-echoEntrySize {
			guarded[2] = span{e.address, echoEntrySize}
		}
	}
	if guarded == d.guarded {
		return
	}
	d.mark(false)
	d.guarded = guarded
	d.mark(true)
}

func (d *DSP) mark(on bool) {
	for _, s := range d.guarded {
		if s.size > 0 {
			d.ram.Mark(aram.WatchEcho, s.start, s.size+int(s.start%(1<<aram.LineBits)), on)
		}
	}
}
