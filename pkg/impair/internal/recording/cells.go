package recording

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/pkg/impair/internal/decimal"
)

// timeUnits are in nanoseconds.
var timeUnits = map[string]int64{
	"s": 1e9, "sec": 1e9, "secs": 1e9, "second": 1e9, "seconds": 1e9,
	"ms": 1e6, "msec": 1e6, "msecs": 1e6, "millis": 1e6, "millisecond": 1e6, "milliseconds": 1e6,
	"us": 1e3, "µs": 1e3, "μs": 1e3, "usec": 1e3, "usecs": 1e3, "micros": 1e3, "microsecond": 1e3, "microseconds": 1e3,
	"ns": 1, "nsec": 1, "nsecs": 1, "nanos": 1, "nanosecond": 1, "nanoseconds": 1,
}

// unitOf returns the unit that a cell consists of, such as "(ms)", or zero.
func unitOf(cell string) int64 { return timeUnits[strings.Trim(compact(cell), "()[]")] }

func unitName(unit int64) string {
	return map[int64]string{1e9: "s", 1e6: "ms", 1e3: "us", 1: "ns"}[unit]
}

func compact(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }

// parseMilliseconds reads a tool's delay. None, or a negative one, is a loss.
func parseMilliseconds(number string) (time.Duration, error) {
	if number == "" {
		return noReply, nil
	}
	nanoseconds, ok := decimal.Scaled(number, int64(time.Millisecond))
	if !ok || time.Duration(nanoseconds) > MaxDelay {
		return 0, fmt.Errorf("%.40q is not a possible round trip in milliseconds", number)
	}
	return max(noReply, time.Duration(nanoseconds)), nil
}

var (
	blankCells = []string{"", "*", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none", "???"}
	lostCells  = []string{"inf", "lost", "loss", "timeout", "timedout", "requesttimedout", "requesttimedout.", "failed", "fail", "unreachable"}
)

// isBlank reports whether a cell stands for no value.
func isBlank(cell string) bool { return slices.Contains(blankCells, strings.ToLower(cell)) }

// isLostCell reports whether a compact cell of the delays stands for a lost probe.
func isLostCell(text string) bool {
	return slices.Contains(blankCells, text) || slices.Contains(lostCells, text)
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

// isFigure reports whether a cell is a number, with or without a unit of time.
func isFigure(cell string) bool {
	number, _, ok := splitUnit(strings.TrimPrefix(compact(cell), "<"))
	return ok && decimal.Valid(number)
}

func looksLikeDelay(cell string) bool { return isLostCell(compact(cell)) || isFigure(cell) }

// separator parts the cells of a row.
type separator rune

const (
	blanks    separator = ' ' // any run of them
	oneColumn separator = 0
)

var separators = []separator{'\t', ';', ',', '|', blanks, oneColumn}

func (s separator) split(line string) []string {
	var cells []string
	switch {
	case s == oneColumn:
		cells = []string{strings.Trim(line, "\",; \t")}
	case s == blanks:
		cells = strings.Fields(line)
	case strings.Contains(line, `"`):
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = rune(s), true, s != '\t'
		cells, _ = reader.Read() // with lazy quotes a single line cannot be malformed
	default:
		cells = strings.Split(line, string(rune(s)))
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(strings.Trim(cell, `"`))
	}
	return cells
}

var dateCell = regexp.MustCompile(`^\d{1,4}[./-]\d\d?[./-]\d{1,4}$`)

// rejoin mends the cells that blanks have torn in two: a date and its time of
// day, a time and its AM or PM, and a number and its unit.
func rejoin(cells []string) []string {
	joined := cells[:0]
	for _, cell := range cells {
		if n := len(joined); n > 0 && (unitOf(cell) != 0 && isFigure(joined[n-1]) || cell == "AM" || cell == "PM" ||
			strings.Contains(cell, ":") && dateCell.MatchString(joined[n-1])) {
			joined[n-1] += " " + cell
		} else {
			joined = append(joined, cell)
		}
	}
	return joined
}

var word = regexp.MustCompile(`\S+`)

// alignUnder places the words of a row that has empty cells under the names
// that they overlap, as PowerShell prints them. It returns nil if they do not line up.
func alignUnder(names [][]int, line string) []string {
	cells := make([]string, len(names))
	column := 0
	for _, at := range word.FindAllStringIndex(line, -1) {
		for column < len(names) && names[column][1] <= at[0] {
			column++
		}
		if column == len(names) || at[0] != names[column][0] && at[1] != names[column][1] {
			return nil
		}
		cells[column] = line[at[0]:at[1]]
		column++
	}
	return cells
}
