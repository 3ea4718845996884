package impair

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/pkg/impair/internal/recording"
)

// TraceOptions say what a recording does not.
type TraceOptions struct {
	// Interval, unless zero, is the time between probes, whatever the timestamps say.
	Interval time.Duration
	// OneWay says that the values are one-way delays, not round trips.
	OneWay bool
	// Column is a table's column of delays: its name, or its number from 1.
	Column string
	// Unit is that of a table's delays, whatever its header says: s, ms, us or ns.
	Unit string
	// Host chooses among the hosts of a file, or by its number among the hops of
	// a route. "all" joins the hosts into one link.
	Host string
	// LossColumn is a table's column that marks lost probes: its name, its number
	// from 1, or "none".
	LossColumn string
	// Timeout is how long Windows's ping waited for each answer. Zero means its default of 4 s.
	Timeout time.Duration
}

// ReadTrace is ParseTrace on a file. The profile takes the file's name.
func ReadTrace(path string, options TraceOptions) (Profile, error) {
	data, err := files.Read(path, recording.MaxBytes)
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
// any system and in any language, of fping, mtr --raw or irtt, an export of RIPE
// Atlas or PingPlotter, or a table of delays. It may be compressed with gzip.
// Trace.Reading says how it was read, and Trace.Notes what had to be assumed.
func ParseTrace(data []byte, options TraceOptions) (Profile, error) {
	r, err := recording.Read(data, recording.Options(options))
	if err != nil {
		return Profile{}, err
	}
	p := Profile{Name: "trace", Description: "A recorded link, from " + r.Format, Trace: &Trace{
		Interval: Duration(r.Interval), OneWay: options.OneWay, DelaysUS: r.DelaysUS, OutboundUS: r.OutboundUS,
		Waits: r.Waits, Notes: r.Notes, Reading: r.Reading,
	}}
	return p, p.Validate()
}
