package recording

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/snesbench/snesbench/pkg/impair/internal/decimal"
)

// pingLine is a line of ping, taken apart by its shape. Words may be in any
// language, or unreadable in a legacy code page, but digits, addresses and the
// signs = < % ( ) : are the same in all.
type pingLine struct {
	text   string // with single spaces, and without its stamp
	stamp  int64
	fields []field
	// The first address before the fields, and what stands on either side of it.
	before, address, after string
}

// field is a number with a name, as in time=14.0 ms or time<1ms.
type field struct {
	key    string // the word before the sign, in lower case
	below  bool
	spaced bool // a space follows the sign, as in a summary
	number string
	tail   string // up to the next field's sign
}

func parsePingLine(text string) pingLine {
	var l pingLine
	l.text, l.stamp = cutStamp(strings.Join(strings.Fields(text), " "))
	text = l.text
	lead, end := len(text), 0 // where the first field's sign is, and where the last one's number ends
	for sign := range len(text) {
		if text[sign] != '=' && text[sign] != '<' {
			continue
		}
		rest, spaced := strings.CutPrefix(text[sign+1:], " ")
		number := numberAtStart(rest)
		if number == "" || strings.HasPrefix(rest[len(number):], ".") && numberAtStart(rest[len(number)+1:]) != "" { // ip=192.0.2.1
			continue
		}
		if len(l.fields) == 0 {
			lead = sign
		} else {
			l.fields[len(l.fields)-1].tail = text[end:sign]
		}
		key := strings.TrimRight(text[end:sign], " ")
		key = key[strings.LastIndexAny(key, " (,;:")+1:]
		end = len(text) - len(rest) + len(number)
		l.fields = append(l.fields, field{strings.ToLower(key), text[sign] == '<', spaced, number, text[end:]})
	}
	l.before, l.address, l.after = findAddress(text[:lead])
	return l
}

// numberAtStart returns the digits that begin text, with a fraction if they have one.
func numberAtStart(text string) string {
	digits := func(from int) int {
		for from < len(text) && isDigit(text[from]) {
			from++
		}
		return from
	}
	end := digits(0)
	if end > 0 && end+1 < len(text) && (text[end] == '.' || text[end] == ',') && isDigit(text[end+1]) {
		end = digits(end + 1)
	}
	return text[:end]
}

// word is what follows the number, with or without a space: its unit, if it has one.
func (f field) word() string {
	tail := strings.TrimPrefix(f.tail, " ")
	if end := strings.IndexFunc(tail, func(c rune) bool { return c < utf8.RuneSelf && !unicode.IsLetter(c) }); end >= 0 {
		return tail[:end]
	}
	return tail
}

func (f field) isSequence() bool { return strings.HasSuffix(f.key, "seq") || f.key == "icmp_req" }

func (f field) integer() (int64, bool) {
	n, err := strconv.ParseInt(f.number, 10, 32)
	return n, err == nil
}

