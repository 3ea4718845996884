package impair

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/snesbench/snesbench/pkg/impair/internal/decimal"
)

// maxTitleLines is how far down a file its first row may be.
const maxTitleLines = 100

var errNoTable = errors.New("this is neither the output of ping nor a table of delays: " +
	"a table needs a header that names a column rtt, delay or latency, and rows under it; or else one number a line")

var (
	lostCells    = []string{"", "*", "-", "na", "n/a", "#n/a", "nan", "inf", "null", "none", "lost", "timeout", "timedout"}
	summaryCells = []string{"total", "totals", "sum", "mean", "average", "avg", "median", "min", "max"}
	// A comma before three digits may group thousands or begin a fraction.
	groupedOrFraction = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}\D*$`)
)

// tableReader follows a table: title lines, perhaps a header, then a row a probe.
type tableReader struct {
	recording
	columns  *columns
	previous string // the last line before the rows
	titles   int

	rows, lastSequence int64
	commaIsFraction    bool
	unclearComma       string // the first cell that groupedOrFraction matched
	sawUnit            bool
}

func readTable(data []byte) (*recording, error) {
	t := tableReader{recording: recording{format: "a table"}}
	if err := eachLine(data, t.readLine); errors.Is(err, errNoTable) || err == nil && len(t.delaysUS) == 0 {
		return nil, errNoTable
	} else if err != nil {
		return nil, err
	}
	if t.unclearComma != "" && !t.commaIsFraction && t.columns.separator != ';' {
		return nil, fmt.Errorf("the comma in %q could begin a fraction or group thousands: write delays with a decimal point and no grouping", t.unclearComma)
	}
	const oneMillisecondUS = 1000
	if t.columns.delayUnit == 0 && !t.sawUnit && slices.Max(t.delaysUS) < oneMillisecondUS {
		t.notef("the delays have no unit and are read as milliseconds, all under 1: if they are seconds, head the column rtt_s")
	}
	if first, last := t.stamps[0], t.stamps[len(t.stamps)-1]; last != unstamped && first > last &&
		slices.IsSortedFunc(t.stamps, func(a, b int64) int { return cmp.Compare(b, a) }) {
		slices.Reverse(t.stamps) // newest first
		slices.Reverse(t.delaysUS)
	}
	return &t.recording, nil
}

func (t *tableReader) readLine(line string) error {
	if strings.Trim(line, " \t,;|\"-:\u00a0") == "" && (t.columns == nil || strings.TrimSpace(line) != "-") {
		return nil
	}
	comment := strings.HasPrefix(strings.TrimSpace(line), "#") && !looksLikeDelay(line) || // #N/A is a cell
		strings.HasPrefix(line, "```")
	if t.columns == nil {
		if err := t.findColumns(line); err != nil || t.columns == nil {
			return err
		}
	}
	if comment || line == t.previous { // joined files repeat their header
		return nil
	}
	return t.readRow(t.columns.split(line))
}

// findColumns sets the layout if this line is the first row.
func (t *tableReader) findColumns(line string) (err error) {
	if t.columns, err = parseHeader(t.previous, line); err != nil || t.columns != nil {
		return err
	}
	single := &columns{count: 1, time: -1, sequence: -1, lost: -1}
	// Without a header, "1,23" may as well be two columns.
	if cell := single.split(line)[0]; looksLikeDelay(cell) && !strings.Contains(cell, ",") {
		single.delayUnit = parseHeading(t.previous).unit
		t.columns = single
		if strings.ContainsFunc(t.previous, unicode.IsDigit) && !strings.HasPrefix(t.previous, "# ") {
			t.notef("%.40q is read as a title, not as a delay: start it with # if it is one", t.previous)
		}
		return nil
	}
	t.columns, t.previous = nil, line
	if t.titles++; t.titles > maxTitleLines {
		return errNoTable
	}
	return nil
}

