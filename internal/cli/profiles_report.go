package cli

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/pkg/impair"
)

// linkReport is what profiles prints of one link. The figures at its top level
// are those of a trace as recorded, or else of the round trip.
type linkReport struct {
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

	Recorded  *linkFigures `json:"recorded,omitempty"`
	RoundTrip linkFigures  `json:"round_trip"`
	From1     linkFigures  `json:"from1"`
	From2     linkFigures  `json:"from2"`

	// Capacity has an entry for what each peer sends, or none.
	Capacity []capacityFigures `json:"capacity,omitempty"`

	Warnings []string `json:"warnings"`
	// Profile leaves out a trace's probes and a capacity's deliveries.
	Profile impair.Profile `json:"profile"`
}

type linkFigures struct {
	Samples      int     `json:"samples"`
	MinMS        float64 `json:"min_ms"`
	MedianMS     float64 `json:"median_ms"`
	P99MS        float64 `json:"p99_ms"`
	MaxMS        float64 `json:"max_ms"`
	LossPct      float64 `json:"loss_pct"`
	MeanBurst    float64 `json:"mean_burst"`
	LongestGapMS float64 `json:"longest_gap_ms"`
}

type capacityFigures struct {
	Source       string  `json:"source"`
	MeanMbit     float64 `json:"mean_mbit"`
	LoopMS       float64 `json:"loop_ms"`
	LongestGapMS float64 `json:"longest_gap_ms"`
	text         string
}

func reportLink(p impair.Profile, seed uint64) linkReport {
	ms := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	convert := func(f impair.Figures) linkFigures {
		return linkFigures{
			f.Samples, ms(f.Min), ms(f.Median), ms(f.P99), ms(f.Max),
			float64(f.Loss) / float64(impair.Percent), float64(f.MeanBurst) / float64(impair.Packet), ms(f.LongestGap),
		}
	}
	m := p.Measure(seed)
	r := linkReport{
		Name: p.Name, Description: p.Description, Source: p.Source, Profile: p, Warnings: []string{},
		RoundTrip: convert(m.RoundTrip), From1: convert(m.From1), From2: convert(m.From2),
	}
	for i, rate := range m.Capacity {
		if d := p.Capacity.Of(i + 1); d != nil {
			const megabit = 1e6
			text := fmt.Sprintf("%s, %v on average, loops after %v, longest gap %v", d.Source, rate.Rounded(), d.Loop(), d.LongestGap())
			r.Capacity = append(r.Capacity, capacityFigures{d.Source, float64(rate) / megabit, ms(d.Loop()), ms(d.LongestGap()), text})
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

// write prints the report around settings, a profile file.
func (r linkReport) write(w io.Writer, settings []byte) {
	fmt.Fprintln(w, r.Name)
	for _, line := range [][2]string{{"", r.Description}, {"Note: ", r.Note}, {"Source: ", r.Source}, {"Read as ", r.Reading}} {
		if line[1] != "" {
			fmt.Fprintln(w, line[0]+line[1])
		}
	}
	for i, capacity := range r.Capacity {
		fmt.Fprintf(w, "Capacity from peer %d: %s\n", i+1, capacity.text)
	}
	if _, afterVersion, _ := bytes.Cut(settings, []byte("\n")); len(afterVersion) > 0 {
		fmt.Fprintf(w, "\n%s\n", bytes.TrimSpace(afterVersion))
	}
	figures := table{textColumns: 1}
	figures.add("", "min ms", "median ms", "99% ms", "max ms", "loss %", "mean burst", "longest gap ms")
	add := func(label string, f linkFigures) {
		cells := []string{label}
		for _, value := range []float64{f.MinMS, f.MedianMS, f.P99MS, f.MaxMS, f.LossPct, f.MeanBurst} {
			cells = append(cells, strconv.FormatFloat(value, 'f', 2, 64))
		}
		figures.add(append(cells, strconv.FormatFloat(f.LongestGapMS, 'f', 0, 64))...)
	}
	if r.Recorded != nil {
		fmt.Fprintf(w, "%d probes, %g ms apart\n", r.Samples, r.IntervalMS)
		add("as recorded", *r.Recorded)
	}
	add("round trip", r.RoundTrip)
	add("from peer 1", r.From1)
	add("from peer 2", r.From2)
	fmt.Fprintln(w)
	figures.write(w)
}

// printTraceReadings says on standard error how traces were read.
func printTraceReadings(cmd *cobra.Command, readings ...string) {
	for _, reading := range readings {
		if reading != "" {
			fmt.Fprintln(cmd.ErrOrStderr(), "trace", reading)
		}
	}
}