// delayField returns the index of the field that holds a reply's delay, or -1.
func (l pingLine) delayField() int {
	n := len(l.fields)
	if n == 0 || l.fields[n-1].spaced && l.address == "" {
		return -1
	}
	hasUnit := func(f field) bool { return unitOf(f.word()) != 0 && !f.isSequence() }
	if i := slices.IndexFunc(l.fields, func(f field) bool { return (f.key == "time" || f.key == "rtt") && hasUnit(f) }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(l.fields, hasUnit); i >= 0 {
		return i
	}
	// The unit is translated, so the delay is known by its place.
	last := l.fields[n-1]
	switch {
	case l.address == "" && n < 3 || last.isSequence() || l.fields[0].spaced:
	case last.key == "ttl": // Windows: bytes=32 time=14ms TTL=57
		if n > 1 && !l.fields[n-2].isSequence() && len(strings.Fields(l.fields[n-2].tail)) == 2 {
			return n - 2
		}
	case last.word() == "":
	case n > 1: // the others: icmp_seq=1 ttl=57 time=14.0 ms
		return n - 1
	case !isLetter(last.word()[0]) && (last.tail[0] != ' ' || utf8.RuneCountInString(last.tail) <= len(" ms")): // Windows over IPv6: time=14ms
		return 0
	}
	return -1
}

// isPlainReply reports whether the line is a reply beyond doubt.
func (l pingLine) isPlainReply() bool {
	delayField := l.delayField()
	return delayField >= 0 && l.text[0] != '#' && l.hasMarksOfReply(delayField)
}

// hasMarksOfReply reports whether a delay stands with a number, a TTL or a sender.
func (l pingLine) hasMarksOfReply(delayField int) bool {
	if slices.ContainsFunc(l.fields, func(f field) bool { return f.isSequence() || f.key == "ttl" }) {
		return true
	}
	_, _, isNumbered := l.sequence(delayField, "")
	return isNumbered || l.address != "" && strings.ContainsAny(l.after, ":：")
}

func (f field) delay() (time.Duration, error) {
	unit := unitOf(f.word())
	if unit == 0 {
		unit = int64(time.Millisecond)
	}
	nanoseconds, ok := decimal.Scaled(strings.Replace(f.number, ",", ".", 1), unit)
	if !ok || time.Duration(nanoseconds) > MaxDelay {
		return 0, fmt.Errorf("%.40s %s is not a possible round trip: the limit is %v", f.number, unitName(unit), MaxDelay)
	}
	if f.below { // Windows says "<1ms"
		nanoseconds /= 2
	}
	return time.Duration(nanoseconds), nil
}

var (
	spacedSequence = regexp.MustCompile(`seq (\d{1,9})`) // macOS: Request timeout for icmp_seq 5
	duplicateMark  = regexp.MustCompile(`\([^()]*(!|！)\)`)
	// A size is a number that is no part of a name, an address or a date.
	size = regexp.MustCompile(`(^|[ (])\d{1,5}($|[ (]|[^\x00-\x7f])`)
)

// sequence returns the probe's number, and the word for it. Where that word is
// translated, a reply shows it by its place, and other lines by using it too.
func (l pingLine) sequence(delayField int, knownKey string) (number int64, key string, ok bool) {
	i := slices.IndexFunc(l.fields, func(f field) bool { return f.isSequence() || knownKey != "" && f.key == knownKey })
	if i < 0 && delayField >= 2 && delayField == len(l.fields)-1 && size.MatchString(l.before+l.after) {
		i = 0
	}
	if i >= 0 {
		whole, _, _ := strings.Cut(l.fields[i].number, ",")
		number, ok = field{number: whole}.integer()
		return number, l.fields[i].key, ok
	}
	if strings.Contains(l.text, "seq ") {
		if found := spacedSequence.FindStringSubmatch(l.text); found != nil {
			number, ok = field{number: found[1]}.integer()
		}
	}
	return number, knownKey, ok
}

// isDuplicate reports whether a reply ends in (DUP!), in whatever language.
func (l pingLine) isDuplicate() bool {
	return strings.Contains(l.text, "!") && duplicateMark.MatchString(l.text) && !strings.Contains(l.text, "ADDRESS!")
}

// pingHeader is the line that begins a run.
type pingHeader struct {
	name, address string
	first         int64 // the number of the first probe
	// numbered says that the run is not Windows's, so only numbered lines are probes.
	numbered bool
}

var (
	englishHeader = regexp.MustCompile(`(?i)ping6?[ (].*(data bytes|bytes of data|bytes\))`)
	countsFrom0   = regexp.MustCompile(`(?i)\): \d+ data bytes|ping6\(`) // BSD, macOS and BusyBox
	// PING host (address) 56(84) ..., whose first word may be in another script.
	unixHeader = regexp.MustCompile(`(PING6?|^\S*[^\x00-\x7f]\S*) \S* ?\(\S+( \(\S+\))?\)`)
	hostName   = regexp.MustCompile(`([A-Za-z0-9][\w.:%-]*) ?[(\[]`)
)

func (l pingLine) header() (h pingHeader, ok bool) {
	text := l.text
	windows := strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
	if english := englishHeader.FindStringIndex(text); english != nil {
		text = text[english[0]:]
		h.numbered = !windows && strings.Contains(l.text, "PING")
	} else {
		h.numbered = !windows && unixHeader.MatchString(text)
		if len(l.fields) > 0 || l.address == "" || !windows && !h.numbered || !size.MatchString(l.before+"x"+l.after) {
			return h, false
		}
	}
	if h.first = 1; countsFrom0.MatchString(text) {
		h.first = 0
	}
	if _, target, found := strings.Cut(text, "-->"); found { // PING6(56=40+8+8 bytes) source --> target
		text = target
	}
	before, address, _ := findAddress(text)
	h.address, h.name = address, address
	if found := hostName.FindStringSubmatch(before); found != nil && !strings.EqualFold(found[1], "ping") {
		h.name = found[1]
	}
	return h, true
}

var (
	englishTotals = regexp.MustCompile(`(?i)(\d{1,9}) packets transmitted, (\d{1,9})|sent/received: (\d{1,9})/(\d{1,9})`) // the second is irtt's
	percentage    = regexp.MustCompile(`(\d{1,3})(?:[.,]\d+)? ?%|%(\d{1,3})(?:[.,]\d+)?`)
	digitRun      = regexp.MustCompile(`\d{1,12}`)
	elapsedAtEnd  = regexp.MustCompile(` (\d{1,12}) ?[^\d ]+$`)
)

// totals reads a closing summary, and how long its run took if it says.
func (l pingLine) totals() (t totals, elapsed time.Duration, ok bool) {
	if len(l.fields) > 0 {
		t, ok = l.windowsTotals()
		return t, 0, ok
	}
	integer := func(digits string) int64 {
		n, _ := strconv.ParseInt(digits, 10, 64)
		return n
	}
	rest := l.text
	if found := englishTotals.FindStringSubmatch(l.text); found != nil {
		t, ok = totals{integer(found[1] + found[3]), integer(found[2] + found[4])}, true
		_, rest, _ = strings.Cut(l.text, "%")
	} else if share := percentage.FindStringSubmatch(l.text); share != nil && l.address == "" {
		// Two numbers side by side that give the percentage are those sent and received.
		var counts string
		counts, rest, _ = strings.Cut(l.text, share[0])
		numbers := digitRun.FindAllString(counts, -1)
		for i := 1; i < len(numbers) && !ok && !strings.Contains(counts, numbers[i-1]+"/"+numbers[i]) && i < nearby; i++ {
			t = totals{integer(numbers[i-1]), integer(numbers[i])}
			if t.sent > 0 && t.received <= t.sent {
				miss := 100*(t.sent-t.received)/t.sent - integer(share[1]+share[2])
				ok = -1 <= miss && miss <= 1 || len(numbers) == 2
			}
		}
	}
	if found := elapsedAtEnd.FindStringSubmatch(rest); found != nil {
		elapsed = time.Duration(integer(found[1])) * time.Millisecond
	}
	return t, elapsed, ok
}

// windowsTotals reads "Sent = 4, Received = 3, Lost = 1". The line of the least,
// greatest and mean delays has the same shape, but never adds up.
func (l pingLine) windowsTotals() (totals, bool) {
	if len(l.fields) != 3 || !l.fields[0].spaced {
		return totals{}, false
	}
	sent, _ := l.fields[0].integer()
	received, _ := l.fields[1].integer()
	lost, _ := l.fields[2].integer()
	return totals{sent, received}, sent > 0 && sent == received+lost
}

// isHeading reports whether the line announces a summary: "--- host ping
// statistics ---", or "Ping statistics for address:".
func (l pingLine) isHeading() bool {
	return len(l.fields) == 0 && (strings.HasSuffix(l.text, "--") && strings.Contains(l.text, "-- ") || l.address != "" && (strings.HasSuffix(l.text, ":") || strings.HasSuffix(l.text, "：")))
}

// isSentence reports whether the line may end as Windows's messages do, in a
// full stop. In another script, or a legacy code page, that cannot be told.
func (l pingLine) isSentence() bool {
	return strings.HasSuffix(l.text, ".") && !strings.HasSuffix(l.text, "..") || strings.ContainsFunc(l.text, func(c rune) bool { return c >= utf8.RuneSelf })
}

// endsUnreadably reports whether the line ends in a character of a legacy code
// page, whose second byte may look like a letter.
func (l pingLine) endsUnreadably() bool {
	const unreadable = string(utf8.RuneError)
	return strings.HasSuffix(l.text, unreadable) || strings.HasSuffix(l.text[:len(l.text)-1], unreadable) && !strings.HasSuffix(l.text, ":")
}

// isKeyPress reports whether the line is a terminal's echo of Ctrl-C.
func (l pingLine) isKeyPress() bool {
	return strings.HasPrefix(l.text, "^C") || strings.HasSuffix(l.text, "-C")
}

// mayBeLoss reports whether a line among replies can stand for one. A
// prompt, a date or a recorded route cannot.
func (l pingLine) mayBeLoss() bool {
	words := l.before + l.after
	hasWords := strings.ContainsFunc(words, func(c rune) bool { return unicode.IsLetter(c) || c == utf8.RuneError })
	if !hasWords && l.text != "*" || len(l.fields) > 0 && l.fields[0].spaced || isComment(l.text) || strings.Contains(l.text, ">") {
		return false
	}
	return l.address != "" && strings.ContainsAny(l.after, ":：") || strings.HasSuffix(l.text, ".") || len(l.fields) == 0 && !strings.ContainsAny(words, "0123456789")
}
