package dsp

// The stages that a voice goes through for each sample, in order.
const (
	stageSource = iota
	stageDirectory
	stagePitch
	stageHeader
	stageSample
	stageDecode
	stageRight
	stageOutput
	stageENDX
	stageOUTX
	stageENVX
	stages
)

// keyOnDelay is how many samples a voice takes to start.
const keyOnDelay = 5

// stageSteps gives the step of each stage of each voice, after the access chart
// in fullsnes. A sample's stages span less than 32 steps.
var stageSteps = func() (table [voices][stages]int) {
	for n := range table {
		for stage, offset := range [stages]int{-7, -3, -2, -2, -2, -1, 0, 1, 2, 3, 4} {
			table[n][stage] = (3*n + offset + steps) % steps
		}
	}
	// The echo takes the end of the sample, so the first voices start before it.
	copy(table[0][:], []int{17, 21, 22, 25})
	table[1][stageSource] = 20
	return table
}()

// A cue is a stage and the steps to wait for it.
type cue struct{ stage, wait uint8 }

// cues gives each voice's first stage at or after each step, and gaps the steps
// from each stage to the next.
var cues, gaps = func() (cues [voices][steps]cue, gaps [voices][stages]uint8) {
	for n, at := range stageSteps {
		for step := range steps {
			best := cue{wait: steps}
			for stage := range at {
				if wait := uint8((at[stage] - step + steps) % steps); wait < best.wait {
					best = cue{uint8(stage), wait}
				}
			}
			cues[n][step] = best
		}
		for stage := range at {
			gaps[n][stage] = uint8((at[(stage+1)%stages] - at[stage] + steps) % steps)
		}
	}
	return cues, gaps
}()

// runStages runs a voice's stages before until.
func (d *DSP) runStages(n uint, until int) {
	n %= voices
	if d.voiceTime[n] >= until {
		return
	}
	first := cues[n][uint(d.voiceTime[n])%steps]
	time, stage := d.voiceTime[n]+int(first.wait), first.stage
	// Whatever a stage asks of other units lies before it, so this voice is ready for them.
	d.voiceTime[n] = until
	v, regs, bit := &d.voices[n], d.voiceRegs(n), uint8(1)<<n
	for time < until {
		switch stage {
		case stageSource:
			if until-time > bulkThreshold {
				time += steps * d.runSteadyVoice(n, time, until)
			}
			v.srcn = regs[regSRCN]
		case stageDirectory:
			entry := d.directoryEntry(v.srcn)
			if v.starting == 0 {
				entry += loopPointer
			}
			v.nextBlock = uint16(d.fetch(entry, time)) | uint16(d.fetch(entry+1, time))<<8
			v.adsr1, v.pitch = regs[regADSR1], uint16(regs[regPITCHL])
		case stagePitch:
			v.pitch += uint16(regs[regPITCHH]&0x3F) << 8
		case stageHeader:
			v.header, v.nibbles = d.fetch(v.block, time), d.fetch(v.groupAddress(), time)
		case stageSample:
			d.sample(n, time)
		case stageDecode:
			d.decode(v, time)
			v.panned[left] = scale(v.output, regs[regVOLL])
			d.panned[n][slot(time)][left] = v.panned[left]
		case stageRight:
			v.panned[right] = scale(v.output, regs[regVOLR])
			d.panned[n][slot(time)][right] = v.panned[right]
			v.ended = (d.regs[regENDX]&bit != 0 || v.looped) && v.starting != keyOnDelay
		case stageOutput:
			v.outx = uint8(v.output >> 8)
		case stageENDX:
			d.regs[regENDX] &^= bit
			if v.ended {
				d.regs[regENDX] |= bit
			}
			v.envx = v.level
		case stageOUTX:
			regs[regOUTX] = v.outx
		default:
			regs[regENVX] = v.envx
			time, stage = time+int(gaps[n][stageENVX]), stageSource
			continue
		}
		time += int(gaps[n][stage])
		stage++
	}
	d.voiceTime[n] = time
}

