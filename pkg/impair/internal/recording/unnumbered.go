package recording

import (
	"slices"
	"time"
)

// unnumberedRun is one run of a ping, such as Windows's, that writes a line for
// each probe and does not number them.
type unnumberedRun struct {
	lines []outcome
	// wording is the first line that was not a reply.
	wording string
	// skipped is the first line among the replies that was taken for neither a reply nor a loss.
	skipped string
}

// outcome is a reply, or a line that stands where one should.
type outcome struct {
	delay time.Duration
	stamp int64
	// reported says that somebody answered with an error, so ping did not wait.
	reported bool
	// doubtful says that the line may be a remark, since it is no sentence.
	doubtful bool
}

func (r *unnumberedRun) add(line outcome, text string) error {
	if len(r.lines) >= MaxProbes {
		return errTooManyProbes
	}
	if line.delay == noReply && r.wording == "" {
		r.wording = text
	}
	r.lines = append(r.lines, line)
	return nil
}

func (r *unnumberedRun) tally() (replies, reported, doubtful int64) {
	for _, line := range r.lines {
		switch {
		case line.delay != noReply:
			replies++
		case line.reported:
			reported++
		}
		if line.doubtful {
			doubtful++
		}
	}
	return replies, reported, doubtful
}

// writeTo adds the run to a series, and checks it against its summary, if any.
func (r *unnumberedRun) writeTo(s *series, hasHeader bool, summary *totals) error {
	replies, reported, doubtful := r.tally()
	probes := int64(len(r.lines))
	// Windows counts a router's error as a packet received.
	if summary != nil && !hasHeader && replies+reported < summary.received {
		s.usedf("a summary is of more than the file holds, and is not used")
		summary = nil
	}
	if summary == nil && r.skipped != "" {
		s.noteSkipped(r.skipped)
	}
	switch {
	case summary == nil && doubtful > 0:
		s.noteLossesLike(r.wording)
	case summary == nil:
	case probes > summary.sent && probes-doubtful == summary.sent:
		r.lines = slices.DeleteFunc(r.lines, func(line outcome) bool { return line.doubtful })
		probes = summary.sent
		fallthrough
	default:
		if probes > summary.sent || replies > summary.received || replies+reported < summary.received {
			return summary.mismatch(probes, replies)
		}
		s.usedf("checked against the summary")
	}
	start := s.count()
	if err := r.record(s); err != nil || summary == nil {
		return err
	}
	// Ctrl-C may come between a probe and its line.
	if missing := summary.sent - probes; missing > 0 {
		s.notef("%d probes that ping's summary counts have no line that was understood: they are replayed as lost, at the end of their run", missing)
	}
	return s.extend(start + summary.sent)
}

func (r *unnumberedRun) record(s *series) error {
	var lost stall
	lastAnswer := int64(unstamped)
	for _, line := range r.lines {
		if line.delay == noReply {
			lost.probes, lost.end, line.stamp = lost.probes+1, s.count()+1, unstamped
			if !line.reported {
				lost.timeouts++
			}
		} else {
			if lost.probes > 0 {
				if lastAnswer != unstamped && line.stamp != unstamped {
					lost.elapsed = time.Duration(line.stamp - lastAnswer)
				}
				s.stalls = append(s.stalls, lost)
			}
			lost, lastAnswer = stall{}, line.stamp
		}
		if err := s.add(line.delay, line.stamp); err != nil {
			return err
		}
	}
	if lost.probes > 0 {
		s.stalls = append(s.stalls, lost)
	}
	return nil
}
