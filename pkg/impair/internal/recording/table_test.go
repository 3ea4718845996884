package recording

import (
	"strings"
	"testing"
	"time"
)

// rows writes a table whose rows are parted by spaces.
func rows(text string) string { return strings.ReplaceAll(text, " ", "\n") + "\n" }

func TestTableDelayColumn(t *testing.T) {
	check(t, map[string]sample{
		"a counter named ping":   {text: rows("ping,time 1,20 2,25 3,21 5,22"), probes: "20 25 21 x 22"},
		"a counter and a clock":  {text: rows("ping,time 1,0.5 2,1.0 3,1.5"), says: "--trace-column"},
		"a time named ping":      {text: rows("ping_time,latency 1700000000,20 1700000002,21 1700000004,22"), probes: "20 21 22", interval: 2 * time.Second},
		"not the jitter":         {text: rows("rtt_jitter,latency 1,20"), probes: "20"},
		"not the least":          {text: rows("min_rtt,latency 1,20"), probes: "20"},
		"a column for each host": {text: rows("router_rtt,server_rtt 1,20"), says: `1 "router_rtt" (as in "1"), 2 "server_rtt"`},
		"by name, less its unit": {text: "Zeit;Laufzeit (us)\n10:00:00;2500\n10:00:02;3000\n", options: Options{Column: "laufzeit"}, probes: "2.5 3", interval: 2 * time.Second},
		"by number, a header":    {text: "At home\na,b\n1,20\n2,lost\n", options: Options{Column: "2"}, probes: "20 x"},
		"no such column":         {text: rows("a,rtt 1,20"), options: Options{Column: "3"}, says: `no column "3": give --trace-column one of 1 "a"`},
		"no header":              {text: "10:00:00 timeout\n10:00:02 20 ms\n10:00:04 21 ms\n", options: Options{Column: "2"}, probes: "x 20 21", interval: 2 * time.Second},
		"no header, a status":    {text: rows("Success,20 TimedOut,900 Success,21"), options: Options{Column: "2"}, probes: "20 x 21"},
		"no header, a gap":       {text: rows("1,20 2,21 3,20 4,21 6,20"), options: Options{Column: "2"}, probes: "20 21 20 21 x 20"},
		"a date with a space":    {text: "time rtt\n2024-01-01 10:00:00 20\n2024-01-01 10:00:03 21\n", probes: "20 21", interval: 3 * time.Second},
		"row names of R":         {text: "\"rtt\" \"ttl\"\n\"1\" 20 64\n\"2\" 21 64\n", probes: "20 21"},
		"ragged":                 {text: "rtt ttl\n20 64 1\n21 64\n", says: "the row has 2 cells"},
		"decimal commas":         {text: rows("seq,rtt 1,20,5 2,21,5"), says: "the row has 3 cells"},
		"a spreadsheet's dates":  {text: rows("date,rtt 45292.5,20 45292.5000231481,21"), probes: "20 21", interval: 1999996 * time.Microsecond},
		"a spreadsheet's error":  {text: rows("seq,rtt 1,20 #REF!,21 3,22"), probes: "20 21 22"},
		"a cell of two lines":    {text: "note,rtt\n\"a,\nb\",20\n", says: "a row must be one line"},
		"a time in the title":    {text: "Probing 192.0.2.1, interval=20ms\nrtt\n5\n6\n", probes: "5 6"},
		"one way":                {text: rows("owd_ms 20"), probes: "20", says: "--trace-one-way"},
		"PowerShell 7": {text: "\n   Destination: a.example\n\nPing Source Address   Latency BufferSize Status\n                         (ms)        (B)\n---- ------ -------   ------- ---------- ------\n" +
			"   1 PC     192.0.2.1      14         32 Success\n   2 PC     *               0          * TimedOut\n", probes: "14 x", says: "in ms (by the header)"},
		"PowerShell 5": {text: "Source Destination IPV4Address IPV6Address Bytes Time(ms)\n------ ----------- ----------- ----------- ----- --------\n" +
			"PC     a.example   192.0.2.1               32    14\nPC     a.example   192.0.2.1               32    15\nPC     a.example   192.0.2.1               32    13\n", probes: "14 15 13"},
		"PowerShell 5, CSV": {text: "#TYPE Win32_PingStatus\nAddress,ResponseTime,ResponseTimeToLive,StatusCode,Timeout,TimeToLive\na,14,57,0,4000,80\na,,,11010,4000,80\n", probes: "14 x"},
	})
}

