package recording

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/snesbench/snesbench/pkg/impair/internal/decimal"
)

// A comma before three digits may group thousands or begin a fraction.
var groupedOrFraction = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}\D*$`)

// tableReader follows a table: title lines, perhaps a header, then a row a probe.
type tableReader struct {
	*series
	*layout
	roles
	witnesses []*witness
	// labels is the column, if any, that tells links apart by its values alone.
	labels *column

	// unit is that of a bare delay, or zero if nothing says. unitFrom is what does.
	unit     int64
	unitFrom string
	cellUnit int64 // the first that a cell has given

	lines, rowWidth int
	skipping        bool // the rows are of a host that was not chosen
	numberedRows    int
	firstSequence   int64 // of the run
	lastSequence    int64
	countsDown      bool
	commaIsFraction bool
	unclearComma    string // the first cell that groupedOrFraction matched
	unclearTime     bool
}

func readTable(s *series, file source) (err error) {
	defer func() {
		isTorn := func(line string) bool { return strings.Count(line, `"`)%2 == 1 && strings.ContainsAny(line, ",;\t") }
		if i := slices.IndexFunc(file.head, isTorn); err != nil && i >= 0 {
			err = fmt.Errorf("%w; a quoted cell in %.40q seems to go on in the next line, and a row must be one line", err, file.head[i])
		}
	}()
	t := tableReader{series: s}
	if t.layout, err = findLayout(file.head, s.options.Column); err != nil {
		return err
	}
	if t.roles, err = t.findRoles(s.options.Column); err != nil {
		return err
	}
	if t.witnesses, err = t.findWitnesses(t.roles, s.options.LossColumn); err != nil {
		return err
	}
	t.findLabels()
	t.begin()
	if err := file.eachLine(t.readLine); err != nil {
		return err
	}
	if err := s.hosts.settle(); err != nil {
		if t.labels != nil {
			return fmt.Errorf("going by %v, %w", t.labels, err)
		}
		return err
	}
	if s.count() == 0 {
		return errNoTable
	}
	if t.unclearComma != "" && !t.commaIsFraction && t.separator != ';' {
		return fmt.Errorf("the comma in %q could begin a fraction or group thousands: write delays with a decimal point and no grouping", t.unclearComma)
	}
	t.describe()
	for _, w := range t.witnesses {
		if err := w.settle(s); err != nil {
			return err
		}
	}
	if err := t.checkDelays(); err != nil {
		return err
	}
	s.putOldestFirst(t.countsDown)
	return nil
}

// begin takes what the lines above the rows say.
func (t *tableReader) begin() {
	t.unit, t.unitFrom = t.delay.unit, "by the header"
	if t.names == nil && t.width == 1 {
		t.unit = newColumn(0, t.header).unit
		if strings.ContainsFunc(t.header, unicode.IsDigit) && !strings.HasPrefix(t.header, "# ") {
			t.notef("%.40q is read as a title, not as a delay: start it with # if it is one", t.header)
		}
	}
	if cells := alignUnder(t.positions, t.units); cells != nil {
		t.unit = cmp.Or(unitOf(t.delay.cell(cells)), t.unit)
	} else if cells := t.separator.split(t.units); len(cells) == t.width {
		t.readUnits(cells)
	}
	if t.options.Unit != "" {
		t.unit, t.unitFrom = unitOf(t.options.Unit), "as given"
	}
	if t.delay.hasAny(oneWayWords) && !t.delay.hasAny([]string{"two"}) && !t.options.OneWay {
		t.notef("%v is read as round trips, though its name says one way: if so, give --trace-one-way", t.delay)
	}
	if t.time != nil && t.time.unit == 0 && t.time.hasSerialDates() {
		t.time.unit = int64(24 * time.Hour)
		t.usedf("times as a spreadsheet's days")
	}
	if t.sequence != nil {
		trend := t.sequence.trend()
		t.countsDown = trend.down > 1 && trend.up == 0
	}
}

