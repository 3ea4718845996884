package recording

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A line of mtr --raw is a letter, a hop counted from 0, and then: for h its
// address, for d its name, for x the number of a probe sent, and for p a reply's
// delay in microseconds and its probe's number. Before 0.87 there were no x
// lines and no numbers.
var mtrLine = regexp.MustCompile(`^\s*([hdxp])\s+(\d{1,3})\s+(\S+)(?:\s+(\d{1,5}))?\s*$`)

func isMTR(head []string) bool {
	matching := 0
	for _, line := range head {
		if mtrLine.MatchString(line) {
			matching++
		}
	}
	return 2*matching > len(head)
}

// hop is what one run of mtr says of one step of the route.
type hop struct {
	names    []string // its addresses and names, the first address first
	delaysUS []int32
	// pending gives the index of each probe that awaits its reply.
	pending map[string]int
	replies int
}

type mtrReader struct {
	*series
	hops     []hop
	probes   int
	numbered bool // there are x lines
	newest   int  // the number of the last
}

func readMTR(s *series, file source) error {
	s.usedf("delay in us")
	m := mtrReader{series: s}
	if err := file.eachLine(m.readLine); err != nil {
		return err
	}
	return m.endRun()
}

func (m *mtrReader) readLine(line string) error {
	found := mtrLine.FindStringSubmatch(line)
	if found == nil {
		return nil
	}
	kind, value, sequence := found[1], found[3], found[4]
	if kind == "x" {
		number, _ := strconv.Atoi(value)
		if wraps := m.newest == lap-1; m.numbered && number <= m.newest && !wraps {
			if err := m.endRun(); err != nil {
				return err
			}
		}
		m.numbered, m.newest = true, number
	}
	position, _ := strconv.Atoi(found[2])
	for len(m.hops) <= position {
		m.hops = append(m.hops, hop{})
		m.probes++ // each has had one
	}
	h := &m.hops[position]
	switch kind {
	case "x":
		if h.pending == nil {
			h.pending = map[string]int{}
		}
		h.pending[value] = len(h.delaysUS)
		return m.send(h)
	case "p":
		return m.answer(h, value, sequence)
	}
	if len(h.names) < nearby && !slices.Contains(h.names, value) {
		h.names = append(h.names, value)
	}
	return nil
}

func (m *mtrReader) send(h *hop) error {
	if m.probes++; m.probes > MaxProbes {
		return errTooManyProbes
	}
	h.delaysUS = append(h.delaysUS, Lost)
	return nil
}

func (m *mtrReader) answer(h *hop, value, sequence string) error {
	delay, err := strconv.ParseInt(value, 10, 32)
	if err != nil || delay < 0 || delay > MaxDelay.Microseconds() {
		return fmt.Errorf("%.40q is not a possible round trip in microseconds", value)
	}
	index, awaited := h.pending[sequence]
	if !m.numbered {
		index, awaited, err = len(h.delaysUS), true, m.send(h)
	}
	if awaited && err == nil {
		delete(h.pending, sequence)
		h.delaysUS[index] = int32(delay)
		h.replies++
	}
	return err
}

// target is the index of the last hop that answers, or -1. Until the target's
// first reply mtr probes further, and those probes reach it too.
func (m *mtrReader) target() int {
	last := len(m.hops) - 1
	for last >= 0 && m.hops[last].replies == 0 {
		last--
	}
	if last < 0 || len(m.hops[last].names) == 0 {
		return last
	}
	best := last
	for i := last - 1; i >= 0; i-- {
		if slices.Contains(m.hops[i].names, m.hops[last].names[0]) && len(m.hops[i].delaysUS) >= len(m.hops[best].delaysUS) {
			best = i
		}
	}
	return best
}

func (m *mtrReader) endRun() error {
	defer func() { *m = mtrReader{series: m.series, probes: m.probes} }()
	route := make([][]string, len(m.hops))
	for i, h := range m.hops {
		route[i] = h.names
	}
	target := m.target()
	chosen := m.chooseHop(route, target)
	if chosen < 0 {
		return nil
	}
	h := m.hops[chosen]
	for i, other := range m.hops {
		switch {
		case !m.hosts.chooses() && i > chosen && other.replies == 0 && len(other.delaysUS) > max(2, len(h.delaysUS)/2):
			return fmt.Errorf("mtr's target never answered: --trace-host %d replays the last hop that did", chosen+1)
		case !m.numbered && other.replies > h.replies+1:
			return fmt.Errorf("this mtr does not say which probes were lost, and hop %d has %d replies fewer than hop %d: record with mtr 0.87 or later, or with ping", chosen+1, other.replies-h.replies, i+1)
		}
	}
	if !m.numbered {
		m.notef("this mtr records replies only, so a probe lost at every hop does not show")
	}
	for _, delay := range h.delaysUS {
		if err := m.add(max(noReply, time.Duration(delay)*time.Microsecond), unstamped); err != nil {
			return err
		}
	}
	return nil
}
