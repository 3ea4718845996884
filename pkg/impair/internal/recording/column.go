package recording

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/snesbench/snesbench/pkg/impair/internal/decimal"
)

// column is what a table's header and first rows say of one of its columns.
type column struct {
	index int
	name  string
	// words are those of the name, in lower case and without its unit.
	words []string
	unit  int64 // in nanoseconds; zero if the name gives none
	cells []string
}

var (
	camelHump    = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	signsAsWords = strings.NewReplacer("#", " number ", "%", " percent ")
)

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(camelHump.ReplaceAllString(text, "$1 $2")), func(c rune) bool { return !unicode.IsLetter(c) })
}

func newColumn(index int, name string) column {
	c := column{index: index, name: name}
	for _, word := range wordsOf(signsAsWords.Replace(strings.TrimLeft(name, "#"))) {
		if unit, ok := timeUnits[word]; ok {
			c.unit = unit
		} else {
			c.words = append(c.words, word)
		}
	}
	return c
}

func (c column) String() string {
	if c.name == "" {
		return "column " + strconv.Itoa(c.index+1)
	}
	return fmt.Sprintf("column %d %.40q", c.index+1, c.name)
}

// listColumns offers columns to choose from, each with its first value.
func listColumns(columns []*column) string {
	var list []string
	for _, c := range columns[:min(len(columns), 2*listed)] {
		text := strings.TrimPrefix(c.String(), "column ")
		if i := slices.IndexFunc(c.cells, func(cell string) bool { return cell != "" }); i >= 0 {
			text += fmt.Sprintf(" (as in %.30q)", c.cells[i])
		}
		list = append(list, text)
	}
	if len(list) < len(columns) {
		list = append(list, "and more")
	}
	return strings.Join(list, ", ")
}

// isNamed reports whether the user means this column, who may leave out its unit.
func (c column) isNamed(wanted string) bool {
	if wanted == "" {
		return false
	}
	asked := newColumn(0, wanted)
	return compact(c.name) == compact(wanted) ||
		asked.unit == 0 && len(asked.words) > 0 && slices.Equal(c.words, asked.words) && !strings.ContainsAny(wanted, "0123456789")
}

func (c column) hasAny(words []string) bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return slices.Contains(words, word) })
}

// hasOnly reports whether the name has one of the words, and besides only those of others.
func (c column) hasOnly(words, others []string) bool {
	return c.hasAny(words) && !slices.ContainsFunc(c.words, func(word string) bool {
		return !slices.Contains(words, word) && !slices.Contains(others, word)
	})
}

// cell returns the column's cell of a row. An absent column's cells are empty.
func (c *column) cell(cells []string) string {
	if c == nil || c.index >= len(cells) {
		return ""
	}
	return cells[c.index]
}

// mostly reports whether more than half of the cells that have a value pass a test.
func (c column) mostly(test func(cell string) bool) bool {
	balance := 0
	for _, cell := range c.cells {
		switch {
		case isBlank(cell):
		case test(cell):
			balance++
		default:
			balance--
		}
	}
	return balance > 0
}

func (c column) hasFigures() bool { return slices.ContainsFunc(c.cells, isFigure) }

func (c column) hasDates() bool {
	return c.mostly(func(cell string) bool { return parseStamp(cell) != unstamped })
}

func (c column) hasUnixTimes() bool {
	t := c.trend()
	return (t.isMonotonic() || t.steps() == 0) && c.mostly(func(cell string) bool {
		whole, _, _ := strings.Cut(strings.Replace(cell, ",", ".", 1), ".")
		_, isEpoch := parseEpoch(whole)
		return isEpoch && len(whole)%3 == 1 // ten digits of seconds, and three more for each finer unit
	})
}

// hasSerialDates reports whether the column counts days from 1900, as a
// spreadsheet does. As seconds, its rows would be under a millisecond apart.
func (c column) hasSerialDates() bool {
	const from, to = 30_000e6, 80_000e6 // about 1982 and 2119, in millionths of a day
	millionths := func(cell string) int64 {
		n, _ := decimal.Scaled(strings.Replace(cell, ",", ".", 1), 1e6)
		return n
	}
	if len(c.cells) < 2 {
		return false
	}
	first, last := millionths(c.cells[0]), millionths(c.cells[len(c.cells)-1])
	return from < first && first < to && first != last && max(first-last, last-first) < 1000*int64(len(c.cells)-1)
}

var hostLike = regexp.MustCompile(`^(https?://)?([A-Za-z0-9-]+\.)+[A-Za-z]{2,}(:\d+)?/?$`)

func (c column) hasHosts() bool {
	return c.mostly(func(cell string) bool {
		before, address, _ := findAddress(cell)
		return address != "" && before == "" || hostLike.MatchString(cell)
	})
}

// trend counts how a column's numbers change from row to row.
type trend struct{ up, down, level int }

func (t trend) steps() int { return t.up + t.down + t.level }

// isMonotonic allows for a clock that starts again now and then, or is set back.
func (t trend) isMonotonic() bool { return max(t.up, t.down) > 4*min(t.up, t.down) }

func (c column) trend() (t trend) {
	var last float64
	seen := false
	for _, cell := range c.cells {
		number, _, ok := splitUnit(compact(cell))
		if !ok || !decimal.Valid(number) {
			continue
		}
		// Only compared, and parsed alike on every host.
		value, _ := strconv.ParseFloat(number, 64)
		switch {
		case !seen:
		case value > last:
			t.up++
		case value < last:
			t.down++
		default:
			t.level++
		}
		last, seen = value, true
	}
	return t
}

var groupedDigits = regexp.MustCompile(`^\d{1,3}([,.'\pZ]\d{3})+$`)

// integer reads a cell of a column of whole numbers, however a spreadsheet has
// spelled it. Whether 1.000 is one or a thousand shows in the first cell.
func (c *column) integer(cell string) (int64, bool) {
	n, err := strconv.ParseInt(cell, 10, 32)
	if err == nil || cell == "" {
		return n, err == nil
	}
	if groupedDigits.MatchString(cell) && (len(c.cells) == 0 || !strings.HasSuffix(c.cells[0], "000")) {
		cell = strings.Join(digitRun.FindAllString(cell, -1), "")
	}
	const thousandths = 1000
	n, ok := decimal.Scaled(strings.Replace(cell, ",", ".", 1), thousandths)
	return n / thousandths, ok && n%thousandths == 0 && max(n, -n)/thousandths <= math.MaxInt32
}

// neighbours counts the different whole numbers of a column, and those of them that follow another.
func (c column) neighbours() (different, following int) {
	var numbers []int64
	for _, cell := range c.cells {
		if n, ok := c.integer(cell); ok {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	for i := 1; i < len(numbers); i++ {
		if numbers[i] == numbers[i-1]+1 {
			following++
		}
	}
	return len(numbers), following
}

// counts reports whether the column numbers its rows, perhaps starting again for each run.
func (c column) counts() bool {
	byOne := 0
	for i := 1; i < len(c.cells); i++ {
		before, ok := c.integer(c.cells[i-1])
		if after, _ := c.integer(c.cells[i]); ok && after == before+1 {
			byOne++
		}
	}
	return byOne >= 2 && 3*byOne >= 2*(len(c.cells)-1)
}
