package dsp

// keyOnDelay is how many samples a voice takes to start.
const keyOnDelay = 5

// An entry of the sample directory is the address of a sound's start, then of its loop.
const (
	directoryEntrySize = 4
	loopPointer        = 2
)

// voiceStage runs one stage of voice n. schedule.go says at which step each is due.
func (d *DSP) voiceStage(n uint, stage int) {
	v, c, regs, ram, bit := &d.voices[n], &d.control, d.voiceRegs(n), d.ram.Bytes, uint8(1)<<n
	switch stage {
	case stageSource:
		v.latchSource(regs)
	case stageDirectory:
		v.latchPointer(regs, d.readWord(v.pointerAddress(c.dir)))
	case stagePitch:
		v.latchPitch(regs)
	case stageHeader:
		v.latchHeader(ram[v.block], ram[v.groupAddress()])
	case stageSample:
		if c.modulates(n) {
			v.modulate(d.voices[n-1].output)
		}
		d.makeSample(n, noiseSample(c.noise), c.counter)
	case stageDecode:
		if v.looped = false; v.needsGroup() {
			v.decode(ram[v.groupAddress()+1])
		}
		v.move()
		v.pan(left, regs)
	case stageRight:
		v.pan(right, regs)
		v.prepareENDX(d.regs[regENDX]&bit != 0)
	case stageOutput:
		v.prepareOUTX()
	case stageENDX:
		v.storeENDX(&d.regs[regENDX], bit)
		v.prepareENVX()
	case stageOUTX:
		v.storeOUTX(regs)
	case stageENVX:
		v.storeENVX(regs)
	}
}

func (v *voice) latchSource(regs *voiceRegs) { v.srcn = regs[regSRCN] }

func directoryEntry(dir, srcn uint8) uint16 {
	return uint16(dir)*pageSize + uint16(srcn)*directoryEntrySize
}

// pointerAddress is where the directory says what follows the voice's last
// block: the start of a new note, or else the loop.
func (v *voice) pointerAddress(dir uint8) uint16 {
	if v.starting == 0 {
		return directoryEntry(dir, v.srcn) + loopPointer
	}
	return directoryEntry(dir, v.srcn)
}

func (v *voice) latchPointer(regs *voiceRegs, pointer uint16) {
	v.nextBlock, v.adsr1, v.pitch = pointer, regs[regADSR1], uint16(regs[regPITCHL])
}

func (v *voice) latchPitch(regs *voiceRegs) { v.pitch += word(0, regs[regPITCHH]&pitchHighBits) }

// groupAddress is the first of the two bytes that hold the voice's next group.
func (v *voice) groupAddress() uint16 { return v.block + headerSize + groupSize*uint16(v.group) }

func (v *voice) latchHeader(header, nibbles uint8) { v.header, v.nibbles = header, nibbles }

// modulate bends the pitch by the top 11 bits of another voice's output, taken
// as a fraction from -1 to 1.
func (v *voice) modulate(output int16) {
	const droppedBits, fractionBits = 5, 10
	v.pitch += uint16(int32(output>>droppedBits) * int32(v.pitch) >> fractionBits)
}

// makeSample makes a voice's output, then follows the keys and runs the envelope.
func (s *State) makeSample(n uint, noise int16, counter uint16) {
	n %= voices
	v, c, bit := &s.voices[n], &s.control, uint8(1)<<n
	if v.starting > 0 {
		v.start()
	}

	v.output = 0
	if level := v.envelope.level; c.non&bit != 0 {
		v.output = applyLevel(noise, level)
	} else if level != 0 {
		first := v.position & maxPosition >> positionBits
		v.output = applyLevel(interpolate((*[gaussTaps]int16)(v.decoded[first:]), uint32(v.position)), level)
	}
	v.level = uint8(v.envelope.level >> coarseLevelShift)

	if s.regs[regFLG]&flgReset != 0 || silences(v.header) {
		v.envelope.phase, v.envelope.level = release, 0
	}
	if pollsKeys(counter) {
		if c.koff&bit != 0 {
			v.envelope.phase = release
		}
		if c.kon&bit != 0 {
			v.starting, v.envelope.phase = keyOnDelay, attack
		}
	}
	if v.starting == 0 {
		regs := s.voiceRegs(n)
		v.envelope.advance(v.adsr1, regs[regADSR2], regs[regGAIN], counter)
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
	if v.starting > 0 && v.starting <= ringGroups {
		v.position = groupPosition
	}
}

func (v *voice) needsGroup() bool { return v.position >= groupPosition }

// decode takes the next group, whose first byte was read with the header.
func (v *voice) decode(secondByte uint8) {
	const kept = ringSamples - groupSamples
	*(*[kept]int16)(v.decoded[:]) = [kept]int16(v.decoded[groupSamples:])
	decodeGroup((*groupWindow)(v.decoded[kept-filterHistory:]), v.header, word(secondByte, v.nibbles))
	v.oldest = (v.oldest + 1) % ringGroups
	if v.group = (v.group + 1) % blockGroups; v.group == 0 {
		v.block += blockSize
		if v.header&headerEnd != 0 {
			v.block, v.looped = v.nextBlock, true
		}
	}
}

// move goes on through the decoded samples by the pitch.
func (v *voice) move() {
	v.position = uint16(min(uint32(v.position%groupPosition)+uint32(v.pitch), maxPosition))
}

func (v *voice) pan(side int, regs *voiceRegs) { v.panned[side] = scale(v.output, regs[regVOLL+side]) }

// Each status register is prepared at one stage and stored two stages later.

func (v *voice) prepareENDX(wasSet bool) { v.ended = (wasSet || v.looped) && v.starting != keyOnDelay }
func (v *voice) prepareOUTX()            { v.outx = uint8(v.output >> 8) }
func (v *voice) prepareENVX()            { v.envx = v.level }

func (v *voice) storeENDX(endx *uint8, bit uint8) {
	if *endx &^= bit; v.ended {
		*endx |= bit
	}
}

func (v *voice) storeOUTX(regs *voiceRegs) { regs[regOUTX] = v.outx }
func (v *voice) storeENVX(regs *voiceRegs) { regs[regENVX] = v.envx }
