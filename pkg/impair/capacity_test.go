package impair

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/clock"
)

func deliveries(text string) *Deliveries {
	return fixtures.Must(ParseDeliveries(strings.NewReader(strings.ReplaceAll(text, " ", "\n"))))
}

func TestPacketsQueueForTheirOpportunities(t *testing.T) {
	p := Symmetric(Conditions{Delay: 100 * ms, Queue: 5})
	p.Capacity = &Capacity{From1: deliveries("10 10 30"), From2: deliveries("7")}
	link := newLink(t, p, 1, Options{})
	// 1,472 bytes fill an opportunity, and 720 half of one.
	for i, packet := range []struct{ bytes, leaves Duration }{{1472, 10}, {720, 10}, {720, 10}, {1, 30}, {1472, 40}} {
		if got := link.Send(0, make([]byte, packet.bytes)).Arrival; Duration(got) != (packet.leaves+100)*ms {
			t.Errorf("packet %d arrives at %v", i+1, Duration(got))
		}
	}
	if fate := link.Send(0, nil); fate.Drop != QueueFull {
		t.Errorf("a sixth packet met %+v", fate)
	}
	if got := delayAt(t, p, 2, 0, 14*time.Millisecond); got != 107*time.Millisecond {
		t.Errorf("the other direction takes %v", got)
	}
}

func TestCapacityAgreesWithAByteByByteQueue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var d Deliveries
		times := append(slices.Sorted(slices.Values(rapid.SliceOfN(rapid.Int64Range(0, 20), 0, 9).Draw(t, "times"))), 20)
		for _, at := range times {
			if err := d.add(at); err != nil {
				t.Fatal(err)
			}
		}
		offset := Duration(rapid.IntRange(0, 100).Draw(t, "offset")) * ms / 2
		link := fixtures.Must(NewLink(Profile{Capacity: &Capacity{From1: &d}, TraceOffset: Offset(offset)}, 2, Options{}))
		due := func(byteNumber int) Duration {
			opportunity := byteNumber / opportunityBytes
			return Duration(int64(opportunity/len(times))*20+times[opportunity%len(times)])*ms - offset
		}
		var now Duration
		next := 0
		for range 30 {
			now += Duration(rapid.IntRange(0, 50).Draw(t, "pause")) * ms / 2
			size := rapid.IntRange(0, 3000).Draw(t, "size")
			for due(next) <= now {
				next++
			}
			next += size + headerBytes + tunnelBytes
			if got := link.Send(clock.Time(now), make([]byte, size)).Arrival; Duration(got) != due(next-1) {
				t.Fatalf("sent at %v, it arrives at %v, want %v", now, Duration(got), due(next-1))
			}
		}
	})
}

func TestNoPacketSkipsAGapInTheCapacity(t *testing.T) {
	p := fixtures.Must(ParseNetem("delay 5ms reorder 100% 1% duplicate 100%"))
	p.Capacity = &Capacity{From1: deliveries("500")}
	if fate := newLink(t, p, 1, Options{}).Send(0, nil); Duration(min(fate.Arrival, fate.DuplicateArrival)) != 500*ms {
		t.Errorf("got %+v", fate)
	}
}

func TestDeliveriesAsPeopleSaveThem(t *testing.T) {
	want := &Deliveries{AtMS: []int32{0, 7, 1200}, Counts: []int32{1, 2, 1}}
	for _, text := range []string{
		"\ufeff0\r\n7\r\n\r\n7\r\n1200", "Uplink, by car\ntime (ms)\n0,\n7,\n7,\n1200,\n,\n", "# Verizon\n\"0\"\n 7\t\n7 # twice\n1200\n",
		"0.0\n7,0\n7.00\n1.200000000000000000e+03\n",
	} {
		if got, err := ParseDeliveries(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"": "no delivery times", "0\n0": "must be later", "20\n31\n19": "line 3: 19 comes after 31", "0.5\n1.5": "whole milliseconds",
		"1\n1,200": "separator of thousands", "0 4.2\n1 3.9": "one time a line", "1\n2\nlost\n3": `line 3: "lost"`, "time_us\n5": "another unit",
		"1721637257895": "from the start", "-1": "outside", strings.Repeat("1\n", maxDeliveryCount+1): "over the limit",
	} {
		_, err := ParseDeliveries(strings.NewReader(text))
		wantError(t, text[:min(len(text), 30)], err, want)
	}
}

func TestTheMahimahiCase(t *testing.T) {
	d := fixtures.Must(ReadDeliveries(fixtures.Shared(t, "cases/links/mahimahi.up")))
	near(t, "Mbit/s", float64(d.MeanRate())/1e6, 2.4, 0.05)
}

func TestCapacityIsStoredWhole(t *testing.T) {
	want := Profile{Capacity: &Capacity{From1: deliveries("1 1 5"), From2: deliveries("3")}}
	var fromJSON Profile
	if err := json.Unmarshal(fixtures.Must(json.Marshal(want)), &fromJSON); err != nil || !reflect.DeepEqual(fromJSON, want) {
		t.Errorf("through JSON: %+v, %v", fromJSON, err)
	}
	if got, err := ParseProfile(fixtures.Must(want.TOML())); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("through TOML: %+v, %v", got, err)
	}
	for text, want := range map[string]string{
		"[capacity.from2]\nat_ms = [1]\ncounts = [1]": "needs from1", "[capacity.from1]\nat_ms = [1]": "as long as",
		"[capacity.from1]\nat_ms = [2, 1]\ncounts = [1, 1]": "must rise", "[capacity.from1]\nat_ms = [0]\ncounts = [1]": "the last of at_ms",
	} {
		_, err := ParseProfile([]byte(text))
		wantError(t, text, err, want)
	}
}

func TestCapacityWarnings(t *testing.T) {
	p := Profile{Capacity: &Capacity{From1: deliveries("10 20 320 330")}}
	for offset, want := range map[Duration]string{0: "begins 20ms in", 50 * ms: "begins 0s in", 100 * ms: "begins 250ms in"} {
		p.TraceOffset = Offset(offset)
		if got := p.Warnings(250 * time.Millisecond); len(got) != 1 || !strings.Contains(got[0], "capacity's longest gap lasts 300ms") || !strings.Contains(got[0], want) {
			t.Errorf("from %v: %q", offset, got)
		}
	}
	p.Capacity.From2 = deliveries("1000")
	if got := p.Warnings(time.Minute); len(got) != 1 || !strings.Contains(got[0], "12kbit is less than a match sends") {
		t.Errorf("got %q", got)
	}
}

func FuzzParseDeliveries(f *testing.F) {
	f.Add("time\n0\n7\n7\n1.2e3")
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := ParseDeliveries(strings.NewReader(text)); err == nil {
			usable(t, Profile{Capacity: &Capacity{From1: d}, TraceOffset: RandomOffset})
		}
	})
}