func TestTableUnits(t *testing.T) {
	check(t, map[string]sample{
		"perhaps seconds":      {text: rows("rtt 0.02 0.03 1.5"), says: "--trace-unit s or"},
		"perhaps microseconds": {text: rows("rtt 20000 30000"), says: "--trace-unit us"},
		"a fast link":          {text: rows("rtt 0.2 0.3"), options: Options{Unit: "ms"}, probes: "0.2 0.3"},
		"over the header":      {text: rows("rtt_ms 0.02"), options: Options{Unit: "s"}, probes: "20", says: "in s (as given)"},
		"in the cells":         {text: rows("rtt <1ms 0.02s"), probes: "0.5 20"},
		"flags":                {text: rows("1 1 0 1"), says: "flags of loss"},
		"one delivery":         {text: rows("1"), says: "--capacity"},
		"times":                {text: rows("1 1 2 3 5 5 8 9 9 12"), says: "--capacity"},
		"a ramp":               {text: rows("1 1 2 3 5 5 8 9 9 12"), options: Options{Column: "1"}, probes: "2*1 2 3 2*5 8 2*9 12"},
	})
}

func TestTableLosses(t *testing.T) {
	check(t, map[string]sample{
		"success":             {text: rows("rtt,success 20,True 900,False 21,1 900,0"), probes: "20 x 21 x"},
		"a status in words":   {text: rows("rtt,status 20,UP 900,DOWN error,Not_Reachable 21,slow"), probes: "20 2*x 21", says: `"slow"`},
		"a foreign status":    {text: rows("rtt,status 20,Erfolg 0,Fehler"), probes: "20 x"},
		"a status of 0 and 1": {text: rows("rtt,status 20,0 900,1"), says: "--trace-loss-column 2"},
		"settled":             {text: rows("rtt,status 20,0 900,1"), options: Options{LossColumn: "status"}, probes: "20 x"},
		"ignored":             {text: rows("rtt,lost 20,0 0,1"), options: Options{LossColumn: "none"}, probes: "20 0"},
		"percentages":         {text: rows("rtt,packet_loss 20,0 21,100 22,0"), probes: "20 x 22"},
		"parts of rows":       {text: rows("rtt,drop_rate 20,0.25 21,0.25 22,0.5 23,0"), probes: "20 x 22 23", says: "same proportion"},
		"a running count":     {text: rows("rtt,lost 20,0 20,1 21,1 21,2"), probes: "20 x 21 x"},
		"a running share":     {text: rows("rtt,loss% 20,0 ,50 21,33 22,25"), probes: "20 x 21 22"},
		"of those sent":       {text: rows("rtt,sent,received 20,4,4 21,4,0 22,4,2 23,4,2"), probes: "20 2*x 23"},
		"of who knows":        {text: rows("rtt,lost 20,3 21,0"), says: "--trace-loss-column none"},
		"a setting":           {text: rows("rtt,loss 20,2 21,2"), probes: "20 21", says: "a setting"},
		"of a radio signal":   {text: rows("rtt,path_loss,timeout 20,1,4000 21,0,4000"), probes: "20 21"},
		"zero":                {text: rows("rtt 20 0 21"), probes: "20 x 21", says: "delays of 0"},
		"zero on a fast link": {text: rows("rtt_ms 1 0 2"), probes: "1 0 2"},
		"rows left out":       {text: rows("time_s,rtt 0,5 1,6 2,7 5,8"), probes: "5 6 7 8", says: "1 steps in time"},
		"of a game's frames":  {text: rows("rtt,dropped_frames 20,0 21,1 22,3"), probes: "20 21 22"},
		"times received":      {text: rows("received,rtt 0.1,20 0.2,21 0.3,22"), probes: "20 21 22"},
		"wide blanks":         {text: "\u3000\nseq rtt\n1 20\n\f\n3 21\n", probes: "20 x 21"},
		"nines":               {text: rows("rtt 20 9999 21 22 9999"), probes: "20 9999 21 22 9999", says: "stand for a time-out"},
	})
}

func TestTableSequenceAndHosts(t *testing.T) {
	const pairs = "src,dst,rtt a,b,5 a,c,6 d,c,7"
	check(t, map[string]sample{
		"always 1":       {text: rows("seq,rtt 1,20 1,21 1,22"), probes: "20 21 22"},
		"bytes":          {text: rows("seq,rtt 0,20 1448,21 2896,22 4344,23 5792,24"), probes: "20 21 22 23 24"},
		"with points":    {text: rows("seq,rtt 1.000,20 2.000,21 4e0,22"), probes: "20 21 x 22"},
		"grouped":        {text: rows("seq;rtt 999;20 1.000;21 1.002;22"), probes: "20 21 x 22"},
		"wrapping":       {text: rows("seq,rtt 65534,20 1,21"), probes: "20 2*x 21"},
		"newest first":   {text: rows("seq,rtt 5,22 4,21 1,20"), probes: "20 2*x 21 22"},
		"two runs":       {text: rows("seq,rtt 1,lost 2,20 1,21 2,22"), probes: "x 20 21 22"},
		"unnamed hosts":  {text: rows("name,rtt a.example,5 b.example,90"), says: "several hosts"},
		"numbered apart": {text: rows("host,seq,rtt a,1,5 b,1,90 a,2,6 b,3,91"), options: Options{Host: "b"}, probes: "90 x 91"},
		"two sources":    {text: rows(pairs), options: Options{Host: "c"}, says: `"a to c", "d to c"`},
		"a pair":         {text: rows(pairs), options: Options{Host: "d to c"}, probes: "7"},
	})
}
