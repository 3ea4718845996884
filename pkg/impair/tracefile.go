package impair

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/files"
)

const maxTraceBytes = 256 * files.MiB

var errTooManyProbes = fmt.Errorf("the trace has more than the limit of %d probes: cut it", maxProbes)

// TraceOptions say what a recording does not.
type TraceOptions struct {
	// Interval, unless zero, is the time between probes, whatever the timestamps say.
	Interval time.Duration
	// OneWay says that the values are one-way delays, not round trips.
	OneWay bool
}

// ReadTrace is ParseTrace on a file. The profile takes the file's name.
func ReadTrace(path string, options TraceOptions) (Profile, error) {
	data, err := files.Read(path, maxTraceBytes)
	if err != nil {
		return Profile{}, err
	}
	p, err := ParseTrace(data, options)
	if err != nil {
		return Profile{}, fmt.Errorf("%s: %w", path, err)
	}
	p.Name, p.Source = cmp.Or(strings.Trim(stem(path), "."), p.Name), filepath.Base(path)
	return p, nil
}

// ParseTrace returns the profile that replays a recording: the output of ping on
// Linux, BSD, macOS, BusyBox or Windows, or a table with a delay column.
func ParseTrace(data []byte, options TraceOptions) (Profile, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return Profile{}, errors.New("the trace is empty")
	}
	r, err := readPing(data)
	if errors.Is(err, errNotPing) {
		r, err = readTable(data)
	}
	if err != nil {
		return Profile{}, err
	}
	trace := &Trace{OneWay: options.OneWay, DelaysUS: r.delaysUS}
	trace.Interval = Duration(r.interval(options.Interval))
	trace.Notes = r.notes
	p := Profile{Name: "trace", Description: "A recorded link, from " + r.format, Trace: trace}
	return p, p.Validate()
}

func eachLine(data []byte, visit func(line string) error) error {
	return files.EachLine(bytes.NewReader(data), visit)
}

// recording is a trace as it is being read.
type recording struct {
	format   string
	delaysUS []int32
	stamps   []int64 // for each probe, in nanoseconds from any origin, or unstamped
	// stated is the interval that a summary line implies, if any.
	stated time.Duration
	notes  []string
}

const unstamped = math.MinInt64

func (r *recording) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.notes, note) && len(r.notes) < maxNotes {
		r.notes = append(r.notes, note)
	}
}

const maxNotes = 10

// extend adds lost probes until there are n.
func (r *recording) extend(n int64) error {
	if n > maxProbes {
		return errTooManyProbes
	}
	for int64(len(r.delaysUS)) < n {
		r.delaysUS, r.stamps = append(r.delaysUS, LostProbe), append(r.stamps, unstamped)
	}
	return nil
}

// record stores a probe, unless it has been answered already.
func (r *recording) record(index int64, delay time.Duration, stamp int64) error {
	if delay > maxDelay.Std() {
		return fmt.Errorf("a delay of %v is over the limit of %v: is the unit right?", delay, maxDelay)
	}
	if err := r.extend(index + 1); err != nil {
		return err
	}
	if r.delaysUS[index] == LostProbe {
		r.stamps[index] = stamp
		if delay >= 0 {
			r.delaysUS[index] = int32(delay.Round(time.Microsecond).Microseconds())
		}
	}
	return nil
}

// interval settles the time between probes. The median step leaves out the
// pauses between the runs of one file.
func (r *recording) interval(given time.Duration) time.Duration {
	if given != 0 {
		return given
	}
	var steps []time.Duration
	var total time.Duration
	for i := 1; i < len(r.stamps); i++ {
		if before, after := r.stamps[i-1], r.stamps[i]; before != unstamped && after != unstamped {
			step := time.Duration(after - before)
			steps, total = append(steps, step), total+step
		}
	}
	measured := r.stated
	if len(steps) > 0 {
		slices.Sort(steps)
		measured = percentile(steps, 50)
		if measured == 0 { // timestamps coarser than the probes
			measured = total / time.Duration(len(steps))
		}
		const pauseIntervals = 10
		if longest := steps[len(steps)-1]; measured > 0 && longest > pauseIntervals*measured+time.Second {
			r.notef("the recording has pauses without probes, the longest of %v: they are skipped, not replayed as outages", rounded(longest))
		}
	}
	if measured < minInterval.Std() {
		r.notef("the trace does not say how often it was probed, so once a second is assumed: --trace-interval supplies it")
		return time.Second
	}
	return measured.Round(time.Microsecond)
}

var stampLayouts = []string{
	time.RFC3339Nano, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", time.DateTime, "2006/01/02 15:04:05",
}

var timeOfDay = regexp.MustCompile(`\d\d?:\d\d:\d\d([.,]\d+)?`)

// parseStamp reads a date and time, or a time of day, as nanoseconds.
func parseStamp(text string) int64 {
	for _, layout := range stampLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UnixNano()
		}
	}
	// The interval needs no date, so it does not matter how one is spelled.
	if t, err := time.Parse(time.DateTime, "1970-01-01 "+timeOfDay.FindString(text)); err == nil {
		return t.UnixNano()
	}
	return unstamped
}
