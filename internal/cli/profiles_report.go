package cli

import (
	"bytes"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/linkreport"
)

// writeLink prints the report around settings, a profile file.
func writeLink(w io.Writer, r linkreport.Report, settings []byte) {
	fmt.Fprintln(w, r.Name)
	for _, line := range [][2]string{{"", r.Description}, {"Note: ", r.Note}, {"Source: ", r.Source}, {"Read as ", r.Reading}} {
		if line[1] != "" {
			fmt.Fprintln(w, line[0]+line[1])
		}
	}
	for i, capacity := range r.Capacity {
		fmt.Fprintf(w, "Capacity from peer %d: %s\n", i+1, capacity)
	}
	if _, afterVersion, _ := bytes.Cut(settings, []byte("\n")); len(afterVersion) > 0 {
		fmt.Fprintf(w, "\n%s\n", bytes.TrimSpace(afterVersion))
	}
	figures := table{textColumns: 1}
	figures.add("", "min ms", "median ms", "99% ms", "max ms", "loss %", "mean burst", "longest gap ms")
	add := func(label string, f linkreport.Figures) {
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
