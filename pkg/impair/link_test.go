package impair

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/pkg/clock"
)

const (
	ms      = Duration(time.Millisecond)
	samples = 100_000
)

func newLink(t testing.TB, p Profile, from int, options Options) *Link {
	t.Helper()
	link, err := NewLink(p, from, options)
	if err != nil {
		t.Fatal(err)
	}
	return link
}

// fates sends a packet each millisecond, and makes each arrival relative to its sending.
func fates(link *Link, count int) []Fate {
	all := make([]Fate, count)
	for i := range all {
		now := clock.Time(i) * clock.Time(ms)
		for link.NextArrival() <= now {
			link.Receive(now)
		}
		if all[i] = link.Send(now, make([]byte, 8)); all[i].Drop == NotDropped {
			all[i].Arrival -= now
		}
	}
	return all
}

func fatesOn(t testing.TB, c Conditions) []Fate {
	return fates(newLink(t, Symmetric(c), 1, Options{Seed: 1}), samples)
}

func delaysMS(all []Fate) []float64 {
	delays := make([]float64, len(all))
	for i, fate := range all {
		delays[i] = float64(fate.Arrival) / float64(ms)
	}
	return delays
}

func share(all []Fate, has func(Fate) bool) float64 {
	count := 0
	for _, fate := range all {
		if has(fate) {
			count++
		}
	}
	return float64(count) / float64(len(all))
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.5f, want %.5f within %.5f", what, got, want, tolerance)
	}
}

func isLost(f Fate) bool { return f.Drop == Lost }

func paretoQuantile(p float64) float64 { return min(4, (math.Pow(1-p, -1.0/3)-1.5)*4/3) }

func TestTablesHoldTheirFormulas(t *testing.T) {
	for i := 1; i < tableSteps; i++ {
		p := float64(i) / tableSteps
		near(t, "normal", float64(normalTable[i]), tableScale*distuv.UnitNormal.Quantile(p), 0.51)
		near(t, "pareto", float64(paretoTable[i]), tableScale*paretoQuantile(p), 0.51)
	}
}

func TestJitterFollowsItsDistribution(t *testing.T) {
	// The deviations of the tables that iproute2 6.1 ships, and the uniform's 1/sqrt(3).
	for _, test := range []struct {
		distribution Distribution
		quantile     func(float64) float64
		deviation    float64
	}{
		{Uniform, func(p float64) float64 { return 2*p - 1 }, 0.577},
		{Normal, distuv.UnitNormal.Quantile, 1},
		{Pareto, paretoQuantile, 0.820},
		{ParetoNormal, func(p float64) float64 { return (distuv.UnitNormal.Quantile(p) + 3*paretoQuantile(p)) / 4 }, 0.834},
	} {
		t.Run(test.distribution.String(), func(t *testing.T) {
			delays := delaysMS(fatesOn(t, Conditions{Delay: 100 * ms, Jitter: 10 * ms, Distribution: test.distribution}))
			near(t, "autocorrelation", stat.Correlation(delays[1:], delays[:samples-1], nil), 0, 0.015)
			near(t, "deviation", stat.StdDev(delays, nil), 10*test.deviation, 0.2)
			slices.Sort(delays)
			// A Kolmogorov-Smirnov bound at the 0.1% level.
			for p := 0.02; p < 0.99; p += 0.02 {
				below, _ := slices.BinarySearch(delays, 100+10*test.quantile(p))
				near(t, "share below a quantile", float64(below)/samples, p, 1.95/math.Sqrt(samples))
			}
		})
	}
}

func TestJitterCorrelation(t *testing.T) {
	delays := delaysMS(fatesOn(t, Conditions{Delay: 100 * ms, Jitter: 10 * ms, JitterCorrelation: 75 * Percent}))
	near(t, "autocorrelation", stat.Correlation(delays[1:], delays[:samples-1], nil), 0.75, 0.01)
}

func TestWholeMillisecondsIncludeBothEnds(t *testing.T) {
	link := newLink(t, Symmetric(Conditions{Delay: 30 * ms, Jitter: 2 * ms}), 1, Options{WholeMilliseconds: true})
	counts := map[clock.Time]int{}
	for range 10_000 {
		counts[link.Send(700_000, nil).Arrival]++
		link.Receive(clock.Never - 1)
	}
	for due := 28 * ms; due <= 32*ms; due += ms {
		near(t, due.String(), float64(counts[clock.Time(due)]), 2000, 160)
	}
}

