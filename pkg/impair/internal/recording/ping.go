package recording

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

func isPing(head []string) bool {
	times, figures := 0, 0
	for _, text := range head {
		line := parsePingLine(text)
		if header, ok := line.header(); ok && (header.numbered || englishHeader.MatchString(text)) || line.isPlainReply() {
			return true
		}
		if line.delayField() >= 0 && !isComment(text) {
			times++
		}
		if strings.ContainsAny(line.text, "0123456789") {
			figures++
		}
	}
	// A table's title may have a time in it too, as in interval=20ms.
	return 2*times > figures
}

// pingReader follows a log, which may hold several runs and several hosts.
type pingReader struct {
	*series
	// links gives the link of each name and address that a header has named.
	links map[string]pingHeader
	// skipping says that the lines are about a host that was not chosen.
	skipping bool

	header     *pingHeader // of the open run, if the log has it
	numbered   numberedRun
	unnumbered unnumberedRun
	// expecting says that a reply may come next, so another line stands for a loss.
	expecting bool
	// reported is what earlier summaries of the run have counted: Windows goes on after Ctrl-Break.
	reported totals

	// hasPlainReplies says that other lines with a time in them are not replies.
	hasPlainReplies      bool
	sequenceKey, wording string
	sawReply             bool
	failed               failedRuns

	lastReply string
	lastStamp int64
	// held is a line that means something else if it is the last: a stamp alone, or the beginning of a reply.
	held          *pingLine
	sawStampAlone bool
}

const lossFromGaps = "loss from gaps in"

// maxLinks bounds the hosts that are told apart by name.
const maxLinks = 10_000

func readPing(s *series, file source) error {
	s.stampedOnArrival = true
	p := pingReader{series: s, links: map[string]pingHeader{}, lastStamp: unstamped}
	p.hasPlainReplies = slices.ContainsFunc(file.head, func(text string) bool { return parsePingLine(text).isPlainReply() })
	err := file.eachLine(p.readLine)
	if err == nil {
		err = p.finish()
	}
	if len(s.hosts.matched) > 1 { // their lines may be mingled, which explains any other fault
		return cmp.Or(s.hosts.settle(), err)
	}
	return err
}

func (p *pingReader) readLine(text string) error {
	line := parsePingLine(text)
	if line.text == "" && line.stamp == unstamped || strings.HasPrefix(line.text, "#") {
		return nil
	}
	if err := p.release(line); err != nil {
		return err
	}
	before := p.lastStamp
	if p.lastStamp = line.stamp; line.text == "" {
		if p.sawReply && !p.skipping && areApart(before, line.stamp) {
			p.held = new(line)
		}
		return nil
	}
	if delayField := line.delayField(); delayField >= 0 && (!p.hasPlainReplies || line.hasMarksOfReply(delayField)) {
		if !p.sawReply {
			p.stampedByLogger = !epochPrefix.MatchString(strings.TrimSpace(text))
		}
		return p.readReply(line, delayField)
	}
	if header, ok := line.header(); ok {
		return p.beginRun(header)
	}
	if summary, elapsed, ok := line.totals(); ok {
		return p.readSummary(summary, elapsed)
	}
	if line.isHeading() {
		for _, name := range append(strings.Fields(line.text), line.address) {
			if link, known := p.links[name]; known {
				p.skipping = !p.hosts.admit(link.name, link.address, name)
			}
		}
		p.expecting = p.expecting && p.skipping
		return nil
	}
	// Without headers, a script's line such as "192.0.2.1 timeout" says whose it is.
	if len(p.links) == 0 && p.hosts.chooses() && line.address != "" && (p.hosts.isWanted(line.address) || slices.Contains(p.hosts.others, line.address)) {
		p.skipping = !p.hosts.isWanted(line.address)
	}
	if p.skipping {
		return nil
	}
	if beginsAs(line.text, p.lastReply) {
		p.held = new(line)
		return nil
	}
	return p.readFailure(line)
}

