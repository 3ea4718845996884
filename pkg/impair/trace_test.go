package impair

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
)

const (
	linuxHeader = "ping: Warning: source address might be selected on another device\nPING fe80::1%eth0(fe80::1%eth0) 56 data bytes\n"
	bsdHeader   = "PING example.org (192.0.2.1): 56 data bytes\n"
	assumed     = 1000 * ms
	x           = LostProbe
)

func reply(sequence int, milliseconds string) string {
	return "64 bytes from 192.0.2.1: icmp_seq=" + strconv.Itoa(sequence) + " ttl=60 time=" + milliseconds + " ms\n"
}

var recordings = map[string]struct {
	text     string
	interval Duration
	delaysUS []int32
}{
	"iputils, first and last lost": {linuxHeader + reply(2, "1.5") + reply(4, "2") + "5 packets transmitted, 2 received, 60% packet loss, time 800ms\nrtt min/avg/max/mdev = 1.5/1.7/2/0.2 ms\n",
		200 * ms, []int32{x, 1500, x, 2000, x}},
	"iputils -D -O, late and doubled": {linuxHeader + "[1700000000.010] " + reply(1, "10") + "[1700000000.040] no answer yet for icmp_seq=2\n[1700000000.045] " + reply(3, "5") +
		"[1700000000.050] " + reply(2, "30") + strings.TrimSpace(reply(3, "40")) + " (DUP!)\nFrom 192.0.2.9 icmp_seq=4 Destination Host Unreachable\n",
		20 * ms, []int32{10_000, 30_000, 5000, x}},
	"wrapping":             {reply(65534, "1") + reply(0, "3") + reply(65535, "2") + reply(2, "4"), assumed, []int32{1000, 2000, 3000, x, 4000}},
	"two runs":             {linuxHeader + reply(1, "1") + reply(2, "2") + linuxHeader + reply(2, "3"), assumed, []int32{1000, 2000, x, 3000}},
	"two runs, no headers": {reply(1, "1") + reply(2, "2") + reply(1, "3"), assumed, []int32{1000, 2000, 3000}},
	"macOS broadcast":      {bsdHeader + reply(0, "1") + reply(1, "2") + reply(0, "1084"), assumed, []int32{1000, 2000}},
	"macOS":                {bsdHeader + "Request timeout for icmp_seq 0\n12:00:00.500 " + reply(1, "20.125") + "12:00:00.600 " + reply(2, "20.125"), 100 * ms, []int32{x, 20_125, 20_125}},
	"BusyBox":              {bsdHeader + "64 bytes from 192.0.2.1: seq=1 ttl=60 time=0.250 ms\n", assumed, []int32{x, 250}},
	"Windows": {"\r\nPinging 192.0.2.1 with 32 bytes of data:\r\nReply from 192.0.2.1: bytes=32 time=13ms TTL=54\r\nRequest timed out.\r\nReply from 192.0.2.9: Destination host unreachable.\r\nReply from 2001:db8::1: time<1ms\r\n\r\n" +
		"Ping statistics for 192.0.2.1:\r\n    Packets: Sent = 4, Received = 3, Lost = 1 (25% loss),\r\n    Minimum = 0ms, Maximum = 13ms, Average = 6ms\r\n", assumed, []int32{13_000, x, x, x, x, x, 500}},
	"Windows in German": {"Antwort von 192.0.2.1: Bytes=32 Zeit=7ms TTL=54\r\nZeit\x81berschreitung der Anforderung.\r\nAntwort von 192.0.2.1: Bytes=32 Zeit=8ms TTL=54\r\n", assumed, []int32{7000, x, x, x, x, 8000}},
	"Windows in Dutch":  {"Antwoord van 192.0.2.1: bytes=32 tijd=7 ms TTL=54\nTime-out bij opdracht.\n Pakketten: verzonden = 2, ontvangen = 1, verloren = 1\n", assumed, []int32{7000, x, x, x, x}},

	"one column":             {"My ping log\n\n20\n\n21.5\ntimeout\n-1\n22 ms\n", assumed, []int32{20_000, 21_500, x, x, 22_000}},
	"one column with a unit": {"value_us\n250\n", assumed, []int32{250}},
	"one column with commas": {"rtt\n20,5\n21,125\n", assumed, []int32{20_500, 21_125}},
	"csv":                    {"\ufeffLatency, kitchen\r\ntime_ms,min_rtt,\"RTT (s)\",note\r\n0,1,0.02,\"a, b\"\r\n,,,\r\n50,1,,c\r\n100,1,0.03,d\r\n", 50 * ms, []int32{20_000, x, 30_000}},
	"semicolons":             {"timestamp;delayUs\n2025-01-02 10:00:00,25;1,125\n2025-01-02 10:00:00,50;7\n", 250 * ms, []int32{1, 7}},
	"spaces":                 {"# ts   delay (ms)\n1700000000000  5\n1700000000016 6\n", 16 * ms, []int32{5000, 6000}},
	"sequence numbers":       {"seq\tlatency\tlost\n1\t5\t0\n4\t8\t0\n2\t6\t0\n5\t0\ttrue\n", assumed, []int32{5000, 6000, x, 8000, x}},
	"a spreadsheet":          {"Time;Latency\n;s\n14.03.2025 9:00:00;0,5\n14.03.2025 9:00:02;0,25\nTotal;0,75\n", 2000 * ms, []int32{500_000, 250_000}},
	"grouped digits":         {"rtt_us\n1,234.5\n2.000,0\n", assumed, []int32{1235, 2000}},
	"newest first":           {"time_s,rtt\n3,30\n2.5,20\n2,10\n", 500 * ms, []int32{10_000, 20_000, 30_000}},
	"coarse timestamps":      {"time_s,rtt\n0,1\n0,1\n0,1\n0,1\n1,1\n", 250 * ms, []int32{1000, 1000, 1000, 1000, 1000}},
}