func TestIndependentFaultsMeetTheirRates(t *testing.T) {
	all := fatesOn(t, Conditions{Delay: 10 * ms, Loss: 10 * Percent, Duplicate: 5 * Percent, Corrupt: 2 * Percent, Reorder: 20 * Percent})
	check := func(what string, p float64, has func(Fate) bool) {
		near(t, what, share(all, has), p, 4*math.Sqrt(p*(1-p)/samples))
	}
	check("loss", 0.1, isLost)
	check("duplicates", 0.9*0.05, func(f Fate) bool { return f.DuplicateArrival != clock.Never })
	check("corruption", 0.9*0.02, func(f Fate) bool { return f.Corrupted })
	check("skipping the delay", 0.9*0.2, func(f Fate) bool { return f.Reordered && f.Arrival == 0 })
	check("both faults", 0.9*0.2*0.02, func(f Fate) bool { return f.Reordered && f.Corrupted })
}

func TestLossModels(t *testing.T) {
	for name, test := range map[string]struct {
		Conditions
		loss, burst float64
	}{
		"independent":     {Conditions{Loss: 25 * Percent}, 0.25, 1 / 0.75},
		"bursts":          {Conditions{Loss: 2 * Percent, Burst: 8 * Packet}, 0.02, 8},
		"heavy bursts":    {Conditions{Loss: 40 * Percent, Burst: 2500}, 0.4, 2.5},
		"Gilbert":         {Conditions{BadEnter: 5 * Percent, BadLeave: 20 * Percent, BadSurvival: 50 * Percent}, 0.1, 1 / 0.6},
		"Gilbert-Elliott": {Conditions{BadEnter: 50 * Percent, BadLeave: 50 * Percent, BadSurvival: 50 * Percent, Loss: 10 * Percent}, 0.3, 1 / 0.7},
	} {
		got := figures(newLink(t, Symmetric(test.Conditions), 2, Options{Seed: 3}).probe(400_000), trafficInterval, 0)
		near(t, name+" loss", float64(got.Loss)/float64(Always), test.loss, 0.004)
		near(t, name+" burst", float64(got.MeanBurst)/float64(Packet), test.burst, test.burst*0.08)
	}
}

func TestLossLeavesJitterAlone(t *testing.T) {
	clean := Conditions{Delay: 40 * ms, Jitter: 20 * ms}
	lossy := clean
	lossy.Loss, lossy.Duplicate, lossy.Corrupt = 30*Percent, 10*Percent, 10*Percent
	want := fatesOn(t, clean)
	for i, fate := range fatesOn(t, lossy) {
		if fate.Drop == NotDropped && fate.Arrival != want[i].Arrival {
			t.Fatalf("packet %d takes %v with loss and %v without", i, fate.Arrival, want[i].Arrival)
		}
	}
}

func TestSeedAndDirectionChooseTheDraws(t *testing.T) {
	p := Symmetric(Conditions{Delay: 40 * ms, Jitter: 20 * ms, Distribution: Normal})
	draw := func(from int, seed uint64) []Fate { return fates(newLink(t, p, from, Options{Seed: seed}), 3) }
	if slices.Equal(draw(1, 1), draw(2, 1)) || slices.Equal(draw(1, 1), draw(1, 2)) {
		t.Error("two directions or two seeds share their draws")
	}
	// Recorded runs and published figures depend on these exact numbers.
	if got, want := delaysMS(draw(1, 4242)), []float64{79.909667, 66.860351, 53.271484}; !slices.Equal(got, want) {
		t.Errorf("the draws changed: %v, want %v", got, want)
	}
}

func TestReordering(t *testing.T) {
	for i, fate := range fatesOn(t, Conditions{Delay: 10 * ms, Reorder: Always, ReorderGap: 5})[:20] {
		if skipped := fate.Arrival == 0; skipped != (i%5 == 4) {
			t.Errorf("with gap 5, packet %d takes %v", i+1, fate.Arrival)
		}
	}
	for _, fate := range fatesOn(t, Conditions{Delay: 10 * ms, Reorder: 50 * Percent, ReorderDelay: 25 * ms})[:20] {
		if fate.Reordered != (Duration(fate.Arrival) == 35*ms) {
			t.Errorf("held back: %+v", fate)
		}
	}
}