func (t *tableReader) readRow(cells []string) error {
	c := t.columns
	if len(cells) <= c.delay || len(cells) > c.count && c.separator != ' ' && strings.Join(cells[c.count:], "") != "" ||
		c.separator == ' ' && len(cells) != c.count {
		return fmt.Errorf("the row has %d cells, and the header %d", len(cells), c.count)
	}
	cell := func(column int) string {
		if column < 0 || column >= len(cells) {
			return ""
		}
		return cells[column]
	}
	if unit := unitOf(cell(c.delay)); unit != 0 && len(t.delaysUS) == 0 { // a second row of the header
		c.delayUnit, c.timeUnit = unit, cmp.Or(unitOf(cell(c.time)), c.timeUnit)
		return nil
	}
	if slices.Contains(summaryCells, strings.TrimSuffix(compact(cells[0]), ":")) {
		return nil
	}
	delay, err := t.readDelay(cell(c.delay))
	if err != nil {
		return err
	}
	if lost := strings.ToLower(cell(c.lost)); lost == "1" || lost == "yes" || strings.HasPrefix(lost, "true") {
		delay = noReply
	}
	// A gap in the sequence numbers is a run of lost probes.
	index := int64(len(t.delaysUS))
	if sequence, err := strconv.ParseInt(cell(c.sequence), 10, 32); err == nil {
		if step := sequence - t.lastSequence; t.rows > 0 && t.continues(index-1+step, step) {
			index += step - 1
		}
		if index >= int64(len(t.delaysUS)) {
			t.lastSequence = sequence
		}
		t.rows++
	}
	return t.record(index, delay, t.readTime(cell(c.time)))
}

// continues reports whether a step in the sequence numbers belongs to the same
// run: forwards, a duplicate, or back to a probe that is still unanswered.
func (t *tableReader) continues(index, step int64) bool {
	return step >= 0 || index >= 0 && t.delaysUS[index] == LostProbe
}

func (t *tableReader) readDelay(cell string) (time.Duration, error) {
	text := compact(cell)
	if slices.Contains(lostCells, text) {
		return noReply, nil
	}
	number, unit, ok := splitUnit(text)
	nanoseconds, isNumber := decimal.Scaled(number, cmp.Or(unit, t.columns.delayUnit, int64(time.Millisecond)))
	if !ok || !isNumber {
		return 0, fmt.Errorf("%.40q is not a delay: write a number, or lost for a probe that got no answer", cell)
	}
	t.sawUnit = t.sawUnit || unit != 0
	switch {
	case !strings.Contains(text, ",") || strings.Contains(text, "."):
	case t.columns.separator == 0 && parseHeading(t.previous).words == nil && t.columns.delayUnit == 0:
		return 0, fmt.Errorf("%.40q could be a fraction or two columns: put a header above the table, such as rtt_ms or seq,rtt_ms", cell)
	case groupedOrFraction.MatchString(text):
		t.unclearComma = cmp.Or(t.unclearComma, cell)
	default:
		t.commaIsFraction = true
	}
	return max(noReply, time.Duration(nanoseconds)), nil
}

// splitUnit parts a compact cell into a number with a decimal point, and its unit if it has one.
func splitUnit(text string) (number string, unit int64, ok bool) {
	number = strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyzµμ")
	unit, ok = timeUnits[text[len(number):]]
	ok = ok || number == text
	// With both a point and a comma, the first groups thousands.
	if first := strings.IndexAny(number, ".,"); strings.Contains(number, ".") && strings.Contains(number, ",") {
		number = strings.ReplaceAll(number, number[first:first+1], "")
	}
	return strings.Replace(number, ",", ".", 1), unit, ok
}

func looksLikeDelay(cell string) bool {
	text := compact(cell)
	number, _, ok := splitUnit(text)
	return slices.Contains(lostCells, text) || ok && decimal.Valid(number)
}

// readTime reads a timestamp. One that is not understood only leaves the interval unknown.
func (t *tableReader) readTime(cell string) int64 {
	if cell == "" {
		return unstamped
	}
	number := strings.Replace(cell, ",", ".", 1)
	whole, isNumber := decimal.Scaled(number, 1)
	if !isNumber {
		return parseStamp(cell)
	}
	unit := t.columns.timeUnit
	if unit == 0 {
		// A Unix time tells its unit by its size.
		const firstEpochSecond, pastLastEpochSecond = 1e8, 1e11
		for unit = int64(time.Second); whole >= pastLastEpochSecond; whole /= 1000 {
			unit /= 1000
		}
		if whole < firstEpochSecond {
			t.notef("the time column has no unit and is read as seconds: if it is not, head it time_ms or give --trace-interval")
		}
	}
	if nanoseconds, ok := decimal.Scaled(number, unit); ok {
		return nanoseconds
	}
	return unstamped
}
