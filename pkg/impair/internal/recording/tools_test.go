package recording

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestFping(t *testing.T) {
	line := func(host string, n int, delay string) string {
		if delay == "" {
			return fmt.Sprintf("%-9s : [%d], timed out (5 avg, 50%% loss)\n", host, n)
		}
		return fmt.Sprintf("%-9s : [%d], 64 bytes, %s ms (5 avg, 0%% loss)\n", host, n, delay)
	}
	two := line("a", 0, "5") + line("b.example", 0, "90") + line("a", 1, "6") + line("b.example", 1, "") + "\na         : 5 6\nb.example : 90 -\n"
	check(t, map[string]sample{
		"two hosts":            {text: two, says: `"a", "b.example" with --trace-host`},
		"one of them, -C":      {text: two, options: Options{Host: "b.example"}, probes: "90 x"},
		"-C -q":                {text: "192.0.2.1 : 5.1 - - 6\n", probes: "5.1 2*x 6"},
		"-D":                   {text: "[1700000000.005] " + line("a", 0, "5") + "[1700000000.027] " + line("a", 1, "7"), probes: "5 7", interval: 20 * ms},
		"a late time-out":      {text: line("a", 1, "5") + line("a", 2, "6") + line("a", 0, "") + "a : xmt/rcv/%loss = 3/2/33%\n", probes: "x 5 6"},
		"no time-outs shown":   {text: line("a", 1, "5") + line("a", 3, "6") + "a : duplicate for [3], 64 bytes, 9 ms\na : xmt/rcv/%loss = 5/2/60%, min/avg/max = 5/5/6\n", probes: "x 5 x 6 x"},
		"two runs":             {text: line("a", 0, "5") + line("a", 1, "6") + line("a", 0, "") + line("a", 1, "7"), probes: "5 6 x 7"},
		"totals along the way": {text: line("a", 0, "5") + "[10:00:01]\na : xmt/rcv/%loss = 1/1/0%\n" + line("a", 1, "6") + "a : xmt/rcv/%loss = 2/2/0%\n", probes: "5 6"},
		"only totals":          {text: "a : xmt/rcv/%loss = 5/2/60%\n", says: "only totals"},
	})
}

func TestMTR(t *testing.T) {
	const route = "x 0 33000\nh 0 192.0.2.1\np 0 1000 33000\nx 1 33001\nx 2 33002\nh 1 198.51.100.1\nd 1 far.example\np 1 20000 33001\nh 2 198.51.100.1\np 2 21000 33002\n" +
		"x 0 33003\nx 1 33004\nx 0 33005\nx 1 33006\np 0 2000 33005\np 1 22000 33006\n"
	check(t, map[string]sample{
		"the target":       {text: route, probes: "20 x 22", says: "hop 2"},
		"a hop by number":  {text: route, options: Options{Host: "1"}, probes: "1 x 2"},
		"a hop by name":    {text: route, options: Options{Host: "far.example"}, probes: "20 x 22"},
		"two runs":         {text: route + route, probes: "20 x 22 20 x 22"},
		"two targets":      {text: route + "x 0 33000\nh 0 192.0.2.7\np 0 5 33000\n", says: "several hosts"},
		"a silent target":  {text: "x 0 1\nh 0 192.0.2.1\np 0 900 1\nx 1 2\nx 0 3\np 0 900 3\nx 1 4\nx 0 5\nx 1 6\n", says: "--trace-host 1"},
		"an old mtr":       {text: "h 0 192.0.2.1\np 0 5000\np 0 6000\n", probes: "5 6", says: "replies only"},
		"an old mtr, loss": {text: "h 0 192.0.2.1\np 0 900\nh 1 192.0.2.2\np 1 5000\np 0 900\np 0 900\n", says: "which probes were lost"},
	})
}

func TestPingPlotter(t *testing.T) {
	const hops = "\ufeff\ufeffHost Information\n1,,-\n2,far.example,198.51.100.1\nSample Information\n"
	const rows = "2024-01-01 10:00:00Z,1.5,20\n2024-01-01 10:00:02Z,*,ERR\n2024-01-01 10:00:04Z,2,N/A\n"
	check(t, map[string]sample{
		"the target":     {text: hops + rows, probes: "20 x", interval: 2 * time.Second, says: "1 samples are skipped"},
		"another hop":    {text: hops + rows, options: Options{Host: "1"}, probes: "1.5 x 2"},
		"no times":       {text: hops + "1,20\n*,21\n", probes: "20 21"},
		"semicolons":     {text: "Host Information;\n1;a;192.0.2.1\nSample Information;\n01.02.2024 10:00:00;20,5\n", probes: "20.5"},
		"a row too long": {text: hops + "10:00:00,1,20,5\n", says: "the route 2 hops"},
	})
}

func TestAtlas(t *testing.T) {
	result := func(source, second int, packets string) string {
		return fmt.Sprintf(`{"type":"ping","prb_id":%d,"dst_name":"a.example","timestamp":%d,"sent":2,"result":[%s]}`+"\n", source, 1700000000+second, packets)
	}
	lines := result(7, 240, `{"rtt":7},{"error":"sendto failed"}`) + result(7, 0, `{"x":"*"},{"rtt":5.000000000000001},{"rtt":90,"dup":1}`)
	check(t, map[string]sample{
		"lines, out of order": {text: lines, probes: "x 5 7 x", says: "spread evenly"},
		"two sources":         {text: lines + result(8, 0, `{"rtt":1}`), says: `"7 to a.example", "8 to a.example"`},
		"one of them":         {text: lines + result(8, 0, `{"rtt":1}`), options: Options{Host: "8"}, probes: "1"},
		"a traceroute":        {text: `[{"type":"traceroute","prb_id":1,"result":[]}]`, says: `"traceroute"`},
		"cut":                 {text: "[" + lines[:50], says: "cut short"},
		"cut after a result":  {text: "[" + result(7, 0, `{"rtt":5}`), says: "cut short"},
		"other JSON":          {text: `[{"rtt":5}]`, says: "neither irtt's nor"},
	})
}

func TestIRTT(t *testing.T) {
	result := func(send int) string {
		return fmt.Sprintf(`{"round_trips":[{"lost":"false","delay":{"rtt":9000,"send":%d}},{"lost":"true_up"},{"lost":"true_down"},{"lost":"true"},{"lost":"false","delay":{"rtt":8000,"send":1000}}]}`, send)
	}
	for send, want := range map[int][]int32{6000: {6, LostOutbound, LostReturning, Lost, 1}, -5: {4, LostOutbound, LostReturning, Lost, 4}} {
		if got, err := Read([]byte(result(send)), Options{}); err != nil || !slices.Equal(got.OutboundUS, want) {
			t.Errorf("send %d: got %v, %v, want %v", send, got.OutboundUS, err, want)
		}
	}
	check(t, map[string]sample{
		"clocks apart": {text: result(9001), probes: "0.009 3*x 0.008", says: "clocks disagree"},
		"one way":      {text: result(1), options: Options{OneWay: true}, says: "leave out --trace-one-way"},
		"its text": {text: "[Connecting] connecting to 192.0.2.1:2112\nseq=0 rtt=176µs rd=52µs sd=124µs ipdv=n/a\nseq=2 rtt=1.5ms rd=1ms sd=500µs ipdv=1.32ms\n" +
			"  packets sent/received: 4/2 (50.00% loss)\n", probes: "0.176 x 1.5 x"},
	})
}