func TestRateAndQueue(t *testing.T) {
	// 97 bytes and 28 of headers are 1,000 bits: 10 ms at this rate.
	link := newLink(t, Symmetric(Conditions{Delay: 5 * ms, Rate: 100_000, Queue: 3}), 1, Options{})
	packet := make([]byte, 97)
	for _, want := range []Duration{15 * ms, 25 * ms, 35 * ms} {
		if got := link.Send(0, packet).Arrival; Duration(got) != want {
			t.Errorf("arrival at %v, want %v", Duration(got), want)
		}
	}
	if fate := link.Send(0, packet); fate.Drop != QueueFull {
		t.Errorf("a fourth packet met %+v", fate)
	}
	if got := link.Send(clock.Time(15*ms), packet).Arrival; Duration(got) != 45*ms {
		t.Errorf("an unread packet still holds its place: arrival at %v", Duration(got))
	}
	// Offered 288 kbit/s, a link of half that carries half.
	overloaded := fatesOn(t, Conditions{Rate: 144_000, Queue: 10})
	near(t, "share dropped", share(overloaded, func(f Fate) bool { return f.Drop == QueueFull }), 0.5, 0.001)
}

func TestPhases(t *testing.T) {
	var p Profile
	p.From2 = Path{Conditions{Delay: 10 * ms, BadEnter: 1, BadLeave: Always}, []Phase{
		{Start: 20 * ms, Duration: 5 * ms, Every: 40 * ms, Loss: new(Always)},
		{Start: 50 * ms, Delay: new(30 * ms)},
	}}
	for i, fate := range fates(newLink(t, p, 2, Options{}), 120) {
		want := clock.Time(10 * ms)
		if i >= 20 && (i-20)%40 < 5 {
			want = clock.Never
		} else if i >= 50 {
			want = clock.Time(30 * ms)
		}
		if fate.Arrival != want {
			t.Errorf("at %d ms: %+v, want %v", i, fate, want)
		}
	}
	if got := share(fates(newLink(t, p, 1, Options{}), 120), isLost); got != 0 {
		t.Errorf("the other direction lost %v", got)
	}
}

func TestPhaseCanSetEachOfItsConditions(t *testing.T) {
	for field := range reflect.TypeFor[Phase]().Fields() {
		if field.Type.Kind() != reflect.Pointer {
			continue
		}
		var phase Phase
		var want Conditions
		value := reflect.ValueOf(&want).Elem().FieldByName(field.Name)
		value.Set(reflect.ValueOf(Conditions{
			Delay: 1, Jitter: 1, Distribution: 1, KeepOrder: true, Loss: 1, Burst: 1,
			Reorder: 1, ReorderDelay: 1, Duplicate: 1, Corrupt: 1, Rate: 1, Queue: 1,
		}).FieldByName(field.Name))
		reflect.ValueOf(&phase).Elem().FieldByName(field.Name).Set(value.Addr())
		if got := phase.over(Conditions{}); got != want || value.IsZero() {
			t.Errorf("a phase's %s gives %+v", field.Name, got)
		}
	}
}

func TestTraceReplay(t *testing.T) {
	p := Profile{Trace: &Trace{Interval: 2 * ms, DelaysUS: []int32{LostProbe, 20_000, 60_000, LostProbe}}}
	one, two := fates(newLink(t, p, 1, Options{Seed: 9}), 8000), fates(newLink(t, p, 2, Options{Seed: 9}), 8000)
	for i := range one {
		want := []Duration{30 * ms, 10 * ms, 30 * ms, 30 * ms}[i/2%4]
		lostProbe := p.Trace.DelaysUS[i/2%4] == LostProbe
		if Duration(min(one[i].Arrival, two[i].Arrival)) != want || lostProbe != (isLost(one[i]) != isLost(two[i])) || lostProbe && i%8 != 6 && i > 0 && isLost(one[i]) != isLost(one[i-1]) {
			t.Fatalf("at %d ms: %+v and %+v", i, one[i], two[i])
		}
	}
	near(t, "one direction's loss", share(one, isLost), 0.25, 0.025)

	p.Trace.OneWay = true
	if got := fates(newLink(t, p, 2, Options{}), 3); !isLost(got[0]) || Duration(got[2].Arrival) != 20*ms {
		t.Errorf("one way: %+v", got)
	}
}

