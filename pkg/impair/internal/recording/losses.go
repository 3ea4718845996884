package recording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/pkg/impair/internal/decimal"
)

// Words of the names of columns that tell of loss.
var (
	lostWords    = []string{"lost", "dropped"}
	lossWords    = []string{"loss", "losses", "drop", "drops", "packetloss", "plr"}
	failureWords = []string{"timeout", "timedout", "timed", "failed", "failure", "fail", "error", "unreachable"}
	successWords = []string{"success", "successful", "succeeded", "ok", "reachable", "alive", "online", "connected", "answered", "replied", "received", "rcvd"}
	statusWords  = []string{"status", "result", "outcome", "state"}
	sentWords    = []string{"sent", "transmitted"}
	shareWords   = []string{"rate", "ratio", "fraction"}
	percentWords = []string{"percent", "pct", "percentage", "perc"}
	// probeWords may stand beside any of those. Others make another thing of it, as in path_loss.
	probeWords = slices.Concat(shareWords, percentWords, []string{
		"packet", "packets", "pkt", "pkts", "ping", "pop", "probe", "icmp", "net", "network", "connection", "reply", "response",
		"is", "was", "has", "out", "flag", "code", "count", "total", "num", "number", "avg", "mean",
	})
)

// Words of their cells.
var (
	yesCells  = []string{"true", "yes", "y", "t"}
	noCells   = []string{"false", "no", "n", "f"}
	goodCells = slices.Concat(successWords, yesCells, []string{"up", "good", "reply", "pass", "passed", "normal"})
	badCells  = slices.Concat(lostWords, failureWords, noCells, []string{"loss", "drop", "down", "offline", "disconnected", "expired", "not", "unsuccessful"})
)

// noLossColumn, as the column of loss, says to use none.
const noLossColumn = "none"

// meaning is what a true or non-zero cell says of its probe.
type meaning int

const (
	meansLost meaning = iota
	meansAnswered
	meansStatus // words or codes
)

// certain is a share of one, in the millionths that a witness counts in.
const certain = 1_000_000

// witness is a column that says which probes were lost.
type witness struct {
	*column
	meaning meaning
	// sent, if any, counts the packets of each row, of which this column counts some.
	sent *column
	// What numbers mean shows only when all have been seen.
	values  []testimony
	percent bool
	// The first cell of a status beside a delay, and the first other that is not known to be good.
	usual, odd string
	verdicts   map[string]verdict
}

type testimony struct {
	index int32
	value int64
}

type verdict int

const (
	unknown verdict = iota
	good
	bad
)

func (l *layout) findWitnesses(r roles, wanted string) ([]*witness, error) {
	sent := first(l.where(func(c *column) bool {
		return c.hasOnly(sentWords, probeWords) && !c.trend().isMonotonic() && c.hasFigures() && !c.hasUnixTimes()
	}))
	if strings.EqualFold(wanted, noLossColumn) {
		return nil, nil
	} else if wanted != "" {
		c, err := l.lookUp("--trace-loss-column", wanted)
		if err != nil {
			return nil, err
		}
		w := &witness{column: c, sent: sent}
		if c.hasAny(successWords) {
			w.meaning = meansAnswered
		}
		return []*witness{w}, nil
	}
	var all []*witness
	for _, c := range l.where(func(c *column) bool { return c != r.delay && c != r.time && c != r.sequence && c.unit == 0 }) {
		w := &witness{column: c, sent: sent}
		// A column such as timeout or dropped_frames tells of the probes only if it holds flags.
		hasFlags := !slices.ContainsFunc(c.cells, func(cell string) bool { return isFigure(cell) && cell != "0" && cell != "1" })
		t := c.trend()
		isClock := 2*t.up > t.steps() && t.down == 0 && !hasFlags || c.hasUnixTimes() || c.hasDates()
		switch {
		case c.hasOnly(slices.Concat(lostWords, lossWords), probeWords):
		case hasFlags && (c.hasAny(lostWords) || c.hasOnly(failureWords, probeWords)):
		case c.hasOnly(successWords, probeWords) && !isClock:
			w.meaning = meansAnswered
		case c.hasOnly(statusWords, probeWords), c.hasStatuses():
			w.meaning = meansStatus
		default:
			continue
		}
		if len(all) < listed {
			all = append(all, w)
		}
	}
	return all, nil
}

// hasStatuses reports whether a column of any name says how its probes fared.
func (c column) hasStatuses() bool {
	return slices.ContainsFunc(c.cells, func(cell string) bool {
		text := compact(cell)
		return slices.Contains([]string{"success", "timeout", "timedout", "requesttimedout", "requesttimedout."}, text)
	}) && !c.hasFigures()
}

// judge reads a status in words.
func (w *witness) judge(cell string) verdict {
	if v, known := w.verdicts[cell]; known {
		return v
	}
	status, v := column{words: wordsOf(cell)}, unknown
	switch {
	case slices.Contains([]string{"noerror", "noloss"}, strings.Join(status.words, "")):
		v = good
	case status.hasAny(badCells):
		v = bad
	case status.hasAny(goodCells):
		v = good
	}
	if w.verdicts == nil {
		w.verdicts = map[string]verdict{}
	}
	if len(w.verdicts) < nearby {
		w.verdicts[cell] = v
	}
	return v
}

