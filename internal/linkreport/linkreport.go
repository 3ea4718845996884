// Package linkreport works out the figures that describe a link.
package linkreport

import (
	"fmt"
	"time"

	"github.com/snesbench/snesbench/pkg/impair"
)

// Report describes one link. The figures at its top level
// are those of a trace as recorded, or else of the round trip.
type Report struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Source      string `json:"source"`
	// Note says what to know in choosing a built-in profile.
	Note string `json:"note,omitempty"`
	// Reading says which columns, units and host of a trace were used.
	Reading string `json:"reading,omitempty"`

	Samples     int     `json:"samples"`
	IntervalMS  float64 `json:"interval_ms,omitempty"` // of a trace
	LossPct     float64 `json:"loss_pct"`
	MeanBurst   float64 `json:"mean_burst"`
	RTTMedianMS float64 `json:"rtt_median_ms"`
	RTTP99MS    float64 `json:"rtt_p99_ms"`

	Recorded  *Figures `json:"recorded,omitempty"`
	RoundTrip Figures  `json:"round_trip"`
	From1     Figures  `json:"from1"`
	From2     Figures  `json:"from2"`

	// Capacity has an entry for what each peer sends, or none.
	Capacity []Capacity `json:"capacity,omitempty"`

	Warnings []string `json:"warnings"`
	// Profile leaves out a trace's probes and a capacity's deliveries.
	Profile impair.Profile `json:"profile"`
}

// Figures are those of one direction, the round trip or a recording.
type Figures struct {
	Samples      int     `json:"samples"`
	MinMS        float64 `json:"min_ms"`
	MedianMS     float64 `json:"median_ms"`
	P99MS        float64 `json:"p99_ms"`
	MaxMS        float64 `json:"max_ms"`
	LossPct      float64 `json:"loss_pct"`
	MeanBurst    float64 `json:"mean_burst"`
	LongestGapMS float64 `json:"longest_gap_ms"`
}

// Capacity describes the deliveries of one direction.
type Capacity struct {
	Source       string  `json:"source"`
	MeanMbit     float64 `json:"mean_mbit"`
	LoopMS       float64 `json:"loop_ms"`
	LongestGapMS float64 `json:"longest_gap_ms"`
	text         string
}

// String describes the capacity in a line.
func (c Capacity) String() string { return c.text }

// New measures a link with the draws of a seed.
func New(p impair.Profile, seed uint64) Report {
	ms := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	convert := func(f impair.Figures) Figures {
		return Figures{
			f.Samples, ms(f.Min), ms(f.Median), ms(f.P99), ms(f.Max),
			float64(f.Loss) / float64(impair.Percent), float64(f.MeanBurst) / float64(impair.Packet), ms(f.LongestGap),
		}
	}
	m := p.Measure(seed)
	r := Report{
		Name: p.Name, Description: p.Description, Source: p.Source, Profile: p, Warnings: []string{},
		RoundTrip: convert(m.RoundTrip), From1: convert(m.From1), From2: convert(m.From2),
	}
	for i, rate := range m.Capacity {
		if d := p.Capacity.Of(i + 1); d != nil {
			const megabit = 1e6
			text := fmt.Sprintf("%s, %v on average, loops after %v, longest gap %v", d.Source, rate.Rounded(), d.Loop(), d.LongestGap())
			r.Capacity = append(r.Capacity, Capacity{d.Source, float64(rate) / megabit, ms(d.Loop()), ms(d.LongestGap()), text})
		}
	}
	r.Profile.Capacity = nil
	top := r.RoundTrip
	if p.Trace != nil {
		r.Recorded, r.IntervalMS, r.Profile.Trace = new(convert(p.Trace.Figures())), ms(p.Trace.Interval.Std()), nil
		top, r.Reading = *r.Recorded, p.Trace.Reading
		if p.Trace.OneWay {
			top.MedianMS, top.P99MS = 2*top.MedianMS, 2*top.P99MS
		}
	}
	r.Samples, r.LossPct, r.MeanBurst, r.RTTMedianMS, r.RTTP99MS = top.Samples, top.LossPct, top.MeanBurst, top.MedianMS, top.P99MS
	return r
}

// LossEachWayPct is the mean of the two directions' loss.
func (r Report) LossEachWayPct() float64 { return (r.From1.LossPct + r.From2.LossPct) / 2 }
