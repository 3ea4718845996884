package recording

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// A writer records delays in ms, with Lost for a loss, as some tool would.
type writer struct {
	name  string
	write func(delays []int) string
}

// lines writes a line for each probe. The patterns get its index and its delay.
func lines(delays []int, answered, lost string) string {
	var text strings.Builder
	for i, delay := range delays {
		pattern := answered
		if delay == Lost {
			pattern = lost
		}
		for j, part := range strings.Split(pattern, "@") {
			if j%2 == 1 {
				part = fmt.Sprint(map[string]int{"i": i, "n": (i + 1) % lap, "t": 1700000000 + i, "d": delay}[part])
			}
			text.WriteString(part)
		}
	}
	return text.String()
}

func answered(delays []int) int {
	return len(slices.DeleteFunc(slices.Clone(delays), func(delay int) bool { return delay == Lost }))
}

var writers = []writer{
	{"ping", func(d []int) string {
		return unixStart + lines(d, "[@t@.000] 64 bytes from 192.0.2.1: icmp_seq=@n@ ttl=60 time=@d@ ms\n", "") + summary(len(d), answered(d))
	}},
	{"Windows", func(d []int) string {
		return windowsStart + lines(d, "Reply from 192.0.2.1: bytes=32 time=@d@ms TTL=57\n", timedOut) + windowsSummary(len(d), answered(d))
	}},
	{"fping", func(d []int) string {
		return lines(d, "a : [@i@], 64 bytes, @d@ ms (1 avg, 0% loss)\n", "") + fmt.Sprintf("a : xmt/rcv/%%loss = %d/%d/0%%\n", len(d), answered(d))
	}},
	{"mtr", func(d []int) string { return "h 0 192.0.2.1\n" + lines(d, "x 0 @n@\np 0 @d@000 @n@\n", "x 0 @n@\n") }},
	{"PingPlotter", func(d []int) string {
		return "Host Information\n1,a,192.0.2.1\n2,b,192.0.2.2\nSample Information\n" + lines(d, "1,@d@\n", "1,*\n")
	}},
	{"Atlas", func(d []int) string {
		const start = `{"type":"ping","prb_id":1,"timestamp":@t@,"result":[`
		return lines(d, start+`{"rtt":@d@}]}`, start+`{"x":"*"}]}`)
	}},
	{"irtt", func(d []int) string {
		return `{"round_trips":[` + lines(d, `,{"lost":"false","delay":{"rtt":@d@000000}}`, `,{"lost":"true"}`)[1:] + "]}"
	}},
	{"table", func(d []int) string {
		return "timestamp,seq,host,rtt_us,status\n" + lines(d, "@t@,@i@,a,@d@000,Success\n", "@t@,@i@,a,0,TimedOut\n")
	}},
}

func drawDelays(t *rapid.T) []int {
	delays := rapid.SliceOfN(rapid.OneOf(rapid.Just(Lost), rapid.IntRange(1, 3000)), 0, 40).Draw(t, "delays")
	return slices.Insert(delays, rapid.IntRange(0, len(delays)).Draw(t, "answered"), 20)
}

func wantDelays(t *rapid.T, text string, delays []int) {
	want := make([]int32, len(delays))
	for i, delay := range delays {
		want[i] = int32(max(Lost, 1000*delay))
	}
	options := Options{}
	if strings.Contains(text, "TTL=57") {
		options.Timeout = time.Second
	}
	if got, err := Read([]byte(text), options); err != nil || !slices.Equal(got.DelaysUS, want) {
		t.Fatalf("got %s, %v, want %s from\n%s", spell(got.DelaysUS), err, spell(want), text)
	}
}

func TestEveryFormatGivesTheSameProbes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		delays := drawDelays(t)
		start := rapid.SampledFrom([]string{"", "\ufeff", "\n\n"}).Draw(t, "start")
		end := rapid.SampledFrom([]string{"\n", "\r\n", "\n\n", " \n"}).Draw(t, "end")
		for _, w := range writers {
			wantDelays(t, start+strings.ReplaceAll(w.write(delays), "\n", end), delays)
		}
	})
}

// Every word of a log is replaced by letters of another script, or by bytes of no known code page.
func TestPingNeedsNoWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		delays := drawDelays(t)
		letters := rapid.SampledFrom([]string{"ж", "秒", "ü", "\x8e", "\x83A"})
		var pairs []string
		for _, word := range strings.Fields("Pinging Ping PING ping with bytes of data from icmp_seq statistics packets Packets transmitted received packet loss " +
			"Reply Request timed out times time for Sent Received Lost Approximate Minimum Maximum Average") {
			pairs = append(pairs, word, strings.Join(rapid.SliceOfN(letters, 1, 5).Draw(t, word), ""))
		}
		translate := strings.NewReplacer(append(pairs, "milli", "milli", "ms", "мс")...).Replace
		for _, w := range writers[:2] {
			wantDelays(t, translate(w.write(delays)), delays)
		}
	})
}

func TestOutagesOfAnyLength(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, outage := rapid.IntRange(2, 100).Draw(t, "before"), rapid.IntRange(2, 3*lap).Draw(t, "outage")
		if rapid.Bool().Draw(t, "near a lap") {
			outage = lap + outage%200 - 100
		}
		after := before + outage + 1
		text := unixStart + stamped(1, before, 0) + stamped(after, after+2, 0)
		got, err := Read([]byte(text), Options{})
		if want := fmt.Sprintf("%d*5 %d*x 3*5", before, outage); err != nil || spell(got.DelaysUS) != want {
			t.Fatalf("got %s, %v, want %s", spell(got.DelaysUS), err, want)
		}
	})
}