// hear reports whether a row's cell says that its probe was lost. It keeps a number for settle.
func (w *witness) hear(cells []string, index int64, hasDelay bool) (lost bool) {
	cell := w.cell(cells)
	if isBlank(cell) {
		return false
	}
	text := compact(cell)
	number, isPercent := strings.CutSuffix(strings.Replace(text, ",", ".", 1), "%")
	value, isNumber := int64(0), isDigit(text[0]) || text[0] == '.'
	if isNumber {
		value, isNumber = decimal.Scaled(number, certain)
	}
	switch yes := slices.Contains(yesCells, text) || strings.HasPrefix(text, "true"); {
	case isNumber && w.meaning != meansStatus:
		if sent, ok := decimal.Scaled(w.sent.cell(cells), 1); ok && sent > 0 && !isPercent && !w.hasAny(shareWords) && !w.hasAny(percentWords) && !w.hasAny(lossWords) {
			value /= sent
		}
		w.values, w.percent = append(w.values, testimony{int32(index), value}), w.percent || isPercent
		return false
	case yes || slices.Contains(noCells, text):
		return yes == (w.meaning == meansLost)
	}
	v := w.judge(cell)
	const firstWindowsError, lastWindowsError = 11001 * certain, 11050 * certain // IP_STATUS
	if v == bad || firstWindowsError <= value && value <= lastWindowsError {
		return true
	}
	if !hasDelay {
		return v == unknown && !isNumber
	}
	if w.usual == "" {
		w.usual = cell
	} else if cell != w.usual && w.odd == "" {
		if v == unknown {
			w.odd = cell
		} else if w.judge(w.usual) == unknown {
			w.odd = w.usual
		}
	}
	return false
}

// settle marks the losses that the column's numbers tell of.
func (w *witness) settle(s *series) error {
	const remedy = "give --trace-loss-column " + noLossColumn + " to ignore it"
	if w.odd == "0" && w.usual == "1" || w.odd == "1" && w.usual == "0" {
		return fmt.Errorf("%v holds 0 and 1, and either may be the loss: give --trace-loss-column %d if 1 is, name the column success if 0 is, or %s", w.column, w.index+1, remedy)
	}
	if w.odd != "" {
		s.notef("%v says %.40q beside a delay, which is read as an answer: if it is a loss, write lost there", w.column, w.odd)
	}
	if len(w.values) == 0 {
		return nil
	}
	least, most, rises, whole := w.values[0].value, int64(0), true, true
	for i, t := range w.values {
		least, most = min(least, t.value), max(most, t.value)
		rises, whole = rises && (i == 0 || t.value >= w.values[i-1].value), whole && t.value%certain == 0
	}
	percent := w.percent || w.hasAny(percentWords)
	isShare := percent || w.hasAny(shareWords) || w.hasAny([]string{"loss", "packetloss", "plr"})
	switch {
	case w.meaning == meansAnswered && !isShare && most > certain: // a count, of who knows how many
		w.loseWhere(s, func(i int) bool { return w.values[i].value == 0 })
	case w.meaning == meansLost && least == most && most > 0 && len(w.values) > 1:
		s.notef("%v is the same in every row, so it is read as a setting and no probe is lost by it: --set loss= adds a steady loss", w.column)
	case percent || most <= certain || isShare && most <= 100*certain && (!rises || !whole || most == 100*certain):
		if percent || most > certain {
			for i := range w.values {
				w.values[i].value /= 100
			}
		}
		w.loseShares(s)
	case rises && whole && !isShare: // a running count
		w.loseWhere(s, func(i int) bool { return i > 0 && w.values[i].value > w.values[i-1].value })
	default:
		return fmt.Errorf("%v could count lost packets or give their share: name it loss_pct if it is a percentage, add a column named sent if it is a count, or %s", w.column, remedy)
	}
	return nil
}

func (w *witness) loseWhere(s *series, lost func(i int) bool) {
	for i, t := range w.values {
		if lost(i) {
			s.delaysUS[t.index] = Lost
		}
	}
}

// loseShares loses a whole row each time that the shares of rows add up to one.
func (w *witness) loseShares(s *series) {
	share := func(t testimony) int64 {
		if w.meaning == meansAnswered {
			return certain - min(certain, t.value)
		}
		return min(certain, t.value)
	}
	isPartial := func(t testimony) bool { return share(t) > 0 && share(t) < certain }
	// A lost probe with a share short of all shows that the share is of the rows so far.
	if slices.ContainsFunc(w.values, func(t testimony) bool { return isPartial(t) && s.delaysUS[t.index] == Lost }) && !w.hasAny([]string{"drop"}) {
		s.usedf("%v is a running share, and is not used", w.column)
		return
	}
	owed := int64(certain / 2)
	for _, t := range w.values {
		if share(t) == certain {
			s.delaysUS[t.index] = Lost
		} else if s.delaysUS[t.index] != Lost {
			if owed += share(t); owed >= certain {
				s.delaysUS[t.index], owed = Lost, owed-certain
			}
		}
	}
	if slices.ContainsFunc(w.values, isPartial) {
		s.notef("%v has rows that lost only a part of their packets: whole rows are lost in the same proportion, so the bursts are longer than the link's", w.column)
	}
}
