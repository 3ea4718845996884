package impair

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/snesbench/snesbench/pkg/impair/internal/decimal"
)

// columns is the layout of a table. An absent column has index -1.
type columns struct {
	separator                   rune // a space stands for any run of blanks; zero for one column
	count                       int
	delay, time, sequence, lost int
	delayUnit, timeUnit         int64 // in nanoseconds; zero if the header gives none
}

var timeUnits = map[string]int64{
	"s": 1e9, "sec": 1e9, "secs": 1e9, "second": 1e9, "seconds": 1e9,
	"ms": 1e6, "msec": 1e6, "millis": 1e6, "milliseconds": 1e6,
	"us": 1e3, "µs": 1e3, "μs": 1e3, "usec": 1e3, "micros": 1e3, "microseconds": 1e3,
	"ns": 1, "nsec": 1, "nanos": 1, "nanoseconds": 1,
}

// Words that mark a column, the most telling first.
var (
	delayWords    = []string{"rtt", "roundtrip", "trip", "latency", "delay", "owd", "ping", "response"}
	timeWords     = []string{"timestamp", "datetime", "time", "ts", "t", "epoch", "elapsed", "date"}
	sequenceWords = []string{"seq", "seqno", "sequence"}
	lostWords     = []string{"lost", "dropped"}
)

var (
	camelHump  = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	spacedUnit = regexp.MustCompile(`\s+([(\[])`)
)

// heading is a column's name as lower-case words, and the unit among them.
type heading struct {
	words []string
	unit  int64
}

func parseHeading(name string) heading {
	var h heading
	name = strings.ToLower(camelHump.ReplaceAllString(name, "$1 $2"))
	for _, word := range strings.FieldsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) }) {
		if unit, ok := timeUnits[word]; ok {
			h.unit = unit
		} else {
			h.words = append(h.words, word)
		}
	}
	return h
}

// find returns the columns that have the most telling of the words. A name that
// is the word alone beats longer ones.
func find(headings []heading, words []string, except int) []int {
	for _, word := range words {
		var alone, among []int
		for i, h := range headings {
			if i != except && slices.Contains(h.words, word) {
				among = append(among, i)
				if len(h.words) == 1 {
					alone = append(alone, i)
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
	return []int{-1}
}

// parseHeader returns the layout that a line announces, if it names a delay
// column and the next line fits it; otherwise nil.
func parseHeader(line, next string) (*columns, error) {
	for _, separator := range "\t;,| \x00" {
		c := &columns{separator: separator}
		names, cells := c.split(spacedUnit.ReplaceAllString(strings.TrimPrefix(line, "# "), "$1")), c.split(next)
		if c.count = len(names); c.count < 2 && separator != 0 || len(cells) < c.count {
			continue
		}
		if separator == 0 && strings.ContainsAny(strings.Trim(line, ",;\t"), ",;\t") {
			continue
		}
		headings := make([]heading, len(names))
		for i, name := range names {
			headings[i] = parseHeading(name)
		}
		delays := find(headings, delayWords, -1)
		if c.delay = delays[0]; c.delay < 0 {
			continue
		}
		// A title may mention latency too, but does not share a separator with a row of figures.
		cell := cells[c.delay]
		fits := separator != ' ' && separator != 0 && len(cells) == c.count &&
			(unitOf(cell) != 0 || slices.ContainsFunc(cells, func(cell string) bool { return decimal.Valid(cell) }))
		if !fits && (!looksLikeDelay(cell) || cell == "") {
			continue
		}
		if len(delays) > 1 {
			return nil, fmt.Errorf("columns %q and %q could both be the delay: name the one to replay rtt, with its unit, such as rtt_ms", names[delays[0]], names[delays[1]])
		}
		c.time = find(headings, timeWords, c.delay)[0]
		c.sequence = find(headings, sequenceWords, c.delay)[0]
		c.lost = find(headings, lostWords, c.delay)[0]
		c.delayUnit = headings[c.delay].unit
		if c.time >= 0 {
			c.timeUnit = headings[c.time].unit
		}
		return c, nil
	}
	return nil, nil
}

// unitOf returns the unit that a cell consists of, such as "(ms)", or zero.
func unitOf(cell string) int64 { return timeUnits[strings.Trim(compact(cell), "()[]")] }

func (c *columns) split(line string) []string {
	var cells []string
	switch {
	case c.separator == 0:
		cells = []string{strings.Trim(line, "\",; \t")}
	case c.separator == ' ':
		cells = strings.Fields(line)
	case !strings.Contains(line, `"`):
		cells = strings.Split(line, string(c.separator))
	default:
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = c.separator, true, c.separator != '\t'
		cells, _ = reader.Read() // with lazy quotes a single line cannot be malformed
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(strings.Trim(cell, `"`))
	}
	return cells
}
