package impair

import (
	"reflect"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
)

const shownWithStatistics = `user@host:~$ tc -s -d qdisc show
qdisc noqueue 0: dev lo root refcnt 2
 Sent 0 bytes 0 pkt (dropped 0, overlimits 0 requeues 0)
 backlog 0b 0p requeues 0
qdisc netem 8001: dev eth0 root refcnt 2 limit 1000 delay 40ms  20ms loss 2% seed 14270958372910482931
 Sent 4242 bytes 42 pkt (dropped 1, overlimits 0 requeues 0)
 rate 0bit 0pps backlog 98b 1p requeues 0
qdisc fq_codel 0: dev wlan0 root refcnt 2 limit 10240p flows 1024 quantum 1514 target 5ms interval 100ms ecn drop_batch 64
 Sent 0 bytes 0 pkt (dropped 0, overlimits 0 requeues 0)
 backlog 0b 0p requeues 0
  maxpacket 0 drop_overlimit 0 new_flow_count 0 ecn_mark 0
  new_flows_len 0 old_flows_len 0
user@host:~$ `

func TestPastedNetemIsItsOptions(t *testing.T) {
	const usual = "limit 1000 delay 40ms 20ms loss 2%"
	for _, test := range [][2]string{
		{shownWithStatistics, usual},
		{strings.ReplaceAll(shownWithStatistics, "\n", "\r\n"), usual},
		{strings.Join(strings.Fields(shownWithStatistics), " "), usual},
		{"qdisc netem 8001: root refcnt 2 limit 1000 delay 40.0ms  20.0ms\n loss 2%", usual},
		{"qdisc netem 1: dev a root limit 1000 delay 40ms\nqdisc netem 2: dev b root limit 1000 delay 40ms seed 7", "limit 1000 delay 40ms"},
		{"qdisc netem 10: dev netem parent 1:1 limit 50 delay 1e+03ms reorder 25% 50% corrupt 1e-05% rate 1Mbit packetoverhead 20 gap 5",
			"limit 50 delay 1s reorder 25% 50% gap 5 corrupt 0.00001% rate 1mbit 20"},
		{"qdisc netem 1: root limit 9 loss gemodel p 1% r 10% 1-h 70% 1-k 0.1%", "limit 9 loss gemodel 1% 10% 70% 0.1%"},
		{"qdisc netem 1: root limit 9 loss state p13 1% p31 20% p32 0% p23 100% p14 0%", "limit 9 loss state 1% 20%"},
		{"#!/bin/sh\nsudo tc qdisc del dev eth0 root\n$ sudo /sbin/tc qdisc add dev eth0 root handle 1: netem \\\n  delay 40ms \\\r\n  loss 2% # home\n", "delay 40ms loss 2%"},
		{"tc qdisc del dev eth0 root; tc q a dev eth0 root netem del 40ms dup 1% && echo done", "delay 40ms duplicate 1%"},
		{"# tc qdisc replace dev eth0 root netem delay\u00a040ms seed 1", "delay 40ms"},
	} {
		got, err := ParseNetem(test[0])
		want := fixtures.Must(ParseNetem(test[1]))
		if got.Description = want.Description; err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", test[0], got.From1, err)
		}
	}
}

func TestUnclearPastesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"qdisc netem 1: dev a root limit 9 delay 4ms\nqdisc netem 2: dev b root limit 9 delay 5ms":       "paste one",
		"qdisc netem 1: dev a root limit 9 delay 4ms\nqdisc netem 2: dev a parent 1:1 limit 9 delay 4ms": "paste one",
		"qdisc noqueue 0: dev lo root refcnt 2":                                                          "no netem",
		`[{"kind":"netem","handle":"8001:"}]`:                                                            "without -j",
		"qdisc netem 1: root limit 9 rate 1Mbit cellsize 53":                                             "cell size",
		"qdisc netem 1: root limit 9 loss state p13 1% p31 20% p32 5% p23 100% p14 0%":                   "more than two states",
		"tc qdisc add dev eth0 root netem delay 40ms\nlos5 2%":                                           `"los5"`,
		"delay 40ms seed": "seed needs",
	} {
		_, err := ParseNetem(text)
		wantError(t, text, err, want)
	}
}

func TestNetemSaysWhatItLeavesOut(t *testing.T) {
	for text, want := range map[string]string{
		shownWithStatistics: "does not show the distribution",
		"delay 40ms seed 7": "--seed",
		"qdisc netem 1: root limit 9 delay 4ms\nqdisc tbf 2: parent 1:1 rate 1Mbit burst 4Kb lat 9ms": "tbf",
		"qdisc netem 1: root limit 9 delay 4ms seed 7":                                                "",
		"delay 40ms 20ms": "",
	} {
		_, notes, err := ParseNetemWithNotes(text)
		if got := strings.Join(notes, "\n"); err != nil || !strings.Contains(got, want) || (want == "") != (got == "") || len(notes) > 1 {
			t.Errorf("%q: %q, %v", text, notes, err)
		}
	}
}
