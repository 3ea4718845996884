package dsp

// Predicting ENDX. Some drivers read and clear ENDX all the time, and running
// eight voices for each access would leave no batch to run. But at a constant
// pitch the time at which a voice leaves each block is known, and ENDX depends on
// the blocks' headers alone. So a predictor walks the headers ahead of the voice
// and sets the bit itself.
//
// This is exact because it passes a block only once that block's time is over, so
// no later write can prove it wrong. When the voice follows, it leaves the bit
// alone up to the last loop that the predictor saw.

type endPredictor struct {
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
		if p := &d.predictors[n]; (!p.active || p.leaves < until) && !d.predictENDX(n, until) {
			d.runVoice(n, until)
		}
	}
}

// ENDXUnchangedUntil is a time from now to end up to which no voice will loop or
// start, if no register is written, and no line of RAM that is still stable.
// ENDX must have been read at now.
func (d *DSP) ENDXUnchangedUntil(now, end int) int {
	if !d.latchesAreCurrent() {
		return now
	}
	until := d.origin + end
	for _, p := range d.predictors { // a copy, which looks ahead and is dropped
		if !p.active {
			return now
		}
		for p.leaves < until && d.ram.Stable(p.block) && d.ram.Bytes[p.block]&headerEnd == 0 {
			p.block += blockSize
			p.aim(blockGroups * groupPosition)
		}
		until = min(until, p.leaves)
	}
	return max(until-d.origin, now)
}

// predictENDX brings one bit of ENDX up to until, or reports that only the voice can.
func (d *DSP) predictENDX(n uint, until int) bool {
	p := &d.predictors[n]
	if !p.active && !d.startPredictor(n, until) {
		return false
	}
	for p.leaves < until {
		if !d.ram.Stable(p.block) {
			return false
		}
		ends, over := d.ram.Bytes[p.block]&headerEnd != 0, p.leaves+longestSample < until
		if !over {
			return !ends
		}
		p.block += blockSize
		if ends {
			entry := d.loopEntry(n)
			if !d.ram.Stable(entry) {
				return false
			}
			p.block, p.counted = d.readWord(entry), p.leaves+longestSample+1
			d.regs[regENDX] |= 1 << n
		}
		p.aim(blockGroups * groupPosition)
	}
	return true
}

// startPredictor lets a voice finish its sample, and predicts from the next.
func (d *DSP) startPredictor(n uint, until int) bool {
	p, v := &d.predictors[n], &d.voices[n]
	from := max(d.voiceTime[n], p.counted)
	origin := from + (stageSteps[n][stageSource]-from)&(steps-1)
	if origin >= until {
		return false
	}
	d.runVoice(n, origin)
	if !d.followsItsPitch(n) {
		return false
	}
	*p = endPredictor{active: true, block: v.block, origin: origin, pitch: int(d.pitch(n))}
	p.aim(int(blockGroups-v.group)*groupPosition - int(v.position))
	return true
}

// aim finds when the voice leaves a block whose end is so much further on.
func (p *endPredictor) aim(distance int) {
	switch p.distance += distance; {
	case p.distance <= 0:
		p.leaves = p.origin
	case p.pitch == 0:
		p.leaves = never
	default:
		p.leaves = p.origin + int(uint32(p.distance+p.pitch-1)/uint32(p.pitch))*steps
	}
}
