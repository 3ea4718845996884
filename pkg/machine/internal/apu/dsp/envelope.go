package dsp

const (
	maxLevel = 0x7FF
	bend     = 0x600 // where the bent increase slows
)

// The phases of an envelope.
const (
	release = iota
	attack
	decay
	sustain
)

const (
	adsrEnabled = 0x80 // in ADSR1
	gainSlides  = 0x80 // in GAIN
	fastestRate = 31
	releaseStep = 8
)

// The modes of GAIN, in its top three bits.
const (
	linearDecrease = 4 + iota
	exponentialDecrease
	linearIncrease
	bentIncrease
)

type envelope struct {
	level uint16 `state:"level,max=2047"`
	phase uint8  `state:"phase,max=3"`
	// pastBend is whether the last level worked out, used or not, reached the
	// knee of the bent increase. A negative one counts as past it.
	pastBend bool `state:"past_bend"`
}

// propose works out the next level and the rate at whose ticks it is taken. The
// phase moves on by the proposed level, taken or not. The phase is not release.
func (e *envelope) propose(adsr1, adsr2, gain uint8) (level uint16, rate uint8) {
	const slowStep, bentStep, instantStep = 32, 8, 1024
	next, sustainLevel := int(e.level), gain>>5
	switch {
	case adsr1&adsrEnabled != 0:
		sustainLevel = adsr2 >> 5
		switch {
		case e.phase == sustain:
			next, rate = exponential(next), adsr2&0x1F
		case e.phase == decay:
			next, rate = exponential(next), decayRate(adsr1)
		case adsr1&0xF == 0xF:
			next, rate = next+instantStep, fastestRate
		default:
			next, rate = next+slowStep, adsr1&0xF*2+1
		}
	case gain&gainSlides == 0:
		next, rate = int(gain)<<4, fastestRate
	default:
		rate = gain & 0x1F
		switch mode := gain >> 5; {
		case mode == linearDecrease:
			next -= slowStep
		case mode == exponentialDecrease:
			next = exponential(next)
		case mode == bentIncrease && e.pastBend:
			next += bentStep
		default:
			next += slowStep
		}
	}
	if e.phase == decay && next>>8 == int(sustainLevel) {
		e.phase = sustain
	}
	e.pastBend = uint(next) >= bend
	if uint(next) > maxLevel {
		next = max(min(next, maxLevel), 0)
		if e.phase == attack {
			e.phase = decay
		}
	}
	return uint16(next), rate
}

func decayRate(adsr1 uint8) uint8 { return adsr1>>4&7*2 + 16 }

func exponential(level int) int { return level - 1 - (level-1)>>8 }

// advance runs the envelope for one sample.
func (e *envelope) advance(adsr1, adsr2, gain uint8, counter uint16) {
	if e.phase == release {
		e.level -= min(e.level, releaseStep)
	} else if level, rate := e.propose(adsr1, adsr2, gain); untilTick(rate, counter) == 0 {
		e.level = level
	}
}