// readUnits takes a second row of the header.
func (t *tableReader) readUnits(cells []string) {
	if t.options.Unit == "" {
		t.unit = cmp.Or(unitOf(t.delay.cell(cells)), t.unit)
	}
	if t.time != nil {
		t.time.unit = cmp.Or(unitOf(t.time.cell(cells)), t.time.unit)
	}
}

func (t *tableReader) readLine(line string) error {
	if t.lines < t.titles {
		if !isFiller(line) {
			t.lines++
		}
		return nil
	}
	if !t.isRow(line) {
		return nil
	}
	cells := t.split(line)
	if isSummary(cells) {
		return nil
	}
	if err := t.checkWidth(cells); err != nil {
		return err
	}
	if unitOf(t.delay.cell(cells)) != 0 && t.count() == 0 {
		t.readUnits(cells)
		return nil
	}
	// A lost probe may have no address, and then goes with the row before.
	source, target := t.source.cell(cells), t.target.cell(cells)
	if t.target != nil && !isBlank(target) || t.target == nil && !isBlank(source) {
		t.skipping = !t.hosts.admitPair(source, target)
	} else if len(t.hosts.matched)+len(t.hosts.others) > 1 {
		t.notef("rows that name no host are read as the host of the row before")
	}
	if t.skipping {
		return nil
	}
	return t.readRow(cells)
}

// checkWidth refuses a row whose cells may stand under the wrong names. Cells
// beyond the header do no harm if every row has as many, unless they are the
// fractions of numbers with a decimal comma.
func (t *tableReader) checkWidth(cells []string) error {
	width := len(cells)
	for width > t.width && cells[width-1] == "" {
		width--
	}
	t.rowWidth = cmp.Or(t.rowWidth, width)
	switch delay := t.delay.cell(cells); {
	case width == t.width && (t.separator != blanks || width == t.rowWidth):
		return nil
	case width < t.width && width > t.delay.index && t.separator != blanks:
		return nil
	case width > t.width && width == t.rowWidth && (t.separator != ',' || strings.Contains(delay, ".") || isLostCell(compact(delay))):
		if t.count() == 0 {
			t.notef("the rows have %d cells and the header %d, which is read as naming the first of them", width, t.width)
		}
		return nil
	case t.names == nil || width == t.width:
		return fmt.Errorf("the row has %d cells, and the first row %d", len(cells), t.rowWidth)
	}
	return fmt.Errorf("the row has %d cells, and the header %d", len(cells), t.width)
}

func (t *tableReader) readRow(cells []string) error {
	index := t.place(t.sequence.cell(cells))
	if index >= MaxProbes {
		return errTooManyProbes
	}
	delay, unreadable := t.readDelay(t.delay.cell(cells), t.unitColumn.cell(cells))
	if isDuplicate := index < t.count() && t.delaysUS[index] != Lost; isDuplicate {
		return unreadable
	}
	for _, w := range t.witnesses {
		if w.hear(cells, index, delay > 0) {
			delay, unreadable = noReply, nil
		}
	}
	if unreadable != nil {
		return unreadable
	}
	return t.record(index, delay, t.readTime(t.time.cell(cells)))
}

// place returns a row's probe. A gap in the sequence numbers is a run of lost probes.
func (t *tableReader) place(cell string) int64 {
	next := t.count()
	sequence, ok := t.sequence.integer(cell)
	if !ok {
		t.lastSequence++
		return next
	}
	step := sequence - t.lastSequence
	if t.countsDown {
		step = -step
	}
	if step < lateErrors-lap && step > -lap { // a number of 16 bits has wrapped
		step += lap
	}
	// The same run goes on forwards, with a duplicate, or back to a probe that is still unanswered.
	index := next - 1 + step
	if t.numberedRows == 0 || step < 0 && (index < 0 || t.delaysUS[index] != Lost || sequence == t.firstSequence) {
		index, t.firstSequence = next, sequence
	}
	if index >= next {
		t.lastSequence = sequence
	}
	t.numberedRows++
	return index
}

