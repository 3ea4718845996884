package impair

import "github.com/snesbench/snesbench/pkg/clock"

// Phase changes a path for a while: an outage, a handover, a new route. It
// applies to the packets sent during it.
type Phase struct {
	Start Duration `json:"start,omitempty" toml:"start,omitempty"`
	// Duration is how long the phase lasts; zero means to the end.
	Duration Duration `json:"duration,omitempty" toml:"duration,omitempty"`
	// Every, unless zero, is the time from one start to the next.
	Every Duration `json:"every,omitempty" toml:"every,omitempty"`

	// Each of these that is set replaces the path's condition of the same name.
	Delay        *Duration     `json:"delay,omitempty" toml:"delay,omitempty"`
	Jitter       *Duration     `json:"jitter,omitempty" toml:"jitter,omitempty"`
	Distribution *Distribution `json:"distribution,omitempty" toml:"distribution,omitempty"`
	KeepOrder    *bool         `json:"keep_order,omitempty" toml:"keep_order,omitempty"`
	Loss         *Chance       `json:"loss,omitempty" toml:"loss,omitempty"`
	Burst        *Packets      `json:"burst,omitempty" toml:"burst,omitempty"`
	Reorder      *Chance       `json:"reorder,omitempty" toml:"reorder,omitempty"`
	ReorderDelay *Duration     `json:"reorder_delay,omitempty" toml:"reorder_delay,omitempty"`
	Duplicate    *Chance       `json:"duplicate,omitempty" toml:"duplicate,omitempty"`
	Corrupt      *Chance       `json:"corrupt,omitempty" toml:"corrupt,omitempty"`
	Rate         *BitRate      `json:"rate,omitempty" toml:"rate,omitempty"`
	Queue        *int64        `json:"queue,omitempty" toml:"queue,omitempty"`
}

func (p *Phase) covers(now clock.Time) bool {
	since := Duration(now) - p.Start
	if since < 0 {
		return false
	}
	if p.Every > 0 {
		since %= p.Every
	}
	return p.Duration == 0 || since < p.Duration
}

// over returns the conditions in force during the phase.
func (p *Phase) over(c Conditions) Conditions {
	if p.Loss != nil || p.Burst != nil {
		c.BadEnter, c.BadLeave, c.BadSurvival, c.LossCorrelation = 0, 0, 0, 0
	}
	replace(&c.Delay, p.Delay)
	replace(&c.Jitter, p.Jitter)
	replace(&c.Distribution, p.Distribution)
	replace(&c.KeepOrder, p.KeepOrder)
	replace(&c.Loss, p.Loss)
	replace(&c.Burst, p.Burst)
	replace(&c.Reorder, p.Reorder)
	replace(&c.ReorderDelay, p.ReorderDelay)
	replace(&c.Duplicate, p.Duplicate)
	replace(&c.Corrupt, p.Corrupt)
	replace(&c.Rate, p.Rate)
	replace(&c.Queue, p.Queue)
	return c
}

func replace[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}
