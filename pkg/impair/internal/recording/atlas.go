package recording

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// atlasResult is one result of a RIPE Atlas measurement: a few packets that one
// of its probes, which is a computer, sent at one time.
type atlasResult struct {
	Type      string
	Source    json.Number `json:"prb_id"`
	Name      string      `json:"dst_name"`
	Address   string      `json:"dst_addr"`
	Timestamp json.Number
	Sent      *int
	Result    json.RawMessage
}

// atlasPacket is a reply, a duplicate, a time-out or an error.
type atlasPacket struct {
	RTT json.Number
	Dup json.RawMessage
}

type atlasReader struct {
	*series
	packets []sighting
	unsent  int
}

func readAtlas(s *series, file source) error {
	a := atlasReader{series: s}
	if err := eachElement(file.text(), file.head[0][0] == '[', a.readResult); err != nil {
		return err
	}
	s.usedf(`delay from "rtt", in ms, with the packets of a result spread evenly up to the next`)
	if a.unsent > 0 {
		s.notef("%d results are skipped, since they sent no packet", a.unsent)
	}
	// Results are listed as they reached the service.
	slices.SortStableFunc(a.packets, func(x, y sighting) int { return cmp.Compare(x.stamp, y.stamp) })
	for _, packet := range a.packets {
		if err := s.add(packet.delay, packet.stamp); err != nil {
			return err
		}
	}
	return nil
}

func (a *atlasReader) readResult(r atlasResult) error {
	switch {
	case r.Source == "":
		return errUnknownJSON
	case r.Type != "ping" && (r.Type != "" || r.Sent == nil):
		return fmt.Errorf("this is a measurement of RIPE Atlas of the type %.20q: only one of the type ping records a link", r.Type)
	case !a.hosts.admitPair(string(r.Source), cmp.Or(r.Name, r.Address), r.Address):
		return nil
	case r.Sent != nil && *r.Sent == 0: // as when the name was not resolved
		a.unsent++
		return nil
	case len(r.Result) == 0:
		return fmt.Errorf("a result of RIPE Atlas at %.20s lists no packets: download the results in full", r.Timestamp)
	}
	stamp, _ := parseEpoch(string(r.Timestamp))
	return eachOf(r.Result, func(packet atlasPacket) (err error) {
		if len(a.packets) >= MaxProbes {
			return errTooManyProbes
		}
		var delay time.Duration
		if delay, err = parseMilliseconds(string(packet.RTT)); err == nil && (packet.Dup == nil || string(packet.Dup) == "0") {
			a.packets = append(a.packets, sighting{delay: delay, stamp: stamp})
		}
		return err
	})
}
