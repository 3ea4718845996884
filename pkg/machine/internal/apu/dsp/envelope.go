package dsp

const (
	levelBits = 11
	maxLevel  = 1<<levelBits - 1
	// coarseLevelShift leaves the seven bits of a level that ENVX shows and GAIN sets.
	coarseLevelShift = 4
	// sustainShift leaves the three bits that are compared with the sustain level.
	sustainShift = 8
	bend         = 0x600 // where the bent increase slows
)

// The phases of an envelope.
const (
	release = iota
	attack
	decay
	sustain
)

// How far a level moves at a time.
const (
	linearStep  = 32
	bentStep    = 8
	instantStep = 1024 // the fastest attack
	releaseStep = 8
	// An exponential step takes off about a 256th.
	exponentialShift = 8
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
	next, sustainLevel := int(e.level), gain>>gainModeShift
	switch {
	case adsr1&adsr1Enabled != 0:
		sustainLevel = adsr2 >> adsr2SustainShift
		switch {
		case e.phase == sustain:
			next, rate = exponential(next), adsr2&adsr2SustainRate
		case e.phase == decay:
			next, rate = exponential(next), decayRate(adsr1)
		case adsr1&adsr1Attack == adsr1Attack:
			next, rate = next+instantStep, fastestRate
		default:
			next, rate = next+linearStep, attackRate(adsr1)
		}
	case gain&gainSlides == 0:
		next, rate = int(gain)<<coarseLevelShift, fastestRate
	default:
		rate = gain & gainRate
		switch mode := gain >> gainModeShift; {
		case mode == linearDecrease:
			next -= linearStep
		case mode == exponentialDecrease:
			next = exponential(next)
		case mode == bentIncrease && e.pastBend:
			next += bentStep
		default:
			next += linearStep
		}
	}
	if e.phase == decay && next>>sustainShift == int(sustainLevel) {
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

// The attack has the odd rates, and the decay the even ones of the faster half.
func attackRate(adsr1 uint8) uint8 { return adsr1&adsr1Attack*2 + 1 }
func decayRate(adsr1 uint8) uint8  { return adsr1&adsr1Decay>>adsr1DecayShift*2 + rateCount/2 }

func exponential(level int) int { return level - 1 - (level-1)>>exponentialShift }

// advance runs the envelope for one sample.
func (e *envelope) advance(adsr1, adsr2, gain uint8, counter uint16) {
	if e.phase == release {
		e.level -= min(e.level, releaseStep)
	} else if level, rate := e.propose(adsr1, adsr2, gain); ticks(rate, counter) {
		e.level = level
	}
}

func applyLevel(sample int16, level uint16) int16 {
	return int16(int32(sample)*int32(level)>>levelBits) &^ 1
}