func (t *tableReader) readDelay(cell, unitCell string) (time.Duration, error) {
	text, below := strings.CutPrefix(compact(cell), "<")
	if isLostCell(text) {
		return noReply, nil
	}
	number, unit, ok := splitUnit(text)
	if !ok || !decimal.Valid(number) {
		return 0, fmt.Errorf("%.40q is not a delay: write a number, or lost for a probe that got no answer; --trace-column chooses another column than %d", cell, t.delay.index+1)
	}
	if unit == 0 && t.options.Unit == "" && !isBlank(unitCell) {
		if unit = unitOf(unitCell); unit == 0 {
			return 0, fmt.Errorf("%.40q in %v is no unit of time: keep only the rows of delays, or give --trace-unit", unitCell, t.unitColumn)
		} else if t.unit != 0 && unit != t.unit {
			return 0, fmt.Errorf("the header gives the delays in %s, and %v in %s: --trace-unit says which is right", unitName(t.unit), t.unitColumn, unitName(unit))
		}
	} else if unit == 0 && t.unitColumn != nil && t.unit == 0 { // a blank goes with the rows above
		unit = t.cellUnit
	}
	t.cellUnit = cmp.Or(t.cellUnit, unit)
	unit = cmp.Or(unit, t.unit, int64(time.Millisecond))
	nanoseconds, fits := decimal.Scaled(number, unit)
	if !fits || time.Duration(nanoseconds) > MaxDelay {
		return 0, fmt.Errorf("a delay of %.40s %s is over the limit of %v: is the unit right? --trace-unit gives it, and --trace-column another column", number, unitName(unit), MaxDelay)
	}
	switch {
	case !strings.Contains(text, ",") || strings.Contains(text, "."):
	case t.separator == oneColumn && newColumn(0, t.header).words == nil && t.unit == 0:
		return 0, fmt.Errorf("%.40q could be a fraction or two columns: put a header above the table, such as rtt_ms or seq,rtt_ms", cell)
	case groupedOrFraction.MatchString(text):
		t.unclearComma = cmp.Or(t.unclearComma, cell)
	default:
		t.commaIsFraction = true
	}
	if below { // as Windows's "<1ms"
		nanoseconds /= 2
	}
	return max(noReply, time.Duration(nanoseconds)), nil
}

// readTime reads a timestamp. One that is not understood only leaves the interval unknown.
func (t *tableReader) readTime(cell string) int64 {
	number := strings.Replace(cell, ",", ".", 1)
	if cell == "" || strings.Contains(cell, ":") {
		return parseStamp(cell)
	}
	if t.time.unit != 0 {
		if nanoseconds, ok := decimal.Scaled(number, t.time.unit); ok {
			return nanoseconds
		}
		return unstamped
	}
	stamp, isEpoch := parseEpoch(number)
	if stamp != unstamped && !isEpoch && !t.unclearTime {
		t.unclearTime = true
		t.notef("the time column has no unit and is read as seconds: if it is not, head it time_ms or give --trace-interval")
	}
	return stamp
}

func (t *tableReader) describe() {
	unit, from := t.unit, t.unitFrom
	if t.cellUnit != 0 {
		unit, from = t.cellUnit, "by its cells"
		if t.unitColumn != nil {
			from = "by " + t.unitColumn.String()
		}
	} else if unit == 0 {
		unit, from = int64(time.Millisecond), "assumed; --trace-unit changes it"
	}
	t.usedf("delay from %v, in %s (%s)", t.delay, unitName(unit), from)
	var losses []string
	if t.sequence != nil {
		losses = append(losses, "gaps in "+t.sequence.String())
	}
	for _, w := range t.witnesses {
		losses = append(losses, w.String())
	}
	if losses == nil {
		t.mayOmitLosses = !slices.Contains(t.delaysUS, Lost)
		losses = []string{"the delays alone"}
	}
	t.usedf("loss from %s", strings.Join(losses, " and "))
	if t.time != nil {
		t.usedf("time from %v", t.time)
	}
	if hosts := cmp.Or(t.labels, t.target, t.source); hosts != nil {
		t.usedf("hosts from %v", hosts)
	}
}