// release reads the held line, now that another follows.
func (p *pingReader) release(next pingLine) error {
	held := p.held
	p.held = nil
	switch {
	case held == nil:
		return nil
	case held.text != "":
		return p.readFailure(*held)
	case areApart(held.stamp, next.stamp) && (next.text == "" || next.delayField() >= 0):
		return p.readStampAlone()
	}
	return nil
}

// readStampAlone takes the line of a script that found no reply to copy.
func (p *pingReader) readStampAlone() error {
	p.sawStampAlone = true
	if len(p.numbered.sightings) > 0 {
		return p.numbered.putAside("")
	}
	if !p.expecting {
		return nil
	}
	return p.unnumbered.add(outcome{delay: noReply, reported: true, doubtful: true}, stampAlone)
}

func (p *pingReader) finish() error {
	switch {
	case p.held == nil:
	case p.held.text != "":
		p.usedf("the last line is cut short, and is not used")
	case p.sawStampAlone:
		if err := p.readStampAlone(); err != nil {
			return err
		}
	}
	if err := p.endRun(nil); err != nil {
		return err
	}
	return p.failed.writeTo(p.series, false)
}

func (p *pingReader) readFailure(line pingLine) error {
	if sequence, _, ok := line.sequence(-1, p.sequenceKey); ok {
		return p.numbered.see(sighting{sequence, noReply, line.stamp})
	}
	return p.readLoss(line)
}

func (p *pingReader) beginRun(header pingHeader) error {
	// A name may stand for another address each time, and an address for another name.
	link := cmp.Or(p.links[header.name], p.links[header.address], header)
	if header.name != "" {
		if len(p.links) < maxLinks {
			p.links[header.name], p.links[header.address] = link, link
		}
		if p.skipping = !p.hosts.admit(link.name, link.address, header.name, header.address); p.skipping {
			return nil
		}
	}
	if p.header != nil && p.header.numbered && len(p.numbered.sightings)+len(p.unnumbered.lines) == 0 {
		p.failed.add("PING " + p.header.name)
		p.header, p.numbered.asides = nil, nil
	}
	err := p.endRun(nil)
	p.header, p.expecting, p.reported = &header, true, totals{}
	p.numbered.hasHeader, p.numbered.first = true, header.first
	return err
}

func (p *pingReader) readReply(line pingLine, delayField int) error {
	// A run may be answered by others than its host, as a broadcast is.
	if link, known := p.links[line.address]; known && line.address != "" {
		p.skipping = !p.hosts.admit(link.name, link.address, line.address)
	} else if line.address != "" && len(p.links) == 0 && !line.isDuplicate() {
		p.skipping = !p.hosts.admit(line.address)
	}
	if p.skipping {
		return nil
	}
	p.lastReply = line.text
	field := line.fields[delayField]
	delay, err := field.delay()
	if err != nil {
		return err
	}
	sequence, key, isNumbered := line.sequence(delayField, p.sequenceKey)
	if !p.sawReply {
		p.sawReply = true
		p.usedf("delay from %s, in %s", describeKey(field.key), unitName(cmp.Or(unitOf(field.word()), int64(time.Millisecond))))
		if isNumbered {
			p.usedf("%s %s", lossFromGaps, describeKey(key))
		}
	}
	switch {
	case isNumbered && line.isDuplicate():
		return nil
	case isNumbered:
		p.sequenceKey = key
		return p.numbered.see(sighting{sequence, delay, line.stamp})
	case len(p.numbered.sightings) > 0:
		return nil
	}
	// Some tools give a time with a failure too, and only the words tell.
	if wording := strings.Trim(line.after, " :0123456789"); len(line.fields) == 1 && strings.Count(wording, " ") > 1 {
		if p.wording = cmp.Or(p.wording, wording); wording != p.wording {
			return fmt.Errorf("times follow both %.40q and %.40q, and one may be a failure: make a table of the delays, with lost for a failure", p.wording, wording)
		}
	}
	p.expecting = true
	return p.unnumbered.add(outcome{delay: delay, stamp: line.stamp}, "")
}

