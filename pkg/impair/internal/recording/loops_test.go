package recording

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const noNetwork = "ping: connect: Network is unreachable\n"

// eachSecond stamps lines as a script does.
func eachSecond(lines ...string) (text string) {
	for i, line := range lines {
		text += fmt.Sprintf("2024-01-02 09:00:%02d %s", i, line)
	}
	return text
}

func TestLoopsOfSinglePings(t *testing.T) {
	const unreachable = "From 192.0.2.9 icmp_seq=1 Destination Host Unreachable\n"
	a, b := reply(1, 5), reply(1, 6)
	whole := unixStart + a + summary(1, 1)
	check(t, map[string]sample{
		"errors":               {text: a + unreachable + unreachable + b, probes: "5 2*x 6"},
		"a script's word":      {text: eachSecond(a, a, "aikakatkaisu\n", b), probes: "2*5 x 6", interval: time.Second, says: `"aikakatkaisu"`},
		"a word after errors":  {text: a + unreachable + "down\n" + b + "down\n" + a, probes: "5 x 6 x 5"},
		"at either end":        {text: "My log\ntimeout\n" + a + b + "таймаут\nтаймаут\nbye\n", probes: "x 5 6 2*x"},
		"a label on each":      {text: strings.Repeat("trying\n"+a, 4), probes: "4*5"},
		"a stamp alone":        {text: eachSecond(a, a, "\n", b), probes: "2*5 x 6"},
		"a loss with figures":  {text: a + "attempt 2 failed\n" + b, probes: "5 6", says: "are skipped"},
		"no network":           {text: noNetwork + whole + noNetwork + noNetwork + whole + noNetwork, probes: "x 5 2*x 5 x"},
		"a header alone":       {text: unixStart + a + unixStart + unixStart + b, probes: "5 x 6"},
		"a warning is no loss": {text: strings.Repeat("ping: Warning: source address might be selected\n"+whole, 2), probes: "2*5"},
		"longer runs":          {text: unixStart + replies(1, 2) + summary(2, 2) + noNetwork, probes: "2*5", says: "the loss may be higher"},
		"longer runs, cut out": {text: replies(1, 2) + "timeout\n" + replies(1, 2), probes: "4*5", says: "the loss may be higher"},
	})
}

func TestTheEndOfAPingLog(t *testing.T) {
	const unsent = "ping: sendmsg: Síť není dostupná\n"
	check(t, map[string]sample{
		"errors":          {text: unixStart + reply(1, 5) + unsent + reply(3, 6) + unsent + unsent, probes: "5 x 6 2*x"},
		"and a summary":   {text: unixStart + reply(1, 5) + unsent + summary(2, 1), probes: "5 x"},
		"a shell's word":  {text: unixStart + replies(1, 2) + "Terminated\n", probes: "2*5"},
		"cut short":       {text: replies(9, 10) + "64 bytes from 192.0.2.1: icmp_seq=11 ttl=60 time=1", probes: "2*5", says: "cut short"},
		"Windows, cut":    {text: windowsReply(5) + "Reply from 192.0.2.1: byt", probes: "5", says: "cut short"},
		"not at the end":  {text: windowsReply(5) + "Reply from 192.0.2.1: bytes=32 time=\n" + windowsReply(6), probes: "5 x 6"},
		"a stamp, cut":    {text: eachSecond(windowsReply(5), windowsReply(5), "\n"), probes: "2*5"},
		"stamps alone":    {text: eachSecond(windowsReply(5), windowsReply(5), "\n", windowsReply(6), "\n"), probes: "2*5 x 6 x"},
		"stamped spacing": {text: "09:00:00 " + windowsReply(5) + "09:00:00\n09:00:01 " + windowsReply(6), probes: "5 6"},
	})
}

func TestLinksToldApartByAnyColumn(t *testing.T) {
	const two = "time_s,region,rtt 1,a,20 1,b,90 2,b,91 2,a,21 3,a,22 3,b,92"
	check(t, map[string]sample{
		"repeated times":  {text: rows(two), says: `column 2 "region"`},
		"chosen":          {text: rows(two), options: Options{Host: "b"}, probes: "90 91 92", interval: time.Second},
		"joined":          {text: rows(two), options: Options{Host: "all"}, probes: "20 90 91 21 22 92"},
		"in turn":         {text: rows("unit_id,rtt 7,20 9,90 7,21 9,91 7,22 9,92"), says: `"7", "9" with --trace-host`},
		"beside one host": {text: rows("host,via,rtt h,a,20 h,b,90 h,a,21 h,b,91 h,a,22 h,b,92"), options: Options{Host: "a"}, probes: "20 21 22"},
		"only asked for":  {text: rows("via,rtt a,20 a,21 b,90"), options: Options{Host: "b"}, probes: "90"},
		"a verdict":       {text: rows("feel,rtt fine,20 fine,21 slow,90 fine,22 slow,91 slow,92"), probes: "20 21 90 22 91 92"},
		"tries":           {text: rows("try,rtt 1,20 2,21 3,20 1,21 2,20 3,21 1,20 2,21 3,20"), probes: "20 21 20 21 20 21 20 21 20"},
	})
}

func TestCellsThatQualifyADelay(t *testing.T) {
	check(t, map[string]sample{
		"a quoted blank":      {text: rows(`rtt_ms "" 20 "" 21`), probes: "x 20 x 21"},
		"a column of units":   {text: rows("latency,unit 400,us 2,ms lost,"), probes: "0.4 2 x", says: `column 2 "unit"`},
		"another measure":     {text: rows("latency,unit 400,us 500,us 2,Mbps"), says: `"Mbps" in column 2`},
		"against the header":  {text: rows("rtt_ms,unit 400,us"), says: "--trace-unit"},
		"settled by the flag": {text: rows("rtt_ms,unit 400,us"), options: Options{Unit: "us"}, probes: "0.4"},
	})
}

func TestPsPingAndMikroTik(t *testing.T) {
	const to, heading = "Connecting to 192.0.2.1:80", "  SEQ HOST      SIZE TTL TIME   STATUS\n"
	check(t, map[string]sample{
		"PsPing over TCP": {text: "TCP connect to 192.0.2.1:80:\n" + to + " (warmup): from 10.0.0.2:1: 90.00ms\n" + to + ": from 10.0.0.2:2: 5.25ms\n" +
			to + ": from 0.0.0.0:3:\nThis operation returned because the timeout period expired.\n" + to + ": 6,50ms\n  Sent = 3, Received = 2, Lost = 1 (33% loss),\n", probes: "5.25 x 6.5"},
		"PsPing over ICMP":  {text: "Reply from 192.0.2.1: 5.25ms\n" + timedOut + timedOut + "Reply from 192.0.2.1: 6.00ms\n", probes: "5.25 2*x 6"},
		"PsPing, two hosts": {text: to + ": 5.00ms\nConnecting to 192.0.2.2:80: 9.00ms\n", says: "--trace-host"},
		"MikroTik": {text: heading + "0 192.0.2.1 56 57 5ms250us\n1 192.0.2.1   timeout\n  sent=2 received=1 packet-loss=50% min-rtt=5ms\n" + heading +
			"2 192.0.2.9 84 64 990ms host unreachable\n3 192.0.2.1 56 57 6ms echo reply\n", probes: "5.25 2*x 6"},
	})
}
