package dsp

// Voices in batches. Within one call of runVoice the registers and latches keep
// their values. So unless a key, a modulator or a write to its sound is in play, a
// voice's three jobs do not affect each other, and it is exact to do each for many
// samples before the next: decode every group that the pitch will reach, run the
// envelope from tick to tick, then interpolate. Interpolation is left out when
// the output goes nowhere.
//
// A batch leaves the stages' latches, ENVX and OUTX stale. The last whole sample
// of every call therefore goes through the stages, which rewrite them all.

// longestSample is at least the steps from a sample's first stage to its last.
const longestSample = 20

// batchThreshold is the steps that must remain for a batch to be worth starting.
const batchThreshold = longestSample + 2*steps

// scratch is the working space of the batches.
type scratch struct {
	// decoded is a voice's twelve samples and those that follow. A slot takes at most four.
	decoded  [groupSamples * slots]int16
	levels   [slots]uint16
	input    [slots]stereo
	filtered [slots]stereo
	mixed    [slots]stereo
}

// runVoiceBatch runs as many whole samples from time as it can, and returns the number.
func (d *DSP) runVoiceBatch(n uint, time, until int) int {
	v, c, regs, bit := &d.voices[n], &d.control, d.voiceRegs(n), uint8(1)<<n
	released := v.envelope.phase == release
	ended := released && v.envelope.level == 0
	if !d.followsItsPitch(n) || c.koff&bit != 0 && !released || d.regs[regFLG]&flgReset != 0 && !ended {
		return 0
	}
	position, pitch := uint32(v.position), d.pitch(n)
	count := d.decodeBatch(n, pitch, (until-time-longestSample-1)/steps, ended)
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
	return d.voices[n].starting == 0 && (d.control.kon|d.control.pmon&pmonVoices)>>n&1 == 0
}

func (d *DSP) pitch(n uint) uint32 {
	regs := d.voiceRegs(n)
	return uint32(word(regs[regPITCHL], regs[regPITCHH]&pitchHighBits))
}

func (d *DSP) loopEntry(n uint) uint16 {
	return directoryEntry(d.control.dir, d.voiceRegs(n)[regSRCN]) + loopPointer
}

// isHeard reports whether a voice's output goes anywhere: to the speakers, into
// the echo buffer, or into the next voice's pitch.
func (d *DSP) isHeard(bit uint8) bool {
	return d.audible || d.control.pmon>>1&bit != 0 || d.control.eon&bit != 0 && d.regs[regFLG]&flgEchoReadOnly == 0
}

// decodeBatch decodes into scratch what a voice needs for count samples, and moves
// it on by them. It stops short of a block that needs the stages, and returns
// the number of samples done.
func (d *DSP) decodeBatch(n uint, pitch uint32, count int, ended bool) int {
	v, decoded, ram := &d.voices[n], &d.scratch.decoded, d.ram.Bytes
	position := uint32(v.position)
	wanted := int((position + uint32(count-1)*pitch) / groupPosition)
	if ended && wanted == 0 {
		v.position += uint16(uint32(count) * pitch)
		return count
	}
	entry := d.loopEntry(n)
	if !d.canBatch(v.block, entry, ended) {
		return 0
	}
	*(*[ringSamples]int16)(decoded[:]) = v.decoded
	groups := 0
	for groups < wanted {
		// The two samples that the filter starts from, and room for a block.
		samples := (*blockWindow)(decoded[ringSamples-filterHistory+groups*groupSamples:])
		block := (*[blockSize]uint8)(ram[v.block:])
		taken := 1
		if v.group == 0 {
			d.blocks.decode(samples, block, v.block)
			taken = min(blockGroups, wanted-groups)
		} else {
			decodeGroup((*groupWindow)(samples[:]), block[0], nibblesOf(block, v.group))
		}
		groups += taken
		if v.group = (v.group + uint8(taken)) % blockGroups; v.group != 0 {
			continue
		}
		v.block += blockSize
		if block[0]&headerEnd != 0 {
			v.block = d.readWord(entry)
			d.regs[regENDX] |= 1 << n
		}
		if !d.canBatch(v.block, entry, ended) {
			// End with the sample that decoded the last group.
			count = 1
			if reach := uint32(groups) * groupPosition; reach > position {
				count += int((reach - position + pitch - 1) / pitch)
			}
			break
		}
	}
	v.decoded = [ringSamples]int16(decoded[groups*groupSamples:])
	v.oldest = uint8((uint(v.oldest) + uint(groups)) % ringGroups)
	v.position = uint16(position + uint32(count)*pitch - uint32(groups)*groupPosition)
	return count
}

// canBatch reports whether a block reads the same at every time of the batch, does
// not wrap round RAM, and does not cut off a voice that has not ended.
func (d *DSP) canBatch(block, loopEntry uint16, ended bool) bool {
	last, header := block+blockSize-1, d.ram.Bytes[block]
	return last > block && d.ram.Stable(block) && d.ram.Stable(last) &&
		(header&headerEnd == 0 || d.ram.Stable(loopEntry) && (ended || !silences(header)))
}

func nibblesOf(block *[blockSize]uint8, group uint8) uint16 {
	group %= blockGroups
	return word(block[headerSize+groupSize*group+1], block[headerSize+groupSize*group])
}

func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}
