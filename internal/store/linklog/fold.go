package linklog

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/histogram"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Fold works out a Summary from records, for the proxy and for a reader alike.
type Fold struct {
	summary Summary
	end     time.Duration
	all     [2]directionFold
	listed  map[int]*[2]directionFold
	// bursts has the latest run of losses of each client and direction that had one.
	bursts map[[2]int]burst

	// queues says of each direction whether its packets wait for slower ones before them.
	queues [2]bool

	audit    Audit
	lateness spread
	onTime   int64
}

type burst struct{ next, length int64 }

type directionFold struct {
	Direction
	delays spread
	// recent counts the packets that came in the second from since, and busiest is its most.
	since           time.Duration
	recent, busiest int64
	// untried counts the packets that never met the link, and so could not be lost.
	untried int64
}

// spread is a histogram with its exact ends.
type spread struct {
	histogram.Times
	least, most time.Duration
}

func (s *spread) add(d time.Duration) {
	if s.Count() == 0 || d < s.least {
		s.least = d
	}
	s.most = max(s.most, d)
	s.Add(d, 1)
}

func (s *spread) percentileMS(percentile int64) *float64 {
	switch {
	case s.Count() == 0:
		return nil
	case percentile == 0:
		return milliseconds(s.least)
	case percentile == 100:
		return milliseconds(s.most)
	}
	return milliseconds(min(max(s.Percentile(percentile), s.least), s.most))
}

func milliseconds(d time.Duration) *float64 { return ratio(d.Microseconds(), 1000) }

// ratio has at most four decimals, as a match's figures do.
func ratio(part, whole int64) *float64 {
	if whole == 0 {
		return nil
	}
	const scale = 1e4
	return new(math.Round(float64(part)/float64(whole)*scale) / scale)
}

// NewFold starts the figures of a log.
func NewFold(h Header) *Fold {
	queues := func(p impair.Path) bool { return h.Transport == UDP && p.KeepOrder && p.Jitter > 0 }
	return &Fold{
		summary: Summary{Format: Format, Outcome: telemetry.Interrupted, Transport: h.Transport, Profile: h.Profile.Name, Seed: h.Seed, Warnings: h.Warnings},
		listed:  map[int]*[2]directionFold{}, bursts: map[[2]int]burst{},
		queues: [2]bool{queues(h.Profile.From1), queues(h.Profile.From2)},
	}
}

// Add takes the next record.
func (f *Fold) Add(r *Record) {
	f.end = max(f.end, r.Time+max(r.Delay, 0))
	switch r.Type {
	case TypePacket:
		f.addPacket(r)
	case TypeTrouble:
		f.audit.count(r.Cause, r.Count)
	case TypeEnd:
		f.summary.Outcome = r.Outcome
	}
}

func (a *Audit) count(what string, n int64) {
	switch what {
	case Overflow:
		a.Overflow += n
	case Overload:
		a.Overload += n
	case SendFailed:
		a.SendFailed += n
	case Unsent, Untried:
		a.Unsent += n
	case Refused:
		a.Refused += n
	case Unreachable:
		a.Unreachable += n
	case WindowFull:
		a.WindowFull += n
	}
}

// IsLoss reports whether the link dropped the packet. Over TCP it was then sent again.
func (r *Record) IsLoss() bool {
	return r.Fate == impair.Lost.String() || r.Fate == impair.QueueFull.String()
}

func (f *Fold) addPacket(r *Record) {
	f.summary.ClientCount = max(f.summary.ClientCount, r.Client)
	if f.audit.count(r.Fate, 1); r.Sent() {
		if f.lateness.add(r.Late); r.Late <= OnTime {
			f.onTime++
		}
	}
	if r.Fate == Copy {
		return
	}
	// Losses are logged in the order of sending, though other packets are not.
	var run burst
	if key := [2]int{r.Client, r.From}; r.IsLoss() {
		if run = f.bursts[key]; run.next != r.Sequence {
			run.length = 0
		}
		run = burst{r.Sequence + 1, run.length + 1}
		f.bursts[key] = run
	}
	f.all[r.From-1].add(r, run.length)
	if r.Client <= MaxListed {
		if f.listed[r.Client] == nil {
			f.listed[r.Client] = new([2]directionFold)
		}
		f.listed[r.Client][r.From-1].add(r, run.length)
	}
}