func (d *DSP) voiceRegs(n uint) *[16]uint8 { return (*[16]uint8)(d.regs[n%voices*16:]) }

// loopPointer is where a directory entry keeps the loop's address, after the start's.
const loopPointer = 2

func (d *DSP) directoryEntry(srcn uint8) uint16 { return uint16(d.control.dir)<<8 + uint16(srcn)*4 }

func (v *voice) groupAddress() uint16 { return v.block + 1 + 2*uint16(v.group) }

// fetch reads RAM for a voice as it is at a step.
func (d *DSP) fetch(address uint16, time int) uint8 {
	if d.ram.Quiet(address) {
		return d.ram.Bytes[address]
	}
	return d.fetchContended(address, time)
}

func (d *DSP) fetchContended(address uint16, time int) uint8 {
	if d.MayWrite(address) {
		d.runEcho(time)
	}
	return d.ram.At(address, time-d.origin)
}

// sample makes a voice's output, then follows the keys and runs the envelope.
func (d *DSP) sample(n uint, time int) {
	v, c, bit, now := &d.voices[n], &d.control, uint8(1)<<n, slot(time)
	if n > 0 && c.pmon&bit != 0 {
		d.runVoice(n-1, time)
		v.pitch += uint16(int32(d.outputs[n-1][now]>>5) * int32(v.pitch) >> 10)
	}
	if v.starting > 0 {
		v.start()
	}

	v.output = 0
	if level := v.envelope.level; c.non&bit != 0 {
		v.output = applyLevel(d.noises[now], level)
	} else if level != 0 {
		v.output = applyLevel(interpolate((*[4]int16)(v.decoded[v.position>>12&7:]), uint32(v.position)), level)
	}
	d.outputs[n][now] = v.output
	v.level = uint8(v.envelope.level >> 4)

	if d.regs[regFLG]&flgReset != 0 || silences(v.header) {
		v.envelope.phase, v.envelope.level = release, 0
	}
	if pollsKeys(d.counter(now)) {
		if c.koff&bit != 0 {
			v.envelope.phase = release
		}
		if c.kon&bit != 0 {
			v.starting, v.envelope.phase = keyOnDelay, attack
		}
	}
	if v.starting == 0 {
		regs := d.voiceRegs(n)
		v.envelope.advance(v.adsr1, regs[regADSR2], regs[regGAIN], d.counter(now))
	}
}

// start is one sample of the key-on delay. The middle three fill decoded.
func (v *voice) start() {
	if v.starting == keyOnDelay {
		v.block, v.group, v.header = v.nextBlock, 0, 0
		// The ring's index restarts, so the filter begins from whatever lies at
		// the ring's end (spc_dsp6, "brr while playing").
		ring, split := v.decoded, int(v.oldest)*groupSamples
		copy(v.decoded[copy(v.decoded[:], ring[len(ring)-split:]):], ring[:])
		v.oldest = 0
	}
	v.starting--
	v.envelope.level, v.envelope.pastBend = 0, false
	v.position, v.pitch = 0, 0
	if v.starting&3 != 0 {
		v.position = groupPosition
	}
}

// decode takes the next group if the voice needs it, and moves on by the pitch.
func (d *DSP) decode(v *voice, time int) {
	v.looped = false
	if v.position >= groupPosition {
		nibbles := uint16(v.nibbles)<<8 | uint16(d.fetch(v.groupAddress()+1, time))
		*(*[8]int16)(v.decoded[:]) = [8]int16(v.decoded[groupSamples:])
		decodeGroup((*[6]int16)(v.decoded[6:]), v.header, nibbles)
		v.oldest = (v.oldest + 1) % ringGroups
		if v.group = (v.group + 1) % blockGroups; v.group == 0 {
			v.block += blockSize
			if v.header&headerEnd != 0 {
				v.block, v.looped = v.nextBlock, true
			}
		}
	}
	v.position = uint16(min(uint32(v.position%groupPosition)+uint32(v.pitch), maxPosition))
}
