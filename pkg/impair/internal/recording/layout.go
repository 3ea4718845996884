package recording

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	// maxTitleLines is how far down a file its first row may be.
	maxTitleLines = 100
	maxColumns    = 4096
)

var errNoTable = errors.New("this is neither the output of ping nor a table of delays, nor from fping, PsPing, MikroTik, mtr --raw, irtt, RIPE Atlas or PingPlotter: " +
	"a table has rows of figures, best under a header that names a column rtt, delay or latency; or else one number a line")

// layout is where a table's rows begin, and how they part into cells.
type layout struct {
	separator separator
	// header is the line above the rows, and titles counts the lines above them.
	header string
	titles int
	// names are the header's cells, or nil if the table has none.
	names     []string
	positions [][]int // of the names, if blanks part them
	width     int
	// units is a line of them under the header, as in "(ms) (B)".
	units string
	// columns hold the first rows.
	columns []column
}

// isFiller reports whether a line is empty, or rules off a header.
func isFiller(line string) bool {
	return !strings.ContainsFunc(line, func(c rune) bool { return !unicode.IsSpace(c) && !strings.ContainsRune(`,;|"-=+:`, c) })
}

func isTooWide(line string) bool {
	return len(line) > maxColumns && !isComment(line) &&
		slices.ContainsFunc(separators, func(s separator) bool { return len(s.split(line)) > maxColumns })
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") && !spreadsheetError.MatchString(line) || strings.HasPrefix(line, "```")
}

var (
	spreadsheetError = regexp.MustCompile(`^#((?i:n/a)|[A-Z/0]+[!?])([,;|\s]|$)`)
	spacedUnit       = regexp.MustCompile(`\s+([(\[])`)
	unitsLine        = regexp.MustCompile(`^(\s*\(\pL+\))+\s*$`)
)

// findLayout looks for a header that names the delays, or a lone column; and
// failing those, for any rows of figures.
func findLayout(head []string, wanted string) (*layout, error) {
	lines := slices.DeleteFunc(slices.Clone(head), isFiller)
	if slices.ContainsFunc(lines, isTooWide) {
		return nil, fmt.Errorf("a row has more than the limit of %d cells: write a row for each probe", maxColumns)
	}
	var header, units string
	for i, line := range lines[:min(len(lines), maxTitleLines+1)] {
		if unitsLine.MatchString(line) && header != "" {
			units = line
			continue
		}
		for _, s := range separators {
			if l := (&layout{separator: s, header: header, titles: i, units: units}); l.headerFits(line, wanted) {
				return l.sample(lines[i:]), nil
			}
		}
		// Without a header, "1,23" may as well be two columns.
		if cell := oneColumn.split(line)[0]; looksLikeDelay(cell) && !strings.ContainsAny(cell, ",\t") && len(rejoin(strings.Fields(cell))) <= 1 {
			return (&layout{separator: oneColumn, header: header, titles: i, width: 1}).sample(lines[i:]), nil
		}
		header, units = line, ""
	}
	for _, s := range separators {
		if l := findRows(lines, s); l != nil {
			return l.sample(lines[l.titles:]), nil
		}
	}
	return nil, errNoTable
}

func (l *layout) readHeader() {
	header := l.header
	if !strings.HasPrefix(header, "# ") || len(l.separator.split(header)) != l.width {
		header = strings.TrimPrefix(header, "# ")
	}
	l.names = l.separator.split(spacedUnit.ReplaceAllString(header, "$1"))
	l.width = len(l.names)
	if positions := word.FindAllStringIndex(l.header, -1); l.separator == blanks && len(positions) == l.width {
		l.positions = positions
	}
}

// headerFits reports whether the header names a column of delays, and the row below fits it.
func (l *layout) headerFits(row, wanted string) bool {
	if l.separator == oneColumn && strings.ContainsAny(strings.Trim(l.header, ",;\t"), ",;\t") || isComment(row) {
		return false
	}
	l.readHeader()
	cells := l.split(row)
	if l.width < 2 && l.separator != oneColumn || len(cells) < l.width || l.width > 1 && slices.ContainsFunc(l.names, isFigure) {
		return false
	}
	// A title may mention latency too, but does not share a separator with a row of figures.
	delimited := l.separator != blanks && l.separator != oneColumn && len(cells) == l.width
	hasFigures := slices.ContainsFunc(cells, isFigure)
	for i, name := range l.names {
		c, cell := newColumn(i, name), cells[i]
		if l.separator == oneColumn && len(rejoin(strings.Fields(cell))) > 1 {
			return false
		}
		if (c.isNamed(wanted) || c.hasAny(delayWords) || l.width > 1 && c.hasAny(durationWords) && c.unit != 0) &&
			(cell != "" && looksLikeDelay(cell) || delimited && (hasFigures || unitOf(cell) != 0)) {
			return true
		}
	}
	return false
}

