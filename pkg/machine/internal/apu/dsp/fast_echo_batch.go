package dsp

import "github.com/snesbench/snesbench/pkg/machine/internal/apu/aram"

// The echo in batches. While its registers keep their values, and until the ring
// wraps, no sample reads what another writes. So it is exact to do one job for
// many samples before the next: read, filter, write, mix. A job whose result goes
// nowhere is left out: an echo that is not heard and does not feed back needs
// only its last eight reads.

// echoSteps is the steps from the echo's first in a sample to just after its last.
const echoSteps = stepWriteRight - stepReadLeft + 1

// runEchoBatch runs whole samples from stepReadLeft, and reports whether it could.
func (d *DSP) runEchoBatch(until int) bool {
	e := &d.echo
	if e.esa != d.regs[regESA] || e.offset%echoEntrySize != 0 {
		return false
	}
	e.readOnly = d.regs[regFLG]&flgEchoReadOnly != 0
	if e.offset == 0 {
		e.edl = d.regs[regEDL] & edlBits
	}
	address, size := e.nextAddress(), int(e.edl)*echoUnit
	count := (until - d.echoTime + steps - echoSteps) / steps
	stride := 0 // a ring of size zero is one entry
	if size != 0 || e.offset != 0 {
		stride = echoEntrySize
		count = min(count, max(size-int(e.offset), stride)/stride, (aram.Size-int(address))/stride)
	}

	first := slot(d.echoTime)
	heard := d.audible && d.regs[regEVOLL]|d.regs[regEVOLR] != 0
	feedsBack := !e.readOnly && d.regs[regEFB] != 0
	// input[i:i+firTaps] is what the filter sees in sample i.
	input, filtered := d.scratch.input[:count+firTaps-1], d.scratch.filtered[:count]
	copy(input, e.history[1:])
	switch {
	case stride == 0 && !e.readOnly:
		d.runShortEcho(address, input, filtered, heard || feedsBack)
	case heard || feedsBack:
		d.readBatch(input[firTaps-1:], address, stride, 0)
		taps := d.taps()
		filter(filtered, input, &taps)
	default:
		d.readBatch(input[firTaps-1:], address, stride, max(count-firTaps, 0))
	}
	// Where filtered was not worked out, it meets a volume of zero.
	if mixed := d.scratch.mixed[:count]; stride != 0 && !e.readOnly {
		mixVoices(mixed, &d.panned, first, d.control.eon)
		feedBack(d.ram.Bytes[address:][:count*stride], mixed, filtered, d.regs[regEFB])
	}
	if d.audible {
		d.emitBatch(first, filtered)
	}

	e.history = [firTaps]stereo(input[count-1:])
	e.address, e.filtered, e.feedback, e.mainLeft = 0, stereo{}, stereo{}, 0
	if e.offset += uint16(count * stride); int(e.offset) >= size {
		e.offset = 0
	}
	d.echoTime += (count-1)*steps + echoSteps
	return true
}

func (d *DSP) taps() (taps [firTaps]int16) {
	for i := range taps {
		taps[i] = int16(int8(d.regs[i*rowSize|regFIR]))
	}
	return taps
}

// readBatch reads the ring into input[from:]. While the echo writes, watchEcho has
// kept the SPC700 from changing the ring behind its back.
func (d *DSP) readBatch(input []stereo, address uint16, stride, from int) {
	input, address = input[from:], address+uint16(from*stride)
	size := max(len(input)*stride, echoEntrySize)
	switch {
	case d.echo.readOnly && d.ram.Changed(address, size):
		for i := range input {
			at, time := address+uint16(i*stride), d.echoTime+(from+i)*steps
			input[i] = stereo{halved(d.ringWordAt(at, time)), halved(d.ringWordAt(at+echoSampleSize, time+1))}
		}
	case stride == 0:
		readRing(input[:1], d.ram.Bytes[address:][:size])
		fill(input, input[0])
	default:
		readRing(input, d.ram.Bytes[address:][:size])
	}
}

// runShortEcho runs a ring of one entry, where each sample reads the last one's write.
func (d *DSP) runShortEcho(address uint16, input, filtered []stereo, filters bool) {
	count, entry := len(filtered), d.ram.Bytes[address:][:echoEntrySize]
	mixed, taps := d.scratch.mixed[:count], d.taps()
	mixVoices(mixed, &d.panned, slot(d.echoTime), d.control.eon)
	i := 0
	if !filters {
		i = max(count-firTaps-1, 0)
	}
	for ; i < count; i++ {
		readRingGo(input[i+firTaps-1:][:1], entry)
		window := (*[firTaps]stereo)(input[i:])
		if filtered[i] = (stereo{}); filters && *window != [firTaps]stereo{} {
			filterGo(filtered[i:][:1], window[:], &taps)
		}
		feedBackGo(entry, mixed[i:][:1], filtered[i:][:1], d.regs[regEFB])
	}
}

func (d *DSP) emitBatch(first uint, filtered []stereo) {
	count := min(len(filtered), (cap(d.samples)-len(d.samples))/2)
	d.samples = d.samples[:len(d.samples)+2*count]
	out, mixed := d.samples[len(d.samples)-2*count:], d.scratch.mixed[:count]
	if count == 0 || d.regs[regFLG]&flgMute != 0 {
		clear(out)
		return
	}
	mixVoices(mixed, &d.panned, first, allVoices)
	mixOutput(out, mixed, filtered, [4]uint8{d.regs[regMVOLL], d.regs[regMVOLR], d.regs[regEVOLL], d.regs[regEVOLR]})
}
