package dsp

// Steady voices. Within one call of runVoice the registers and latches stand
// still. So unless a key, a modulator or a write to its sample is in play, a
// voice's samples follow from three separate passes: decode every group that the
// pitch will reach, run the envelope from tick to tick, then interpolate.
//
// The passes leave the stage latches and ENVX and OUTX stale. The last whole
// sample of every call therefore goes through the stages, which rewrite them all.

// longestSample is at least the steps from a sample's first stage to its last.
const longestSample = 20

// bulkThreshold is the steps that must remain for a steady run to be worth starting.
const bulkThreshold = longestSample + 2*steps

// scratch is the working space of the steady runs.
type scratch struct {
	// decoded is a voice's twelve samples and those that follow. A slot takes at most four.
	decoded  [groupSamples * slots]int16
	levels   [slots]uint16
	input    [slots]stereo
	filtered [slots]stereo
	mixed    [slots]stereo
}

// runSteadyVoice runs as many whole samples from time as it can, and returns the number.
func (d *DSP) runSteadyVoice(n uint, time, until int) int {
	v, c, regs, bit := &d.voices[n], &d.control, d.voiceRegs(n), uint8(1)<<n
	released := v.envelope.phase == release
	ended := released && v.envelope.level == 0
	if !d.followsItsPitch(n) || c.koff&bit != 0 && !released || d.regs[regFLG]&flgReset != 0 && !ended {
		return 0
	}
	position, pitch := uint32(v.position), d.pitch(n)
	count := d.decodeRun(n, pitch, (until-time-longestSample-1)/steps, ended)
	if count == 0 {
		return 0
	}

	first := slot(time + (stageSteps[n][stageSample]-stageSteps[n][stageSource])&(steps-1))
	outputs, panned := d.outputs[n][first:][:count], d.panned[n][first:][:count]
	switch levels := d.scratch.levels[:count]; {
	case !d.isHeard(bit):
		v.envelope.run(regs, d.counter(first), count, nil)
	case ended:
		clear(outputs)
		clear(panned)
	case c.non&bit != 0:
		v.envelope.run(regs, d.counter(first), count, levels)
		for i, level := range levels {
			outputs[i] = applyLevel(d.noises[first+uint(i)], level)
		}
		pan(panned, outputs, regs[regVOLL], regs[regVOLR])
	default:
		v.envelope.run(regs, d.counter(first), count, levels)
		resample(outputs, levels, &d.scratch.decoded, position, pitch)
		pan(panned, outputs, regs[regVOLL], regs[regVOLR])
	}
	return count
}

// followsItsPitch reports whether a voice moves by its pitch register and nothing else.
func (d *DSP) followsItsPitch(n uint) bool {
	return d.voices[n].starting == 0 && (d.control.kon|d.control.pmon&^1)>>n&1 == 0
}

func (d *DSP) pitch(n uint) uint32 {
	regs := d.voiceRegs(n)
	return uint32(regs[regPITCHH]&0x3F)<<8 | uint32(regs[regPITCHL])
}

func (d *DSP) loopEntry(n uint) uint16 {
	return d.directoryEntry(d.voiceRegs(n)[regSRCN]) + loopPointer
}

func (d *DSP) readAddress(at uint16) uint16 {
	return uint16(d.ram.Bytes[at]) | uint16(d.ram.Bytes[at+1])<<8
}

// isHeard reports whether a voice's output goes anywhere: to the speakers, into
// the echo buffer, or into the next voice's pitch.
func (d *DSP) isHeard(bit uint8) bool {
	return d.audible || d.control.pmon>>1&bit != 0 || d.control.eon&bit != 0 && d.regs[regFLG]&flgEchoReadOnly == 0
}

// decodeRun decodes into scratch what a voice needs for count samples, and moves
// it on by them. It stops short of a block that needs the stages, and returns
// the number of samples done.
func (d *DSP) decodeRun(n uint, pitch uint32, count int, ended bool) int {
	v, decoded, ram := &d.voices[n], &d.scratch.decoded, d.ram.Bytes
	position := uint32(v.position)
	wanted := int((position + uint32(count-1)*pitch) / groupPosition)
	if ended && wanted == 0 {
		v.position += uint16(uint32(count) * pitch)
		return count
	}
	entry := d.loopEntry(n)
	if !d.isPlain(v.block, entry, ended) {
		return 0
	}
	*(*[12]int16)(decoded[:]) = v.decoded
	groups := 0
	for groups < wanted {
		// The two samples that the filter starts from, and room for a block.
		samples := (*[2 + blockSamples]int16)(decoded[len(v.decoded)-2+groups*groupSamples:])
		block := (*[blockSize]uint8)(ram[v.block:])
		taken := 1
		if v.group == 0 {
			d.blocks.decode(samples, block, v.block)
			taken = min(blockGroups, wanted-groups)
		} else {
			decodeGroup((*[6]int16)(samples[:]), block[0], nibblesOf(block, v.group))
		}
		groups += taken
		if v.group = (v.group + uint8(taken)) % blockGroups; v.group != 0 {
			continue
		}
		v.block += blockSize
		if block[0]&headerEnd != 0 {
			v.block = d.readAddress(entry)
			d.regs[regENDX] |= 1 << n
		}
		if !d.isPlain(v.block, entry, ended) {
			// End with the sample that decoded the last group.
			count = 1
			if reach := uint32(groups) * groupPosition; reach > position {
				count += int((reach - position + pitch - 1) / pitch)
			}
			break
		}
	}
	v.decoded = [12]int16(decoded[groups*groupSamples:])
	v.oldest = uint8((uint(v.oldest) + uint(groups)) % ringGroups)
	v.position = uint16(position + uint32(count)*pitch - uint32(groups)*groupPosition)
	return count
}

// isPlain reports whether a block reads the same at every time of the run, does
// not wrap round RAM, and does not cut off a voice that has not ended.
func (d *DSP) isPlain(block, loopEntry uint16, ended bool) bool {
	last, header := block+blockSize-1, d.ram.Bytes[block]
	return last > block && d.ram.Quiet(block) && d.ram.Quiet(last) &&
		(header&headerEnd == 0 || d.ram.Quiet(loopEntry) && (ended || !silences(header)))
}

func nibblesOf(block *[blockSize]uint8, group uint8) uint16 {
	group %= blockGroups
	return uint16(block[1+2*group])<<8 | uint16(block[2+2*group])
}

func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}
