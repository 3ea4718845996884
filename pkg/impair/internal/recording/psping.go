package recording

import (
	"regexp"
	"slices"
	"strings"
)

// PsPing writes a line for each probe, which ends in its delay or in why it failed.
var (
	psPingProbe = regexp.MustCompile(`^(?:Connecting to|Reply from) (\S+?)( \(warmup\))?:(?: from \S+:)?(?: (.*))?$`)
	psPingDelay = regexp.MustCompile(`^(\d+[.,]\d+)ms$`)
)

func isPsPing(head []string) bool {
	return slices.ContainsFunc(head, func(line string) bool {
		text, _ := cutStamp(strings.TrimSpace(line))
		probe := psPingProbe.FindStringSubmatch(text)
		return probe != nil && psPingDelay.MatchString(probe[3])
	})
}

func readPsPing(s *series, file source) error {
	s.usedf("delay in ms; loss from the lines that are not replies")
	var run unnumberedRun
	// Over ICMP a failure is a sentence alone. Over TCP such a line only explains the one before.
	chosen, overTCP := true, false
	err := file.eachLine(func(text string) error {
		line := parsePingLine(text)
		probe := psPingProbe.FindStringSubmatch(line.text)
		loss := outcome{delay: noReply, reported: true}
		if probe == nil {
			if chosen && !overTCP && strings.HasSuffix(line.text, ".") && !strings.ContainsAny(line.text, "0123456789") && !isComment(line.text) {
				return run.add(loss, line.text)
			}
			return nil
		}
		overTCP = strings.HasPrefix(line.text, "Connecting")
		figure := psPingDelay.FindStringSubmatch(probe[3])
		if overTCP || figure != nil { // an error comes from a router
			_, address, _ := findAddress(probe[1])
			chosen = s.hosts.admit(probe[1], address)
		}
		switch isWarmUp := probe[2] != ""; {
		case !chosen || isWarmUp:
			return nil
		case figure == nil:
			return run.add(loss, line.text)
		}
		delay, err := parseMilliseconds(strings.Replace(figure[1], ",", ".", 1))
		if err != nil {
			return err
		}
		return run.add(outcome{delay: delay, stamp: line.stamp}, "")
	})
	if err != nil {
		return err
	}
	return run.record(s)
}
