package recording

import (
	"encoding/json"
	"errors"
	"strings"
	"time"
)

func isIRTT(head []string) bool {
	return isJSON(head) && (strings.Contains(head[0], `"round_trips"`) || strings.Contains(head[0], `"system_info"`))
}

// irttResult is the output of irtt client -o. Its times are nanoseconds.
type irttResult struct {
	Config struct {
		RemoteAddress string `json:"remote_address"`
		Params        struct{ Interval time.Duration }
	}
	RoundTrips json.RawMessage `json:"round_trips"`
}

type irttRoundTrip struct {
	// Lost is false, true, or with the direction true_up or true_down.
	Lost  any
	Delay struct{ RTT, Send *time.Duration }
	// Timestamps gives the time of sending by the client's clock.
	Timestamps struct {
		Client struct{ Send struct{ Wall int64 } }
	}
}

type irttReader struct {
	*series
	// unsplit counts the replies without a one-way delay, and impossible those
	// that took less than no time one way.
	unsplit, impossible int
}

func readIRTT(s *series, file source) error {
	if s.options.OneWay {
		return errors.New("irtt records round trips, and each direction's part of them is replayed: leave out --trace-one-way")
	}
	r := irttReader{series: s}
	err := eachElement(file.text(), file.head[0][0] == '[', func(result irttResult) error {
		if _, address, _ := findAddress(result.Config.RemoteAddress); result.Config.RemoteAddress != "" && !s.hosts.admit(result.Config.RemoteAddress, address) {
			return nil
		}
		if len(result.RoundTrips) == 0 || string(result.RoundTrips) == "null" {
			return errors.New("this result of irtt has no round_trips: record again without --stream")
		}
		s.stated = result.Config.Params.Interval
		return eachOf(result.RoundTrips, r.readRoundTrip)
	})
	r.settleDirections()
	return err
}

func (r *irttReader) readRoundTrip(trip irttRoundTrip) error {
	stamp := trip.Timestamps.Client.Send.Wall
	if stamp == 0 || r.stated > 0 {
		stamp = unstamped
	}
	delay, outbound := noReply, int32(Lost)
	switch rtt, send := trip.Delay.RTT, trip.Delay.Send; {
	case trip.Lost == "true_up":
		outbound = LostOutbound
	case trip.Lost == "true_down":
		outbound = LostReturning
	case trip.Lost == "true" || trip.Lost == true:
	case rtt == nil || *rtt < 0:
		return errors.New("a round trip of irtt is not lost, but has no rtt")
	default:
		delay, outbound = *rtt, microseconds(*rtt/2)
		if send == nil {
			r.unsplit++
		} else if *send < 0 || *send > *rtt {
			r.impossible++
		} else {
			outbound = microseconds(*send)
		}
	}
	r.outboundUS = append(r.outboundUS, outbound)
	return r.add(delay, stamp)
}

// settleDirections keeps the one-way delays unless the clocks that measured them disagree.
func (r *irttReader) settleDirections() {
	if r.impossible > 0 {
		r.notef("%d one-way delays are negative, so the two clocks disagree and each direction gets half of the round trip: synchronise them to replay the directions apart", r.impossible)
		for i, delay := range r.delaysUS[:min(len(r.delaysUS), len(r.outboundUS))] {
			if delay != Lost {
				r.outboundUS[i] = delay / 2
			}
		}
	}
	if r.impossible > 0 || int64(r.unsplit) == r.answeredSince(0) {
		r.usedf(`delay from "rtt", in ns, half each way`)
		return
	}
	r.usedf(`delay from "rtt", in ns, with "send" from peer 1 and the rest from peer 2`)
}
