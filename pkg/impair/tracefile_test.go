package impair

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// TestTraceFiles reads each row of expected.tsv. A file must be read, or be
// asked about with the flag that settles it.
func TestTraceFiles(t *testing.T) {
	settled := map[string]TraceOptions{
		"bare-rtt-in-seconds.csv":     {Unit: "s"},
		"bare-nanoseconds.txt":        {Unit: "ns"},
		"avg-min-max.csv":             {Column: "avg_ping"},
		"headerless-time-seq-rtt.tsv": {Column: "3"},
	}
	causes := map[string]string{
		"two-hosts.ping.txt": `"192.0.2.1", "198.51.100.1" with --trace-host`,
		"two-hosts.csv":      `"router", "server" with --trace-host`,
		"loss-flags.txt":     "flags of loss",
		"mahimahi.up":        "--capacity",
	}
	table, err := os.ReadFile("testdata/traces/expected.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		name, outcome, want := cells[0], cells[1], cells[2:]
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata/traces", name)
			p, err := ReadTrace(path, TraceOptions{})
			if outcome == "ask" {
				wantError(t, name, err, causes[name])
				return
			}
			check := func(p Profile, err error) {
				if err != nil {
					t.Fatal(err)
				}
				f := p.Trace.Figures()
				for i, got := range []float64{float64(f.Samples), float64(f.Loss) / float64(Percent), float64(f.Median) / float64(ms), float64(p.Trace.Interval) / float64(ms)} {
					if figure, err := strconv.ParseFloat(want[i], 64); err == nil {
						near(t, []string{"samples", "loss", "median", "interval"}[i], got, figure, 0.005)
					}
				}
			}
			if options := settled[name]; outcome == "read-or-ask" {
				check(ReadTrace(path, options))
				if err != nil {
					wantError(t, name, err, map[bool]string{true: "--trace-unit", false: "--trace-column"}[options.Unit != ""])
					return
				}
			}
			check(p, err)
		})
	}
}

func TestWindowsTimeoutsLastFourSeconds(t *testing.T) {
	for _, name := range []string{"windows-en-utf-16.txt", "windows-ja-cp932.txt", "windows-ru-cp866.txt"} {
		p, err := ReadTrace("testdata/traces/"+name, TraceOptions{})
		if err != nil || p.Trace.Figures().LongestGap != 20*time.Second {
			t.Errorf("%s: %+v, %v", name, p.Trace, err)
		}
	}
}

// A log's header holds the profile, so its spelling is part of the log's format.
func TestTracesKeepTheirStoredForm(t *testing.T) {
	for text, want := range map[string]string{
		linuxHeader + reply(1, "1.5") + reply(3, "2"): `{"name":"trace","description":"A recorded link, from ping","trace":{"interval":"1s","delays_us":[1500,-1,2000],` +
			`"notes":["the trace does not say how often it was probed, so once a second is assumed: --trace-interval supplies it"]}}`,
		"time_ms,rtt\n0,20\n16,\n32,21\n": `{"name":"trace","description":"A recorded link, from a table","trace":{"interval":"16ms","delays_us":[20000,-1,21000]}}`,
	} {
		p, err := ParseTrace([]byte(text), TraceOptions{})
		if got, _ := json.Marshal(p); err != nil || string(got) != want {
			t.Errorf("got %s, %v, want %s", got, err, want)
		}
	}
}
