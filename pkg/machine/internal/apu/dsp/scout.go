package dsp

// Scouting for ENDX. Some drivers read and clear ENDX all the time, and running
// eight voices for each access would undo the bulk work. But at a steady pitch
// the time at which a voice leaves each block is known, and ENDX depends on the
// blocks' headers alone. So a scout walks the headers ahead of the voice and sets
// the bit itself. It passes a block only once that block's time is over, so no
// later write can prove it wrong. When the voice follows, it leaves the bit alone
// up to the last loop that the scout saw.

type scout struct {
	active bool
	// The sample that leaves block starts at leaves. From the first stage at
	// origin to there, the voice moves by distance or just over.
	block    uint16
	leaves   int
	origin   int
	distance int
	pitch    int
	// counted is the time up to which the voice's loops are in ENDX already.
	counted int
}

// updateENDX brings ENDX up to until. The control unit must be there.
func (d *DSP) updateENDX(until int) {
	for n := range uint(voices) {
		if s := &d.scouts[n]; (!s.active || s.leaves < until) && !d.scout(n, until) {
			d.runVoice(n, until)
		}
	}
}

// ENDXSteadyUntil is a time from now to end up to which no voice will loop or
// start, if no register is written, and no line of RAM that is still quiet.
// ENDX must have been read at now.
func (d *DSP) ENDXSteadyUntil(now, end int) int {
	if !d.controlIsSteady() {
		return now
	}
	until := d.origin + end
	for _, s := range d.scouts { // a copy, which looks ahead and is dropped
		if !s.active {
			return now
		}
		for s.leaves < until && d.ram.Quiet(s.block) && d.ram.Bytes[s.block]&headerEnd == 0 {
			s.block += blockSize
			s.aim(blockGroups * groupPosition)
		}
		until = min(until, s.leaves)
	}
	return max(until-d.origin, now)
}

// scout brings one bit of ENDX up to until, or reports that only the voice can.
func (d *DSP) scout(n uint, until int) bool {
	s := &d.scouts[n]
	if !s.active && !d.startScout(n, until) {
		return false
	}
	for s.leaves < until {
		if !d.ram.Quiet(s.block) {
			return false
		}
		ends, over := d.ram.Bytes[s.block]&headerEnd != 0, s.leaves+longestSample < until
		if !over {
			return !ends
		}
		s.block += blockSize
		if ends {
			entry := d.loopEntry(n)
			if !d.ram.Quiet(entry) {
				return false
			}
			s.block, s.counted = d.readAddress(entry), s.leaves+longestSample+1
			d.regs[regENDX] |= 1 << n
		}
		s.aim(blockGroups * groupPosition)
	}
	return true
}

// startScout lets a voice finish its sample, and sets out from the next.
func (d *DSP) startScout(n uint, until int) bool {
	s, v := &d.scouts[n], &d.voices[n]
	from := max(d.voiceTime[n], s.counted)
	origin := from + (stageSteps[n][stageSource]-from)&(steps-1)
	if origin >= until {
		return false
	}
	d.runVoice(n, origin)
	if !d.followsItsPitch(n) {
		return false
	}
	*s = scout{active: true, block: v.block, origin: origin, pitch: int(d.pitch(n))}
	s.aim(int(blockGroups-v.group)*groupPosition - int(v.position))
	return true
}

// aim moves the scout's goal on.
func (s *scout) aim(distance int) {
	switch s.distance += distance; {
	case s.distance <= 0:
		s.leaves = s.origin
	case s.pitch == 0:
		s.leaves = never
	default:
		s.leaves = s.origin + int(uint32(s.distance+s.pitch-1)/uint32(s.pitch))*steps
	}
}

// runVoice runs a voice's stages before until. Its scout stops, since the caller
// may be about to change the voice.
func (d *DSP) runVoice(n uint, until int) {
	n %= voices
	s := &d.scouts[n]
	s.active = false
	if d.voiceTime[n] < s.counted {
		bit := uint8(1) << n
		known := d.regs[regENDX] & bit
		d.runStages(n, min(until, s.counted))
		d.regs[regENDX] = d.regs[regENDX]&^bit | known
		d.voices[n].ended = d.voices[n].ended && known != 0
	}
	if d.voiceTime[n] < until {
		d.runStages(n, until)
	}
}