// describeKey names a field for the user, unless its code page makes it unreadable.
func describeKey(key string) string {
	if key == "" || strings.ContainsRune(key, '\ufffd') {
		return "its place in each reply"
	}
	return fmt.Sprintf("%.20q", key)
}

var longWord = regexp.MustCompile(`\pL{4}`)

// readLoss takes a line that is nothing else.
func (p *pingReader) readLoss(line pingLine) error {
	if line.isKeyPress() {
		return nil
	}
	isNumbered, mayBeLoss := len(p.numbered.sightings) > 0 || p.header != nil && p.header.numbered, line.mayBeLoss()
	hasWords := longWord.MatchString(line.text) && !strings.Contains(line.text, ">")
	switch {
	case !isNumbered && !p.expecting && p.header == nil && isFailedStart(line.text) && (p.sawReply || !strings.HasSuffix(line.text, ".")):
		p.failed.add(line.text)
		return nil
	case (mayBeLoss || isFailedStart(line.text)) && (isNumbered || !p.sawReply && p.header == nil):
		if err := p.numbered.putAside(line.text); err != nil || isNumbered {
			return err
		}
	case isNumbered:
		if hasWords && parseStamp(line.text) == unstamped {
			p.numbered.skipped = cmp.Or(p.numbered.skipped, line.text)
		}
		return nil
	}
	if !mayBeLoss {
		if p.expecting && p.unnumbered.skipped == "" && hasWords {
			p.unnumbered.skipped = line.text
		}
		return nil
	}
	// An excerpt may begin with losses, and so may the rest of a run after Ctrl-Break.
	mayBegin := p.header == nil && (strings.HasSuffix(line.text, ".") || strings.HasSuffix(line.text, "。") || line.endsUnreadably())
	if !p.expecting && !mayBegin {
		return nil
	}
	loss := outcome{delay: noReply, reported: strings.ContainsAny(line.before+line.after, ":："), doubtful: !line.isSentence() || !p.expecting}
	return p.unnumbered.add(loss, line.text)
}

func (p *pingReader) readSummary(summary totals, elapsed time.Duration) error {
	if p.skipping {
		return nil
	}
	if elapsed > 0 && summary.sent > 1 {
		p.stated = cmp.Or(p.stated, elapsed/time.Duration(summary.sent-1))
	}
	whole := summary
	if lines := int64(len(p.unnumbered.lines)); p.header == nil && lines > 0 && summary.sent == p.reported.sent+lines {
		summary = totals{lines, summary.received - p.reported.received}
	}
	p.reported = whole
	return p.endRun(&summary)
}

func (p *pingReader) endRun(summary *totals) (err error) {
	if replies, _, _ := p.unnumbered.tally(); replies == 0 && p.header == nil { // only a title, or remarks between runs
		p.unnumbered = unnumberedRun{}
	}
	if lines := len(p.numbered.sightings) + len(p.unnumbered.lines); lines > 0 || summary != nil {
		single := summary != nil && summary.sent == 1 || summary == nil && (lines == 1 || p.numbered.isLoop())
		if err := p.failed.writeTo(p.series, single); err != nil {
			return err
		}
		p.failed.afterSingle = single
	}
	switch {
	case len(p.numbered.sightings) > 0 || p.header != nil && p.header.numbered && len(p.unnumbered.lines) == 0:
		err = p.numbered.writeTo(p.series, summary)
	case len(p.unnumbered.lines) > 0 || p.header != nil:
		if p.unnumbered.wording != "" {
			p.usedf("loss from the lines that are not replies")
		}
		err = p.unnumbered.writeTo(p.series, p.header != nil, summary)
	}
	p.header, p.expecting = nil, false
	p.numbered, p.unnumbered = numberedRun{sightings: p.numbered.sightings[:0]}, unnumberedRun{lines: p.unnumbered.lines[:0]}
	return err
}
