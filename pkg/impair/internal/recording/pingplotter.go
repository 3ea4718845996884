package recording

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// PingPlotter's export lists the hops under one title. Under another, each row
// has a time, if it was asked for, and a delay for each hop.
const (
	hopsTitle    = "hostinformation"
	samplesTitle = "sampleinformation"
)

func titleOf(line string) string { return strings.Trim(compact(line), `",;`) }

func isPingPlotter(head []string) bool {
	return slices.ContainsFunc(head[:min(len(head), maxTitleLines)], func(line string) bool { return titleOf(line) == hopsTitle })
}

type pingPlotterReader struct {
	*series
	section   string
	separator separator
	route     [][]string
	chosen    int
	unprobed  int
}

func readPingPlotter(s *series, file source) error {
	s.usedf("delay in ms")
	p := pingPlotterReader{series: s}
	if err := file.eachLine(p.readLine); err != nil {
		return err
	}
	if p.section != samplesTitle {
		return errors.New("this export of PingPlotter has no Sample Information: export it again with the samples")
	}
	if p.unprobed > 0 {
		s.notef("%d samples are skipped, since the hop was not on the route then (N/A)", p.unprobed)
	}
	s.putOldestFirst(false)
	return nil
}

func (p *pingPlotterReader) readLine(line string) error {
	switch title := titleOf(line); {
	case title == hopsTitle:
		p.section, p.route = title, nil
	case title == samplesTitle:
		p.section, p.chosen = title, p.chooseHop(p.route, len(p.route)-1)
	case title == "" || isComment(line):
	case p.section == hopsTitle:
		return p.readHop(line)
	case p.section == samplesTitle && p.chosen >= 0:
		return p.readSample(p.separator.split(line))
	}
	return nil
}

func (p *pingPlotterReader) readHop(line string) error {
	p.separator = ','
	if at := strings.IndexAny(line, ",;\t|"); at >= 0 {
		p.separator = separator(line[at])
	}
	cells := p.separator.split(line)
	const maxHops = 255
	if number, err := strconv.Atoi(cells[0]); err != nil || number != len(p.route)+1 || number > maxHops {
		return fmt.Errorf("%.40q stands where hop %d should: export from PingPlotter with a row for each sample", cells[0], len(p.route)+1)
	}
	p.route = append(p.route, slices.DeleteFunc(cells[1:], isBlank))
	return nil
}

func (p *pingPlotterReader) readSample(cells []string) error {
	stamp := parseStamp(cells[0])
	if !looksLikeDelay(cells[0]) && cells[0] != "ERR" || len(cells) == len(p.route)+1 {
		cells = cells[1:]
	}
	if len(cells) < len(p.route) || strings.Join(cells[len(p.route):], "") != "" {
		return fmt.Errorf("the row has %d delays, and the route %d hops", len(cells), len(p.route))
	}
	cell := compact(cells[p.chosen])
	switch {
	case cell == "n/a" || cell == "":
		p.unprobed++
		return nil
	case cell == "err" || isLostCell(cell):
		return p.add(noReply, stamp)
	}
	delay, err := parseMilliseconds(strings.Replace(cell, ",", ".", 1))
	if err != nil {
		return err
	}
	return p.add(delay, stamp)
}