// findRows returns the layout of rows of figures that the separator parts, or nil.
func findRows(lines []string, s separator) *layout {
	l := &layout{separator: s}
	widths := make([]int, len(lines)) // zero for a line without a figure
	counts := map[int]int{}
	usual := 0
	for i, line := range lines {
		if cells := l.split(line); len(cells) > 1 && slices.ContainsFunc(cells, isFigure) && !isComment(line) {
			widths[i] = len(cells)
			if counts[len(cells)]++; counts[len(cells)] > counts[usual] {
				usual = len(cells)
			}
		}
	}
	if l.titles = slices.Index(widths, usual); usual == 0 || 2*counts[usual] < len(lines)-l.titles || l.titles > maxTitleLines {
		return nil
	}
	// The first rows may be losses, which have no figure, but differ from a header.
	for l.titles > 0 {
		if cells := l.split(lines[l.titles-1]); len(cells) != usual || !slices.ContainsFunc(cells, func(cell string) bool {
			return cell != "" && looksLikeDelay(cell) && !strings.EqualFold(cell, "loss") && !strings.EqualFold(cell, "lost") || parseStamp(cell) != unstamped
		}) {
			break
		}
		l.titles--
	}
	if l.width = usual; l.titles > 0 {
		l.header = lines[l.titles-1]
		if l.readHeader(); l.width != usual {
			l.names, l.positions, l.width = nil, nil, usual
		}
	}
	return l
}

func (l *layout) split(line string) []string {
	cells := l.separator.split(line)
	if l.separator != blanks {
		return cells
	}
	if len(cells) > l.width || l.names == nil {
		return rejoin(cells)
	}
	if len(cells) < l.width && l.positions != nil {
		if aligned := alignUnder(l.positions, line); aligned != nil {
			return aligned
		}
	}
	return cells
}

// isRow reports whether a line below the header is one. Joined files repeat their header.
func (l *layout) isRow(line string) bool {
	// A lone empty cell is quoted to tell it from a blank line.
	text := strings.TrimSpace(line)
	return (!isFiller(line) || text == "-" || text == `""` && l.width == 1) && !isComment(line) && line != l.header && line != l.units
}

var summaryCells = []string{"total", "totals", "sum", "mean", "average", "avg", "median", "min", "max"}

func isSummary(cells []string) bool {
	return slices.Contains(summaryCells, strings.TrimSuffix(compact(cells[0]), ":"))
}

// sample sets up the columns, each with its first cells.
func (l *layout) sample(lines []string) *layout {
	var rows [][]string
	for _, line := range lines {
		if !l.isRow(line) {
			continue
		}
		if cells := l.split(line); !isSummary(cells) && len(rows)*l.width < maxSampleCells {
			rows = append(rows, cells)
		}
	}
	// R heads every column but the first, which numbers the rows.
	if l.names != nil && len(rows) > 1 && !slices.ContainsFunc(rows, func(cells []string) bool { return len(cells) != l.width+1 }) &&
		l.separator != ',' && rows[0][0] == "1" && rows[1][0] == "2" && !newColumn(0, l.names[0]).hasAny(counterWords) {
		l.names, l.positions, l.width = slices.Insert(l.names, 0, ""), nil, l.width+1
	}
	for i := range l.width {
		c := newColumn(i, "")
		if l.names != nil {
			c = newColumn(i, l.names[i])
		}
		for _, cells := range rows {
			if i < len(cells) {
				c.cells = append(c.cells, cells[i])
			}
		}
		l.columns = append(l.columns, c)
	}
	return l
}

// maxSampleCells keeps the look at a very wide table short.
const maxSampleCells = 100_000

// lookUp returns the column that a flag chooses by its name, or by its number from 1.
func (l *layout) lookUp(flag, wanted string) (*column, error) {
	if number, err := strconv.Atoi(strings.TrimSpace(wanted)); err == nil && number >= 1 && number <= l.width {
		return &l.columns[number-1], nil
	}
	found := l.where(func(c *column) bool { return compact(c.name) == compact(wanted) })
	if len(found) == 0 {
		found = l.where(func(c *column) bool { return c.isNamed(wanted) })
	}
	if len(found) == 1 {
		return found[0], nil
	}
	problem := "has no column"
	if len(found) > 1 {
		problem = "has several columns"
	} else {
		found = l.where(func(*column) bool { return true })
	}
	return nil, fmt.Errorf("the table %s %q: give %s one of %s", problem, wanted, flag, listColumns(found))
}

func (l *layout) where(suits func(*column) bool) (found []*column) {
	for i := range l.columns {
		if suits(&l.columns[i]) {
			found = append(found, &l.columns[i])
		}
	}
	return found
}
