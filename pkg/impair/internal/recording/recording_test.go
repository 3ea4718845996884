package recording

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
)

// sample is a file and what must come of it.
type sample struct {
	text    string
	options Options
	// probes are delays in ms, and x for a loss. N*probe repeats one.
	probes   string
	interval time.Duration // not checked if zero
	// says is part of the notes or the reading, or with no probes, of the error.
	says string
}

const ms = time.Millisecond

func spell(delaysUS []int32) string {
	var words []string
	for i, run := 0, 0; i < len(delaysUS); i += run {
		for run = 1; i+run < len(delaysUS) && delaysUS[i+run] == delaysUS[i]; {
			run++
		}
		word := "x"
		if delaysUS[i] != Lost {
			word = strconv.FormatFloat(float64(delaysUS[i])/1000, 'f', -1, 64)
		}
		if run > 1 {
			word = fmt.Sprintf("%d*%s", run, word)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func check(t *testing.T, samples map[string]sample) {
	t.Helper()
	for name, want := range samples {
		got, err := Read([]byte(want.text), want.options)
		said := strings.Join(append(got.Notes, got.Reading), "\n")
		switch {
		case want.probes == "" && (err == nil || !strings.Contains(err.Error(), want.says)):
			t.Errorf("%s: got %s, %v; want an error with %q", name, spell(got.DelaysUS), err, want.says)
		case want.probes == "":
		case err != nil:
			t.Errorf("%s: %v", name, err)
		case spell(got.DelaysUS) != want.probes || want.interval != 0 && got.Interval != want.interval || !strings.Contains(said, want.says):
			t.Errorf("%s: got %s every %v, want %s every %v with %q; it says\n%s", name, spell(got.DelaysUS), got.Interval, want.probes, want.interval, want.says, said)
		}
	}
}

func TestFilesAndOptions(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, "rtt_ms\n20\n")
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	check(t, map[string]sample{
		"gzip":                  {text: packed.String(), probes: "20"},
		"gzip, cut":             {text: packed.String()[:packed.Len()-4], says: "damaged"},
		"a mark and no text":    {text: "\ufeff\n", says: "empty"},
		"a column of ping":      {text: reply(1, 5), options: Options{Column: "2"}, says: "are for tables"},
		"another unit of ping":  {text: reply(1, 5), options: Options{Unit: "s"}, says: "leave out --trace-unit"},
		"the unit of ping":      {text: reply(1, 5), options: Options{Unit: "ms"}, probes: "5"},
		"no such unit":          {text: "20\n", options: Options{Unit: "h"}, says: "s, ms, us or ns"},
		"a table's time-out":    {text: "20\n", options: Options{Timeout: time.Second}, says: "Windows"},
		"a host where none are": {text: "20\n", options: Options{Host: "a"}, says: "names no hosts"},
		"a row of probes":       {text: strings.Repeat("20,", maxColumns+1), says: "a row for each probe"},
		"hourly":                {text: "time_s,rtt\n0,5\n3600,6\n", says: "--trace-interval"},
	})
}

func FuzzRead(f *testing.F) {
	for _, w := range writers {
		f.Add([]byte(w.write([]int{20, Lost, 21})))
	}
	f.Add([]byte("a,ping,time,loss%\n1,1,20,0\n2,2,,100\n"))
	f.Add([]byte("Ping Address Latency\n               (ms)\n   1              14\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, options := range []Options{{}, {Host: everyHost}, {Column: "2", Unit: "ms", Host: "1", LossColumn: "3"}} {
			got, err := Read(data, options)
			if err == nil && (len(got.DelaysUS) > MaxProbes || got.Interval <= 0 || got.Reading == "" || len(got.OutboundUS) > 0 && len(got.OutboundUS) != len(got.DelaysUS) ||
				slices.ContainsFunc(got.DelaysUS, func(delay int32) bool { return delay < Lost || int64(delay) > MaxDelay.Microseconds() })) {
				t.Errorf("got %+v", got)
			}
		}
	})
}

// The time for each probe should not depend on the length.
func BenchmarkRead(b *testing.B) {
	for _, w := range writers {
		for _, length := range []int{10_000, 100_000} {
			delays := make([]int, length)
			for i := range delays {
				delays[i] = 20 + i%7
			}
			data := []byte(w.write(delays))
			b.Run(fmt.Sprintf("%s/%d", w.name, length), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := Read(data, Options{}); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*length), "ns/probe")
			})
		}
	}
}
