package recording

import (
	"fmt"
	"slices"
)

// Words that mark a column, the most telling first.
var (
	delayWords = []string{"rtt", "roundtrip", "trip", "latency", "delay", "owd", "ping", "response", "pingtime", "responsetime", "roundtriptime"}
	// durationWords name a delay only where the values go up and down.
	durationWords = []string{"time", "duration"}
	timeWords     = []string{"timestamp", "datetime", "time", "ts", "t", "epoch", "elapsed", "date"}
	sequenceWords = []string{"seq", "seqno", "sequence", "seqnum"}
	counterWords  = []string{"seq", "seqno", "sequence", "ping", "packet", "probe", "number", "no", "nr", "n", "id", "index", "count"}
	targetWords   = []string{"destination", "dest", "dst", "target", "host", "hostname", "server", "website", "site", "domain", "url", "endpoint", "peer", "address", "addr", "ip"}
	unitWords     = []string{"unit", "units", "uom"}
	sourceWords   = []string{"source", "src", "prb", "client"}
)

// Words that qualify another.
var (
	// A column with one of these is about the delay, or the ping, but is not the delay.
	notDelayWords = []string{
		"number", "nr", "count", "id", "seq", "index", "drop", "loss", "lost", "rate", "status", "success", "result", "code", "type", "size", "bytes", "live",
		"jitter", "dev", "mdev", "std", "stddev", "stdev", "deviation", "var", "variance", "variation", "timestamp", "interval", "host", "target",
	}
	extremeWords = []string{"min", "max", "minimum", "maximum", "best", "worst"}
	hostWords    = slices.Concat(targetWords, []string{"name", "id", "remote", "ping"})
	oneWayWords  = []string{"owd", "oneway", "way"}
)

// roles are the columns that a table is read by. An absent one is nil.
type roles struct {
	delay, time, sequence, source, target, unitColumn *column
}

// mostTelling returns the columns that have the most telling of the words. A
// name that is the word alone beats longer ones.
func mostTelling(columns []*column, words []string) []*column {
	for _, word := range words {
		var alone, among []*column
		for _, c := range columns {
			if slices.Contains(c.words, word) {
				among = append(among, c)
				if len(c.words) == 1 {
					alone = append(alone, c)
				}
			}
		}
		if alone != nil {
			return alone
		}
		if among != nil {
			return among
		}
	}
	return nil
}

func first(lists ...[]*column) *column {
	if all := slices.Concat(lists...); len(all) > 0 {
		return all[0]
	}
	return nil
}

func (l *layout) findRoles(wanted string) (r roles, err error) {
	if r.delay, err = l.findDelay(wanted); err != nil {
		return r, err
	}
	others := func(suits func(*column) bool) []*column {
		return l.where(func(c *column) bool { return c != r.delay && c != r.time && c != r.sequence && suits(c) })
	}
	unnamed := l.names == nil

	// Byte counts, and the 1 of each run of a single ping, are no count of probes.
	r.sequence = first(
		mostTelling(others(func(c *column) bool {
			different, following := c.neighbours()
			const few = 5
			return (different > 1 || len(c.cells) < 2) && (different < few || 10*following >= different)
		}), sequenceWords),
		others(func(c *column) bool {
			return (unnamed || c.hasOnly([]string{"ping", "packet", "probe"}, counterWords)) && c.unit == 0 && c.counts() && !c.hasUnixTimes()
		}),
	)
	r.time = first(
		mostTelling(others(func(c *column) bool {
			t := c.trend()
			return c.hasDates() || t.isMonotonic() || t.steps() == 0 && c.hasFigures()
		}), timeWords),
		others(func(c *column) bool { return c.hasDates() || !r.delay.hasAny(delayWords) && c.hasUnixTimes() }),
		others(func(c *column) bool {
			t := c.trend()
			return unnamed && c.index == 0 && t.up > 1 && t.up == t.steps()
		}),
	)
	r.source = first(others(func(c *column) bool { return c.hasOnly(sourceWords, hostWords) && c.unit == 0 }))
	r.target = first(
		mostTelling(others(func(c *column) bool {
			return c.hasOnly(targetWords, hostWords) && c.unit == 0 && (!c.hasFigures() || !c.hasAny(delayWords))
		}), targetWords),
		others(func(c *column) bool { return c != r.source && c.hasHosts() }),
	)
	units := others(func(c *column) bool { return c.mostly(func(cell string) bool { return unitOf(cell) != 0 }) })
	r.unitColumn = first(
		slices.DeleteFunc(slices.Clone(units), func(c *column) bool { return !c.hasOnly(unitWords, r.delay.words) }),
		slices.DeleteFunc(units, func(c *column) bool { return c.index != r.delay.index+1 || c.unit != 0 || c.hasFigures() }),
	)
	return r, nil
}

// findDelay returns the column of the delays, unless it is open to doubt.
func (l *layout) findDelay(wanted string) (*column, error) {
	if wanted != "" {
		return l.lookUp("--trace-column", wanted)
	}
	if l.width == 1 {
		return &l.columns[0], l.refuseTimes()
	}
	named := l.where(func(c *column) bool {
		isCounter := slices.Equal(c.words, []string{"ping"}) && c.unit == 0 && c.counts()
		return c.hasAny(delayWords) && !c.hasAny(notDelayWords) && !isCounter && !c.hasDates() && (len(c.cells) < 3 || !c.hasUnixTimes())
	})
	// Each test narrows the choice, unless it would leave none.
	for _, prefer := range []func(*column) bool{(*column).hasFigures, func(c *column) bool { return !c.hasAny(extremeWords) }} {
		if better := slices.DeleteFunc(slices.Clone(named), func(c *column) bool { return !prefer(c) }); len(better) > 0 {
			named = better
		}
	}
	found := mostTelling(named, delayWords)
	if len(found) == 0 {
		found = l.where(func(c *column) bool {
			t := c.trend()
			return (c.hasOnly(durationWords, nil) || len(c.words) == 0 && c.unit != 0) && !t.isMonotonic() && (t.up > 0 || t.steps() > 0 && c.unit != 0) && !c.hasUnixTimes()
		})
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("columns %.40q and %.40q could both be the delay: give --trace-column one of %s", found[0].name, found[1].name, listColumns(found))
	}
	problem := "no column is named rtt, delay or latency"
	if l.names == nil {
		problem = "the table has no header to say which column is the delay"
	}
	offered := l.where((*column).hasFigures)
	if l.names == nil && len(offered) == 2 && l.width == 2 && l.separator == ',' {
		return nil, fmt.Errorf("%s: give --trace-column one of %s; or if the comma begins a fraction, put the header rtt_ms above", problem, listColumns(offered))
	}
	return nil, fmt.Errorf("%s: give --trace-column one of %s", problem, listColumns(offered))
}

// refuseTimes fails if a lone, unnamed column only ever rises, as no link's delay does.
func (l *layout) refuseTimes() error {
	const enoughRows, enoughRises = 10, 5
	c := l.columns[0]
	if t := c.trend(); l.names != nil || t.down > 0 || t.up < enoughRises || len(c.cells) < enoughRows {
		return nil
	}
	return fmt.Errorf("the numbers only rise, from %.20s to %.20s in the first %d lines, so they are times and not delays: "+
		"a Mahimahi trace of delivery times is replayed with --capacity, not --trace; if they are delays, give --trace-column 1",
		c.cells[0], c.cells[len(c.cells)-1], len(c.cells))
}