// add is told how many losses in a row end with this packet.
func (d *directionFold) add(r *Record, losses int64) {
	d.Packets++
	d.Bytes += int64(r.Bytes)
	d.Retransmissions += int64(r.Retransmissions)
	if r.Sent() {
		d.delays.add(r.Delay)
		if d.recent == 0 || r.Time-d.since >= time.Second {
			d.since, d.recent = r.Time, 0
		}
		d.recent++
		d.busiest = max(d.busiest, d.recent)
	}
	if d.LongestBurst = max(d.LongestBurst, losses); losses == 1 {
		d.Bursts++
	}
	switch r.Fate {
	case "lost":
		d.Lost++
	case "queue_full":
		d.QueueFull++
	case "corrupted":
		d.Corrupted++
	case "duplicated":
		d.Duplicated++
	case "reordered":
		d.Reordered++
	case Overload, Untried:
		d.untried++
	}
}

func (d *directionFold) figures() Direction {
	figures, losses := d.Direction, d.Lost+d.QueueFull
	figures.Sent, figures.LossPct, figures.MeanBurst = d.delays.Count(), ratio(100*losses, d.Packets-d.untried), ratio(losses, d.Bursts)
	figures.DelayMinMS, figures.DelayMaxMS = d.delays.percentileMS(0), d.delays.percentileMS(100)
	figures.DelayP50MS, figures.DelayP95MS, figures.DelayP99MS = d.delays.percentileMS(50), d.delays.percentileMS(95), d.delays.percentileMS(99)
	return figures
}

// crowding warns if packets came so fast that keeping their order raised the delay.
// A mean rate would hide a busy spell between quiet ones.
func (f *Fold) crowding() []string {
	const usualRate = 60
	var fastest int64
	for _, client := range f.listed {
		for i := range client {
			if f.queues[i] {
				fastest = max(fastest, client[i].busiest)
			}
		}
	}
	if fastest <= 2*usualRate {
		return nil
	}
	return []string{fmt.Sprintf("the profile keeps packets in order, so at up to %d a second more of them wait behind a slow one, and the delay is "+
		"higher than `profiles show` gives for %d a second: --set keep_order=false lets them overtake", fastest, usualRate)}
}

// Sent counts the packets that have left.
func (f *Fold) Sent() int64 { return f.lateness.Count() }

// Audit is that of the records so far.
func (f *Fold) Audit() Audit {
	a := f.audit
	a.LatenessP50MS, a.LatenessP99MS, a.LatenessMaxMS = f.lateness.percentileMS(50), f.lateness.percentileMS(99), f.lateness.percentileMS(100)
	a.OnTimePct, a.OwnDrops = ratio(100*f.onTime, f.Sent()), a.Overflow+a.Overload+a.SendFailed
	a.Trusted = len(a.Doubts()) == 0
	return a
}

// Summary is that of the records so far.
func (f *Fold) Summary() Summary {
	s := f.summary
	s.DurationS, s.Audit = *ratio(f.end.Milliseconds(), 1000), f.Audit()
	s.From1, s.From2, s.Clients = f.all[0].figures(), f.all[1].figures(), []Client{}
	for _, number := range slices.Sorted(maps.Keys(f.listed)) {
		s.Clients = append(s.Clients, Client{number, f.listed[number][0].figures(), f.listed[number][1].figures()})
	}
	s.Warnings = append([]string{}, slices.Concat(s.Warnings, s.Doubts(), s.remarks(), f.crowding())...)
	return s
}
