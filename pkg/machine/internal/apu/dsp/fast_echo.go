package dsp

// The echo, run late. It goes through the steps of echo.go, with the ring as it
// was at each step's own time and the voices' samples from that step's slot. Its
// writes bypass the journal: whoever touches a byte that the echo may write first
// lets it catch up (fast_echo_watch.go), so nobody can ask for that byte's past.

// runEcho runs the voices and then the echo, up to until.
func (d *DSP) runEcho(until int) {
	if d.echoTime >= until {
		return
	}
	d.runVoices(allVoices, until)
	for d.echoTime < until {
		if step := d.echoTime % steps; step < stepReadLeft {
			d.echoTime = min(d.echoTime+stepReadLeft-step, until)
			continue
		}
		if d.echoTime%steps == stepReadLeft && until-d.echoTime > steps && d.runEchoBatch(until) {
			continue
		}
		d.runEchoStep(d.echoTime)
		d.echoTime++
	}
}

func (d *DSP) runEchoStep(time int) {
	switch step := time % steps; step {
	case stepReadLeft:
		d.readLeft(d.ringWordAt(d.echo.nextAddress(), time))
	case stepReadRight:
		d.readRight(d.ringWordAt(d.echo.address+echoSampleSize, time))
	case stepMixLeft, stepMixRight:
		var panned [voices]stereo
		now := slot(time)
		for n := range panned {
			panned[n] = d.panned[n][now]
		}
		if step == stepMixLeft {
			d.mixLeft(&panned)
		} else {
			d.emit(d.mixRight(&panned))
		}
	default:
		d.echoStep(step) // the other steps have no input that can be late
	}
}

// ringWordAt reads a word of RAM as it is at a step.
func (d *DSP) ringWordAt(address uint16, time int) uint16 {
	time -= d.origin
	return word(d.ram.At(address, time), d.ram.At(address+1, time))
}
