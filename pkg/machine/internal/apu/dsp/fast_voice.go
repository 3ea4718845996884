package dsp

import "math/bits"

// A voice, run late. It goes through the stages of voice.go, jumping over the
// steps at which it has none. It reads RAM as it was at each stage's own time,
// takes the noise, the counter and its modulator from that sample's slot, and
// leaves its output there for the echo. So every stage has the inputs that it
// would have had on time.

// nextStage is a stage and the steps to wait for it.
type nextStage struct{ stage, wait uint8 }

// nextStages gives each voice's first stage at or after each step, and gaps the steps
// from each stage to the next.
var nextStages, gaps = func() (nextStages [voices][steps]nextStage, gaps [voices][stages]uint8) {
	for n, at := range stageSteps {
		for step := range steps {
			best := nextStage{wait: steps}
			for stage := range at {
				if wait := uint8((at[stage] - step + steps) % steps); wait < best.wait {
					best = nextStage{uint8(stage), wait}
				}
			}
			nextStages[n][step] = best
		}
		for stage := range at {
			gaps[n][stage] = uint8((at[(stage+1)%stages] - at[stage] + steps) % steps)
		}
	}
	return nextStages, gaps
}()

// runVoices runs a set of voices up to until.
func (d *DSP) runVoices(set uint8, until int) {
	for ; set != 0; set &= set - 1 {
		if n := uint(bits.TrailingZeros8(set)) % voices; d.voiceTime[n] < until || d.predictors[n].active {
			d.runVoice(n, until)
		}
	}
}

// runVoice runs a voice's stages before until. Its predictor stops, since the
// caller may be about to change the voice.
func (d *DSP) runVoice(n uint, until int) {
	n %= voices
	p := &d.predictors[n]
	p.active = false
	if d.voiceTime[n] < p.counted {
		bit := uint8(1) << n
		known := d.regs[regENDX] & bit
		d.runStages(n, min(until, p.counted))
		d.regs[regENDX] = d.regs[regENDX]&^bit | known
		d.voices[n].ended = d.voices[n].ended && known != 0
	}
	if d.voiceTime[n] < until {
		d.runStages(n, until)
	}
}

// runStages is runVoice without regard to the predictor.
func (d *DSP) runStages(n uint, until int) {
	n %= voices
	if d.voiceTime[n] >= until {
		return
	}
	first := nextStages[n][uint(d.voiceTime[n])%steps]
	time, stage := d.voiceTime[n]+int(first.wait), first.stage
	// Whatever a stage asks of other units lies before it, so this voice is ready for them.
	d.voiceTime[n] = until
	v, regs, bit := &d.voices[n], d.voiceRegs(n), uint8(1)<<n
	for time < until {
		switch stage {
		case stageSource:
			if until-time > batchThreshold {
				time += steps * d.runVoiceBatch(n, time, until)
			}
			v.latchSource(regs)
		case stageDirectory:
			at := v.pointerAddress(d.control.dir)
			v.latchPointer(regs, word(d.fetch(at, time), d.fetch(at+1, time)))
		case stagePitch:
			v.latchPitch(regs)
		case stageHeader:
			v.latchHeader(d.fetch(v.block, time), d.fetch(v.groupAddress(), time))
		case stageSample:
			now := slot(time)
			if d.control.modulates(n) {
				d.runVoice(n-1, time)
				v.modulate(d.outputs[(n-1)%voices][now])
			}
			d.makeSample(n, d.noises[now], d.counter(now))
			d.outputs[n][now] = v.output
		case stageDecode:
			if v.looped = false; v.needsGroup() {
				v.decode(d.fetch(v.groupAddress()+1, time))
			}
			v.move()
			v.pan(left, regs)
			d.panned[n][slot(time)][left] = v.panned[left]
		case stageRight:
			v.pan(right, regs)
			d.panned[n][slot(time)][right] = v.panned[right]
			v.prepareENDX(d.regs[regENDX]&bit != 0)
		case stageOutput:
			v.prepareOUTX()
		case stageENDX:
			v.storeENDX(&d.regs[regENDX], bit)
			v.prepareENVX()
		case stageOUTX:
			v.storeOUTX(regs)
		default:
			v.storeENVX(regs)
			time, stage = time+int(gaps[n][stageENVX]), stageSource
			continue
		}
		time += int(gaps[n][stage])
		stage++
	}
	d.voiceTime[n] = time
}

// fetch reads RAM for a voice as it is at a step.
func (d *DSP) fetch(address uint16, time int) uint8 {
	if d.ram.Stable(address) {
		return d.ram.Bytes[address]
	}
	return d.fetchContended(address, time)
}

// fetchContended reads a byte that the SPC700 has changed or the echo may write.
func (d *DSP) fetchContended(address uint16, time int) uint8 {
	if d.EchoMayWrite(address) {
		d.runEcho(time)
	}
	return d.ram.At(address, time-d.origin)
}
