package recording

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A script that runs ping -c 1 again and again gives every probe the same
// number, so its losses show only in the lines that stand in place of a reply.
// The same goes for the end of any run without a summary.

// aside is a line without a number, among numbered ones, that may stand for a probe.
type aside struct {
	text  string
	after int // how many sightings come before it
}

var (
	// The names of system calls are never translated.
	failedSend  = regexp.MustCompile(`\bsend(msg|to): `)
	failedStart = regexp.MustCompile(`(?i)^(\S*/)?ping6?: |^connect: |^ping.*\.$`)
	harmless    = regexp.MustCompile(`(?i)warning|: socket: |\.\.$`)
)

func isFailedStart(text string) bool {
	return failedStart.MatchString(text) && !harmless.MatchString(text)
}

func (s *series) noteLossesLike(text string) {
	s.notef("lines that are not replies, such as %.60q, are read as lost probes, which no summary confirms: start a remark with #", text)
}

func (s *series) noteSkipped(text string) {
	s.notef("lines such as %.60q are skipped, and no summary confirms that they are not lost probes: start a remark with #, and write a loss without figures", text)
}

func (s *series) noteUncounted(text string) {
	s.notef("lines between runs, such as %.60q, are not read as loss, so the loss may be higher: record one long ping", text)
}

func (r *numberedRun) putAside(text string) error {
	if len(r.asides) >= MaxProbes {
		return errTooManyProbes
	}
	r.asides = append(r.asides, aside{text, len(r.sightings)})
	return nil
}

// isLoop reports whether each line is a run of its own.
func (r *numberedRun) isLoop() bool {
	return !r.hasHeader && len(r.sightings) > 1 &&
		!slices.ContainsFunc(r.sightings, func(s sighting) bool { return s.sequence > 1 || s.sequence != r.sightings[0].sequence })
}

// losses are the asides that stand for a probe. Before the first numbered line
// and after the last there may be a title or a shell's remark, which comes only
// once. A line that comes with every probe is a label.
func (r *numberedRun) losses() []aside {
	const enoughToTell = 4
	times, places, lastPlace := map[string]int{}, map[string]int{}, map[string]int{}
	for _, a := range r.asides {
		if times[a.text]++; times[a.text] == 1 || lastPlace[a.text] != a.after {
			places[a.text]++
		}
		lastPlace[a.text] = a.after
	}
	return slices.DeleteFunc(slices.Clone(r.asides), func(a aside) bool {
		if isLostCell(compact(a.text)) || failedSend.MatchString(a.text) {
			return false
		}
		isLabel := len(r.sightings) >= enoughToTell && places[a.text] >= len(r.sightings)-1
		atEdge := a.after == 0 || a.after == len(r.sightings)
		return isLabel || atEdge && times[a.text] == 1 && !isFailedStart(a.text)
	})
}

// writeLoop adds a probe for each line.
func (r *numberedRun) writeLoop(s *series) error {
	s.reading = slices.DeleteFunc(s.reading, func(used string) bool { return strings.HasPrefix(used, lossFromGaps) })
	s.usedf("loss from the lines that are not replies, since each line is a ping of its own")
	if r.skipped != "" {
		s.noteSkipped(r.skipped)
	}
	losses := r.losses()
	if len(losses) > 0 {
		s.noteLossesLike(cmp.Or(losses[0].text, stampAlone))
	}
	lossesAfter := make([]int, len(r.sightings)+1)
	for _, loss := range losses {
		lossesAfter[loss.after]++
	}
	// A script that writes its own word for a failure writes it after ping's error too.
	echoes := true
	for i, seen := range r.sightings {
		echoes = echoes && (seen.delay != noReply || lossesAfter[i+1] > 0)
	}
	var run unnumberedRun
	lose := func(n int) {
		run.lines = append(run.lines, slices.Repeat([]outcome{{delay: noReply, reported: true}}, n)...)
	}
	lose(lossesAfter[0])
	for i, seen := range r.sightings {
		if seen.delay != noReply || !echoes {
			run.lines = append(run.lines, outcome{delay: seen.delay, stamp: seen.stamp, reported: true})
		}
		lose(lossesAfter[i+1])
	}
	_, reported, _ := run.tally()
	s.mayOmitLosses = reported == 0
	return run.record(s)
}

// writeEnd adds the probes lost after the last numbered line of a run without a summary.
func (r *numberedRun) writeEnd(s *series) error {
	var lost int64
	warned := false
	for _, loss := range r.losses() {
		switch next := loss.after; {
		case next == len(r.sightings) && loss.text != "":
			if lost++; lost == 1 {
				s.noteLossesLike(loss.text)
			}
		case !warned && 0 < next && next < len(r.sightings) && r.sightings[next].sequence <= min(1, r.sightings[next-1].sequence):
			warned = true
			s.noteUncounted(cmp.Or(loss.text, stampAlone))
		}
	}
	return s.extend(s.count() + lost)
}

// failedRuns are the runs of a loop that left no probe, since the last that did.
type failedRuns struct {
	count   int64
	wording string
	// afterSingle says that the last run to leave a probe left only one.
	afterSingle bool
}

func (f *failedRuns) add(text string) { f.count, f.wording = f.count+1, cmp.Or(f.wording, text) }

// writeTo counts each as a loss, if the runs around them are of one probe.
func (f *failedRuns) writeTo(s *series, beforeSingle bool) error {
	count := f.count
	if f.count = 0; count == 0 {
		return nil
	}
	if !f.afterSingle && !beforeSingle {
		s.noteUncounted(f.wording)
		return nil
	}
	s.notef("single pings that give no result, as at %.60q, are read as lost probes", f.wording)
	return s.extend(s.count() + count)
}

// stampAlone is how a message quotes a line with nothing after its stamp.
const stampAlone = "a timestamp alone"

// areApart reports whether two stamps are of different probes, not of two lines about one.
func areApart(a, b int64) bool {
	const together = 100 * time.Millisecond
	return a != unstamped && b != unstamped && time.Duration(a-b).Abs() > together
}

var figures = regexp.MustCompile(`\d[\d.,]*`)

// beginsAs reports whether a line is the beginning of a reply, figures apart.
func beginsAs(text, reply string) bool {
	return text != "" && reply != "" && (text[0] == reply[0] || isDigit(text[0])) &&
		strings.HasPrefix(figures.ReplaceAllString(reply, "0"), figures.ReplaceAllString(text, "0"))
}
