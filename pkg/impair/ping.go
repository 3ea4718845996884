package impair

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/pkg/impair/internal/decimal"
)

var errNotPing = errors.New("not the output of ping")

// maxPreambleLines is how far down a file ping's header or first reply may be.
const maxPreambleLines = 1000

// The patterns match lower-case lines.
var (
	pingHeader   = regexp.MustCompile(`ping6?[ (].*(data bytes|bytes of data|bytes\))`)
	countsFrom0  = regexp.MustCompile(`\): \d+ data bytes|ping6\(`) // BSD, macOS and BusyBox
	pingSequence = regexp.MustCompile(`(?:seq|icmp_req)[= ](\d{1,9})`)
	// Windows translates "time", so any word will do. A summary has spaces round its "=".
	pingDelay = regexp.MustCompile(`([=<])(\d+(?:[.,]\d+)?) ?(?:ms|мс)`)
	pingStamp = regexp.MustCompile(`^\[?(\d{9,10}\.\d+|(?:\d{4}-\d\d-\d\d[ t])?\d\d:\d\d:\d\d(?:[.,]\d+)?)`)
	unixTotal = regexp.MustCompile(`(\d{1,9}) packets transmitted(?:.*time (\d{1,12}) ?ms)?`)

	windowsTotal = regexp.MustCompile(`: .*?= (\d{1,9})[,，].*= \d+[,，].*= \d+`)
	// Fragments without accents survive the console's code page.
	windowsLoss = regexp.MustCompile(`request timed out|unreachable\.|general failure|transmit failed|ttl expired|` +
		`berschreitung der anforderung|nicht erreichbar|attente de la demande|impossible de joindre|` +
		`espera agotado|inaccesible|richiesta scaduta|esgotado o tempo|превышен интервал|请求超时|タイムアウト`)
)

// pingReader follows a log, which may hold several runs of ping.
type pingReader struct {
	recording
	lines      int
	recognised bool
	run        pingRun
}

type pingRun struct {
	start     int64 // the index of its first probe
	hasHeader bool
	numbered  bool  // a sequence number has been seen
	first     int64 // the sequence number of its first probe
	highest   int64 // without wrapping
}

func readPing(data []byte) (*recording, error) {
	p := pingReader{recording: recording{format: "ping"}}
	if err := eachLine(data, p.readLine); err != nil {
		return nil, err
	}
	if !p.recognised {
		return nil, errNotPing
	}
	return &p.recording, nil
}

func (p *pingReader) probes() int64 { return int64(len(p.delaysUS)) }

func (p *pingReader) readLine(line string) error {
	if p.lines++; !p.recognised && p.lines > maxPreambleLines {
		return errNotPing
	}
	line = strings.ToLower(strings.Join(strings.Fields(line), " "))
	if strings.Contains(line, "ping") && pingHeader.MatchString(line) {
		p.recognised = true
		p.run = pingRun{start: p.probes(), hasHeader: true, first: 1}
		if countsFrom0.MatchString(line) {
			p.run.first = 0
		}
		return nil
	}
	delay, stamp, err := readReply(line)
	if err != nil {
		return err
	}
	// Starting the search at the word spares the matcher most of the line.
	word := max(0, strings.Index(line, "seq"), strings.Index(line, "icmp_req"))
	if number := pingSequence.FindStringSubmatch(line[word:]); number != nil {
		p.recognised = p.recognised || delay != noReply
		if strings.Contains(line, "dup!") {
			return nil
		}
		sequence, _ := strconv.ParseInt(number[1], 10, 64)
		index := p.place(sequence, delay != noReply)
		if index < p.run.start { // a late answer to a probe from before the log begins
			return nil
		}
		return p.record(index, delay, stamp)
	}
	if total := unixTotal.FindStringSubmatch(line); total != nil {
		return p.endRun(total[1], total[2])
	}
	switch {
	case p.run.numbered || !p.recognised && !strings.Contains(line, " "):
	case delay != noReply:
		p.recognised = true
		return p.record(p.probes(), delay, stamp)
	case windowsLoss.MatchString(line):
		return p.record(p.probes(), noReply, unstamped)
	default:
		if total := windowsTotal.FindStringSubmatch(line); total != nil {
			return p.endRun(total[1], "")
		}
	}
	return nil
}

// readReply returns a line's round trip, or noReply, and when its probe left.
func readReply(line string) (delay time.Duration, stamp int64, err error) {
	found := pingDelay.FindStringSubmatch(line[max(0, strings.LastIndex(line, "time=")):])
	if found == nil {
		return noReply, unstamped, nil
	}
	nanoseconds, ok := decimal.Scaled(strings.Replace(found[2], ",", ".", 1), int64(time.Millisecond))
	if !ok {
		return 0, 0, fmt.Errorf("%.40s ms is not a possible round trip", found[2])
	}
	if found[1] == "<" { // Windows says "<1ms"
		nanoseconds /= 2
	}
	stamp = unstamped
	if prefix := pingStamp.FindStringSubmatch(line); prefix != nil {
		var isEpoch bool
		if stamp, isEpoch = decimal.Scaled(prefix[1], int64(time.Second)); !isEpoch {
			stamp = parseStamp(strings.ToUpper(prefix[1]))
		}
		if stamp != unstamped {
			stamp -= nanoseconds
		}
	}
	return time.Duration(nanoseconds), stamp, nil
}

// place turns a 16-bit sequence number into the index of a probe.
func (p *pingReader) place(sequence int64, answered bool) int64 {
	run := &p.run
	if run.numbered {
		unwrapped := run.highest + int64(int16(sequence-run.highest))
		index := run.start + unwrapped - run.first
		restarted := !run.hasHeader && answered && sequence <= 1 && unwrapped < run.highest &&
			index >= run.start && p.delaysUS[index] != LostProbe
		if !restarted {
			run.highest = max(run.highest, unwrapped)
			return index
		}
		*run = pingRun{start: p.probes()}
	}
	if !run.hasHeader || sequence == 0 {
		run.first = sequence
	}
	run.numbered, run.highest = true, sequence
	return run.start + sequence - run.first
}

// endRun applies a summary line. Probes lost at the end of a run show nowhere else.
func (p *pingReader) endRun(transmitted, milliseconds string) error {
	count, _ := strconv.ParseInt(transmitted, 10, 64)
	if elapsed, err := strconv.ParseInt(milliseconds, 10, 64); err == nil && count > 1 {
		p.stated = cmp.Or(p.stated, time.Duration(elapsed)*time.Millisecond/time.Duration(count-1))
	}
	var err error
	if p.run.hasHeader || !p.run.numbered && p.probes() > p.run.start {
		if missing := p.run.start + count - p.probes(); missing > 0 && !p.run.numbered {
			p.notef("%d probes that ping's summary counts have no line that was understood: they are replayed as lost, at the end of their run", missing)
		}
		err = p.extend(p.run.start + count)
	}
	p.run = pingRun{start: p.probes()}
	return err
}
