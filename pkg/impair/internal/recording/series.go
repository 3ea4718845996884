package recording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// noReply is the delay of a lost probe.
const noReply time.Duration = -1

const maxNotes = 10

var errTooManyProbes = fmt.Errorf("the trace has more than the limit of %d probes: cut it", MaxProbes)

// series is a trace as it is being read.
type series struct {
	options Options
	hosts   hosts

	delaysUS   []int32
	outboundUS []int32
	stamps     []int64 // for each probe, in nanoseconds from any origin, or unstamped
	// stampedOnArrival says that a stamp is when the answer came, not when the probe left.
	stampedOnArrival bool
	// stampedByLogger says that another program than ping wrote the stamps.
	stampedByLogger bool
	// mayOmitLosses says that a lost probe might have left no line, and no gap in any numbers.
	mayOmitLosses bool
	// stated is the interval that a summary or a setting implies, if any.
	stated time.Duration
	// stalls are the runs of lost probes during which the recorder waited.
	stalls []stall

	notes   []string
	reading []string
}

// notef records an assumption, which the user is warned of.
func (s *series) notef(format string, args ...any) { s.notes = addOnce(s.notes, format, args) }

// usedf records a part of the file that was used, or passed over.
func (s *series) usedf(format string, args ...any) { s.reading = addOnce(s.reading, format, args) }

func addOnce(list []string, format string, args []any) []string {
	if len(list) >= maxNotes {
		return list
	}
	if text := fmt.Sprintf(format, args...); !slices.Contains(list, text) {
		return append(list, text)
	}
	return list
}

func (s *series) count() int64 { return int64(len(s.delaysUS)) }

// extend adds lost probes until there are n.
func (s *series) extend(n int64) error {
	if n > MaxProbes {
		return errTooManyProbes
	}
	for s.count() < n {
		s.delaysUS, s.stamps = append(s.delaysUS, Lost), append(s.stamps, unstamped)
	}
	return nil
}

// record stores a probe, unless it has been answered already.
func (s *series) record(index int64, delay time.Duration, stamp int64) error {
	if delay > MaxDelay {
		return fmt.Errorf("a delay of %v is over the limit of %v", delay, MaxDelay)
	}
	if err := s.extend(index + 1); err != nil {
		return err
	}
	if s.delaysUS[index] == Lost {
		s.stamps[index] = stamp
		if delay >= 0 {
			s.delaysUS[index] = microseconds(delay)
		}
	}
	return nil
}

// add stores the next probe.
func (s *series) add(delay time.Duration, stamp int64) error {
	return s.record(s.count(), delay, stamp)
}

func microseconds(d time.Duration) int32 { return int32(d.Round(time.Microsecond).Microseconds()) }

// answeredSince counts the answered probes from an index on.
func (s *series) answeredSince(start int64) (n int64) {
	for _, delay := range s.delaysUS[start:] {
		if delay != Lost {
			n++
		}
	}
	return n
}

func (s *series) trace(format string) (Trace, error) {
	if host := s.hosts.chosen(); host != "" {
		s.usedf("host %.60q", host)
	}
	interval, from := s.interval()
	if interval > MaxDelay && s.options.Interval == 0 {
		return Trace{}, fmt.Errorf("the probes are %v apart, which is over the limit of %v: --trace-interval replays them faster", interval, MaxDelay)
	}
	t := Trace{Format: format, Interval: interval, OutboundUS: s.outboundUS}
	var err error
	if t.DelaysUS, err = s.withWaits(interval); err != nil {
		return Trace{}, err
	}
	t.Waits, t.Notes = len(t.DelaysUS)-len(s.delaysUS), s.notes
	kind := "round trips"
	if s.options.OneWay {
		kind = "one-way delays"
	}
	t.Reading = fmt.Sprintf("%s from %s: %s; a probe every %v (%s)", kind, format, strings.Join(s.reading, "; "), interval, from)
	return t, nil
}

// windowsTimeout is how long Windows's ping waits for an answer unless -w says otherwise.
const windowsTimeout = 4 * time.Second

// stall is a run of lost probes of a recorder that sends nothing while it waits.
type stall struct {
	end      int64 // the index after its last probe
	probes   int64
	timeouts int64 // how many of the probes met silence, not an error
	// elapsed is the time between the answers on either side, if they are stamped.
	elapsed time.Duration
}

// withWaits returns the delays with each stall as long as it lasted.
func (s *series) withWaits(interval time.Duration) ([]int32, error) {
	if len(s.stalls) == 0 || interval <= 0 {
		return s.delaysUS, nil
	}
	timeout := cmp.Or(s.options.Timeout, windowsTimeout)
	perTimeout := int64((timeout + interval - 1) / interval)
	var delays []int32
	var copied int64
	for _, stall := range s.stalls {
		waits := stall.timeouts * (perTimeout - 1)
		// A time-out may be followed by a whole interval. Anything longer is a pause.
		if measured := int64((stall.elapsed+interval/2)/interval) - 1; stall.elapsed > 0 && s.options.Interval == 0 && measured <= stall.probes*(perTimeout+2) {
			waits = max(0, measured-stall.probes)
		} else if waits > 0 && s.options.Timeout == 0 {
			s.notef("each time-out is replayed as an outage of %v, which is how long Windows's ping waits: if it was run with -w, give that as --trace-timeout", timeout)
		}
		if int64(len(delays))+waits+s.count()-copied > MaxProbes {
			return nil, errTooManyProbes
		}
		delays = append(delays, s.delaysUS[copied:stall.end]...)
		for range waits {
			delays = append(delays, Lost)
		}
		copied = stall.end
	}
	return append(delays, s.delaysUS[copied:]...), nil
}
