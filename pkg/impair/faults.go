package impair

import (
	"time"

	"github.com/snesbench/snesbench/internal/random"
)

// dice is one fault's stream. Every packet draws once from every fault's dice,
// so that packet N meets the same jitter whatever the loss is.
type dice struct {
	stream random.Stream
	last   Chance
}

func newDice(seed uint64, name string) dice {
	d := dice{stream: random.New(seed, name)}
	d.roll(0)
	return d
}

// roll draws below Always, mixed with the last roll as the kernel's netem does.
func (d *dice) roll(correlation Chance) Chance {
	fresh := Chance(d.stream.Below(uint64(Always)))
	if correlation != 0 {
		fresh = (fresh*(Always-correlation) + d.last*correlation) / Always
	}
	d.last = fresh
	return fresh
}

// lossChain is a Gilbert-Elliott model. Independent loss never enters the bad state.
type lossChain struct{ enter, leave, goodLoss, badLoss Chance }

func (c *Conditions) chain() lossChain {
	switch {
	case c.BadEnter != 0:
		return lossChain{c.BadEnter, c.BadLeave, c.Loss, Always - c.BadSurvival}
	case c.Burst == 0 || c.Loss == 0 || c.Loss == Always:
		return lossChain{0, Always, c.Loss, c.Loss}
	}
	// A burst lasts 1/leave packets, and enter/(enter+leave) of them are lost.
	leave := Always * Chance(Packet) / Chance(c.Burst)
	return lossChain{leave * c.Loss / (Always - c.Loss), leave, 0, Always}
}

// jitter turns a roll into an offset from the delay.
func (c *Conditions) jitter(roll Chance, wholeMilliseconds bool) Duration {
	if c.Distribution != Uniform {
		return c.Jitter * Duration(quantile(c.Distribution, roll)) / tableScale
	}
	step, steps := Duration(time.Microsecond), c.Jitter/Duration(time.Microsecond)
	if wholeMilliseconds {
		step, steps = Duration(time.Millisecond), c.Jitter/Duration(time.Millisecond)
	}
	return ((2*steps+1)*Duration(roll)/Duration(Always) - steps) * step
}

const (
	headerBytes  = 28   // IPv4 and UDP
	defaultQueue = 1000 // netem's limit
)

// transmission is how long a packet occupies a link of limited rate.
func (c *Conditions) transmission(size int) time.Duration {
	if c.Rate == 0 {
		return 0
	}
	return time.Duration(8*c.bytesOnWire(size)) * time.Second / time.Duration(c.Rate)
}

func (c *Conditions) bytesOnWire(size int) int64 { return max(0, int64(size)+headerBytes+c.Overhead) }
