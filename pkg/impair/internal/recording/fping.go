package recording

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// What fping writes after "host : ".
var (
	fpingProbe  = regexp.MustCompile(`^\[(\d{1,9})\], (?:\d+ bytes, ([\d.]+) ms|timed out)`)
	fpingTotals = regexp.MustCompile(`^xmt/rcv/%\w+ = (\d{1,9})/(\d{1,9})/`)
	fpingList   = regexp.MustCompile(`^(?:\d+(?:\.\d+)?|-)(?: (?:\d+(?:\.\d+)?|-))*$`) // -C
)

func cutFpingLine(line string) (host, report string, stamp int64) {
	line, stamp = cutStamp(strings.Join(strings.Fields(line), " "))
	host, report, _ = strings.Cut(line, " : ")
	return host, report, stamp
}

func isFping(head []string) bool {
	lists := 0
	for _, line := range head {
		if !strings.Contains(line, " : ") {
			continue
		}
		host, report, _ := cutFpingLine(line)
		if fpingProbe.MatchString(report) || fpingTotals.MatchString(report) {
			return true
		}
		if fpingList.MatchString(report) && !strings.Contains(host, " ") {
			lists++
		}
	}
	// A title such as "count : 5" has the shape of a list too.
	return lists > 0 && 2*lists >= len(head)
}

func readFping(s *series, file source) error {
	s.stampedOnArrival = true
	s.usedf("delay in ms")
	var run numberedRun
	endRun := func(summary *totals) error {
		// fping writes no header, but a summary can show that the log begins with the run.
		run.hasHeader = summary != nil && run.isWhole(*summary)
		err := run.writeTo(s, summary)
		run = numberedRun{sightings: run.sightings[:0]}
		return err
	}
	sawTotals := false
	err := file.eachLine(func(line string) error {
		host, report, stamp := cutFpingLine(line)
		probe, summary := fpingProbe.FindStringSubmatch(report), fpingTotals.FindStringSubmatch(report)
		name, address, _ := strings.Cut(strings.TrimSuffix(host, ")"), " (") // -A -n
		if probe == nil && summary == nil && !fpingList.MatchString(report) || !s.hosts.admit(name, address) {
			return nil
		}
		if probe != nil {
			delay, err := parseMilliseconds(probe[2])
			if err != nil {
				return err
			}
			sequence, _ := strconv.ParseInt(probe[1], 10, 64)
			return run.see(sighting{sequence, delay, stamp})
		}
		if summary != nil {
			if sawTotals = true; len(run.sightings) == 0 {
				return nil
			}
			sent, _ := strconv.ParseInt(summary[1], 10, 64)
			received, _ := strconv.ParseInt(summary[2], 10, 64)
			return endRun(&totals{sent, min(sent, received)})
		}
		list := strings.Fields(report)
		if len(run.sightings) > 0 { // the list repeats the lines above it
			sent := int64(len(list))
			return endRun(&totals{sent, int64(len(slices.DeleteFunc(list, func(cell string) bool { return cell == "-" })))})
		}
		for _, cell := range list {
			delay, err := parseMilliseconds(strings.TrimPrefix(cell, "-"))
			if err != nil {
				return err
			}
			if err := s.add(delay, unstamped); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := endRun(nil); err != nil || s.count() > 0 || !sawTotals {
		return err
	}
	return errors.New("this output of fping has only totals: record each probe, as in fping -D -p 20 -c 30000 HOST")
}

// isWhole reports whether the run has just the lines that a summary counts.
func (r *numberedRun) isWhole(summary totals) bool {
	for _, seen := range r.sightings {
		if seen.sequence >= summary.sent {
			return false
		}
		if seen.delay != noReply {
			summary.received--
		}
	}
	return summary.received == 0
}