func TestRecordings(t *testing.T) {
	for name, want := range recordings {
		p, err := ParseTrace([]byte(want.text), TraceOptions{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		warned := strings.Contains(strings.Join(p.Warnings(0), ""), "--trace-interval supplies")
		if got := p.Trace; got.Interval != want.interval || !slices.Equal(got.DelaysUS, want.delaysUS) || warned != (want.interval == assumed) {
			t.Errorf("%s: got %+v, want %v every %v", name, *got, want.delaysUS, want.interval)
		}
	}
}

func TestTraceOptions(t *testing.T) {
	p, err := ParseTrace([]byte("20\n30\n"), TraceOptions{Interval: 16 * time.Millisecond, OneWay: true})
	if err != nil || p.Trace.Interval != 16*ms || !p.Trace.OneWay || p.Warnings(time.Second) != nil {
		t.Errorf("got %+v, %v", p.Trace, err)
	}
}

func TestBadRecordingsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "empty",
		"seq,rtt\n":                    "neither the output of ping nor a table",
		"seq,rtt\n1,#REF!\n":           `line 2: "#REF!" is not a delay`,
		"a,b\n1,2\n":                   `--trace-column one of 1 "a"`,
		"1,20\n2,21\n":                 "if the comma begins a fraction",
		"20\n2,21\n":                   "two columns",
		"rtt\n20\nsoon\n":              `line 3: "soon" is not a delay`,
		"seq,rtt\n1,20\n2,20,5\n":      "line 3: the row has 3 cells",
		"rtt\n1,234\n":                 "group thousands",
		"min_rtt,max_rtt\n1,2\n":       `"min_rtt" and "max_rtt"`,
		"rtt_s\n23000\n":               "is the unit right",
		"seq,rtt\n1,1\n2000000000,1\n": "limit of 10000000 probes",
		linuxHeader + "3 packets transmitted, 0 received\n": "no probe",
	} {
		_, err := ParseTrace([]byte(text), TraceOptions{})
		wantError(t, text, err, want)
	}
}

func TestRealTraces(t *testing.T) {
	table, err := os.Open(fixtures.Shared(t, "traces/traces.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	reader := csv.NewReader(table)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		t.Run(row[0], func(t *testing.T) {
			p, err := ReadTrace(fixtures.Shared(t, "traces/"+row[0]), TraceOptions{})
			if err != nil {
				t.Fatal(err)
			}
			f := p.Trace.Figures()
			check := func(column string, got, tolerance float64) {
				if want, err := strconv.ParseFloat(row[slices.Index(rows[0], column)], 64); err == nil {
					near(t, column, got, want, tolerance)
				}
			}
			check("samples", float64(f.Samples), 0)
			check("interval_ms", float64(p.Trace.Interval)/float64(ms), 0.051)
			check("loss_pct", float64(f.Loss)/float64(Percent), 0.00051)
			check("mean_burst", float64(f.MeanBurst)/float64(Packet), 0.0051)
			check("rtt_median_ms", float64(f.Median)/float64(ms), 0)
			check("rtt_p99_ms", float64(f.P99)/float64(ms), 0)

			replayed := p.Measure(1).RoundTrip
			near(t, "replayed loss", float64(replayed.Loss)/float64(Percent), float64(f.Loss)/float64(Percent), 0.1)
			near(t, "replayed median", float64(replayed.Median)/float64(ms), float64(f.Median)/float64(ms), 0.2)
		})
	}
}

func FuzzParseTrace(f *testing.F) {
	for _, sample := range recordings {
		f.Add([]byte(sample.text))
	}
	paths, _ := filepath.Glob("testdata/traces/*")
	for _, path := range paths {
		if data, err := os.ReadFile(path); err == nil && len(data) < 2500 {
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := ParseTrace(data, TraceOptions{}); err == nil {
			usable(t, p)
		}
	})
}