func TestEveryPacketMeetsItsReportedFate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chance := func(label string) Chance { return Chance(rapid.IntRange(0, 60).Draw(t, label)) * Percent }
		c := Conditions{
			Delay: Duration(rapid.IntRange(0, 50).Draw(t, "delay")) * ms, Jitter: Duration(rapid.IntRange(0, 50).Draw(t, "jitter")) * ms,
			Distribution: Distribution(rapid.IntRange(0, 3).Draw(t, "shape")), KeepOrder: rapid.Bool().Draw(t, "order"),
			Loss: chance("loss"), Reorder: chance("reorder"), Duplicate: chance("duplicate"), Corrupt: chance("corrupt"),
			Rate: BitRate(rapid.IntRange(0, 3).Draw(t, "rate")) * 100_000, Queue: rapid.Int64Range(0, 20).Draw(t, "queue"),
		}
		link, err := NewLink(Symmetric(c), 1, Options{Seed: rapid.Uint64().Draw(t, "seed")})
		if err != nil {
			t.Fatal(err)
		}
		type delivery struct {
			at      clock.Time
			number  uint64
			flipped int
		}
		var due []delivery
		receive := func(now clock.Time) {
			slices.SortStableFunc(due, func(a, b delivery) int { return int(max(-1, min(1, a.at-b.at))) })
			for ; len(due) > 0 && due[0].at <= now; due = due[1:] {
				at := link.NextArrival()
				packet, ok := link.Receive(now)
				if !ok || at != due[0].at || bits.OnesCount64(binary.LittleEndian.Uint64(packet)^due[0].number) != due[0].flipped {
					t.Fatalf("got %x at %v, want %+v", packet, at, due[0])
				}
			}
			if packet, ok := link.Receive(now); ok {
				t.Fatalf("%x arrived unannounced", packet)
			}
		}
		var latest clock.Time
		for number := range uint64(100) {
			now := clock.Time(number) * clock.Time(ms)
			receive(now)
			fate := link.Send(now, binary.LittleEndian.AppendUint64(nil, number))
			if fate.Drop != NotDropped {
				continue
			}
			inLine := (c.KeepOrder || c.Rate != 0) && !fate.Reordered
			if fate.Arrival < now || inLine && fate.Arrival < latest {
				t.Fatalf("packet %d arrives early: %+v", number, fate)
			}
			latest = max(latest, fate.Arrival)
			due = append(due, delivery{fate.Arrival, number, map[bool]int{true: 1}[fate.Corrupted]})
			if fate.DuplicateArrival != clock.Never {
				due = append(due, delivery{fate.DuplicateArrival, number, 0})
			}
		}
		receive(clock.Never)
	})
}

func TestReceivedBytesSurviveASend(t *testing.T) {
	link := newLink(t, Profile{}, 1, Options{})
	link.Send(0, []byte("first"))
	packet, _ := link.Receive(0)
	link.Send(0, []byte("later"))
	if !bytes.Equal(packet, []byte("first")) {
		t.Errorf("the packet became %q", packet)
	}
}

func busyLink(t testing.TB) (step func()) {
	link := newLink(t, Symmetric(Conditions{Delay: 40 * ms, Jitter: 20 * ms, Loss: 2 * Percent, Duplicate: Percent, Corrupt: Percent}), 1, Options{})
	packet, now := make([]byte, 80), clock.Time(0)
	return func() {
		now = now.Add(trafficInterval)
		link.Send(now, packet)
		for link.NextArrival() <= now {
			link.Receive(now)
		}
	}
}

func TestLinkDoesNotAllocate(t *testing.T) {
	step := busyLink(t)
	if got := testing.AllocsPerRun(1, func() {
		for range 20_000 {
			step()
		}
	}); got > 2 {
		t.Errorf("20,000 packets made %v allocations", got)
	}
}

func BenchmarkLink(b *testing.B) {
	step := busyLink(b)
	for b.Loop() {
		step()
	}
}
