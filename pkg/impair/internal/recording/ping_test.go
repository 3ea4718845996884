package recording

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const (
	unixStart    = "PING example.org (192.0.2.1) 56(84) bytes of data.\n"
	windowsStart = "\nPinging example.org [192.0.2.1] with 32 bytes of data:\n"
	timedOut     = "Request timed out.\n"
)

func reply(sequence, delay int) string {
	return fmt.Sprintf("64 bytes from 192.0.2.1: icmp_seq=%d ttl=60 time=%d ms\n", sequence%lap, delay)
}

// replies answers the probes from first to last in 5 ms.
func replies(first, last int) (text string) {
	for i := first; i <= last; i++ {
		text += reply(i, 5)
	}
	return text
}

// stamped is replies for ping -D -i 0.02, late by a pause.
func stamped(first, last int, pause time.Duration) (text string) {
	for i := first; i <= last; i++ {
		at := 1700000000_000 + int64(i)*20 + pause.Milliseconds()
		text += fmt.Sprintf("[%d.%03d] %s", at/1000, at%1000, reply(i, 5))
	}
	return text
}

func summary(sent, received int) string {
	return fmt.Sprintf("\n--- example.org ping statistics ---\n%d packets transmitted, %d received, %d%% packet loss, time %dms\nrtt min/avg/max/mdev = 5/5/5/0 ms\n",
		sent, received, 100*(sent-received)/sent, 20*(sent-1))
}

func windowsReply(delay int) string {
	return fmt.Sprintf("Reply from 192.0.2.1: bytes=32 time=%dms TTL=57\n", delay)
}

func windowsSummary(sent, received int) string {
	return fmt.Sprintf("\nPing statistics for 192.0.2.1:\n    Packets: Sent = %d, Received = %d, Lost = %d (%d%% loss),\n"+
		"Approximate round trip times in milli-seconds:\n    Minimum = 5ms, Maximum = 6ms, Average = 5ms\n", sent, received, sent-received, 100*(sent-received)/sent)
}

func TestPingInAnyLanguage(t *testing.T) {
	check(t, map[string]sample{
		"Ukrainian": {text: "ПІНГ a.example (192.0.2.1) 56(84) байтів даних.\n64 байти з 192.0.2.1: icmp_seq=2 ttl=5 час=7,5 мс\n64 байти з 192.0.2.1: icmp_seq=2 ttl=5 час=9 мс (ДУБЛЮВАННЯ!)\n" +
			"--- Статистика пінгування a.example ---\nНадіслано 3 пакетів, отримано 1, +1 дублікатів, втрачено 66,6667% пакетів, час 400 мс\n", probes: "x 7.5 x", interval: 200 * ms},
		"Turkish":  {text: "PING 192.0.2.1 (192.0.2.1) 56(84) bayt veri.\n192.0.2.1'den 64 bayt: icmp_seq=1 ttl=5 zaman=7 ms\n2 paket iletildi, 1 alındı, %50 paket kaybı, zaman 50ms\n", probes: "7 x", interval: 50 * ms},
		"Georgian": {text: "64 ბაიტი 192.0.2.1: icmp_seq =1 ttl =5 დრო=7 მწმ\nპასუხის გარეშე. icmp_sql=2\n64 ბაიტი 192.0.2.1: icmp_seq =3 ttl =5 დრო=8 მწმ\n", probes: "7 x 8"},
		"Japanese": {text: "PING 2001:db8::1(2001:db8::1) 56 データ長(byte)\n64 バイト応答 送信元 2001:db8::1: icmp_seq=2 ttl=5 時間=7 ミリ秒\nicmp_seq=3 が未応答です\n" +
			"送信パケット数 4, 受信パケット数 1, パケット損失 75%, 時間 30ミリ秒\n", probes: "x 7 2*x", interval: 10 * ms},
		"Czech errors": {text: "PING 192.0.2.1 (192.0.2.1) 56 (84) datových bajtů.\nOd 192.0.2.9 pořadí=1 Nedostupný\n64 bajtů od 192.0.2.1: pořadí=2 TTL=5 čas=7 ms\nOd 192.0.2.9 pořadí=3 Cíl není dostupný\n", probes: "x 7 x"},
		"Windows over IPv6 in a code page": {text: "\x8e\xa1\xac\xa5\xad \xe1 2001:db8::1 \xe1 32 \xa1\xa0\xa9:\n\x8f\xe0\xa5 \xa8\xad.\n\x8e\xe2 2001:db8::1: \xa2\xe0=14\xac\xe1\n\x8e\xe2 2001:db8::1: \xa2\xe0<1\xac\xe1\n",
			probes: "4*x 14 0.5"},
		"Windows in French": {text: "Envoi d'une requête 'Ping'  192.0.2.1 avec 32 octets de données\u00a0:\nRéponse de 192.0.2.1\u00a0: octets=32 temps=6 ms TTL=58\nRéponse de 192.0.2.9\u00a0: Impossible de joindre l'hôte.\n" +
			"Statistiques Ping pour 192.0.2.1:\n Paquets : envoyés = 2, reçus = 2, perdus = 0 (perte 0%),\nDurée approximative :\n", probes: "6 x", says: "checked against the summary"},
		"Windows in Czech, under 1 ms": {text: "Odpověď od 192.0.2.1: bajty=32 čas < 1ms TTL=64\nVypršel časový limit žádosti.\n", probes: "0.5 4*x"},
	})
}

func TestPingSequenceNumbers(t *testing.T) {
	check(t, map[string]sample{
		"an outage of most of a lap":  {text: unixStart + replies(1, 3) + replies(60004, 60005), probes: "3*5 60000*x 2*5", says: "no timestamp or summary confirms"},
		"confirmed by the summary":    {text: unixStart + replies(1, 3) + replies(40004, 40004) + summary(40005, 4), probes: "3*5 40000*x 5 x"},
		"one that ends on old probes": {text: unixStart + replies(1, 400) + replies(65636, 65638), probes: "400*5 65235*x 3*5"},
		"two outages":                 {text: unixStart + replies(1, 2) + replies(40003, 40004) + replies(80005, 80006), probes: "2*5 40000*x 2*5 40000*x 2*5"},
		"laps, by the clock":          {text: unixStart + stamped(1, 3, 0) + stamped(140004, 140005, 0), probes: "3*5 140000*x 2*5", interval: 20 * ms},
		"exactly a lap":               {text: unixStart + stamped(1, 3, 0) + stamped(65540, 65541, 0), probes: "3*5 65536*x 2*5"},
		"laps, by the summary":        {text: unixStart + replies(1, 3) + replies(70004, 70005) + summary(70005, 5), probes: "3*5 70000*x 2*5"},
		"a computer sleeps":           {text: unixStart + stamped(1, 3, 0) + stamped(4, 6, 8*time.Hour), probes: "6*5", says: "pauses"},
		"it wakes with no network":    {text: unixStart + stamped(1, 3, 0) + stamped(304, 306, 8*time.Hour) + summary(306, 6), probes: "3*5 300*x 3*5"},
		"or was it awake?":            {text: unixStart + stamped(1, 3, 0) + stamped(304, 306, 8*time.Hour), probes: "3*5 1442092*x 3*5", says: "if the computer slept"},
		"single pings":                {text: reply(1, 5) + reply(1, 6) + reply(1, 7), probes: "5 6 7"},
		"a new run after a long one":  {text: replies(40000, 40001) + replies(1, 2), probes: "4*5"},
		"a new run loses its first":   {text: replies(1, 9) + replies(2, 4), probes: "12*5"},
		"an unmarked duplicate":       {text: unixStart + replies(1, 4) + reply(2, 900) + reply(5, 6), probes: "4*5 6"},
		"a reply long overdue":        {text: unixStart + reply(1, 5) + reply(300, 5) + reply(2, 6000) + reply(301, 5), probes: "5 6000 297*x 2*5"},
		"macOS counts past a lap":     {text: reply(65535, 5) + "Request timeout for icmp_seq 65536\n" + reply(65537, 6), probes: "5 x 6"},
		"too many":                    {text: unixStart + reply(1, 5) + summary(2*MaxProbes, 1), says: "limit of 10000000 probes"},
	})
}

func TestPingIsCheckedAgainstItsSummary(t *testing.T) {
	check(t, map[string]sample{
		"abridged":             {text: unixStart + reply(1, 5) + "...\n" + reply(9, 5) + summary(9, 9), says: "counts 9 probes and 9 replies, but the lines above it show 9 and 2"},
		"quiet":                {text: unixStart + summary(9, 9), says: "without -q"},
		"no header":            {text: replies(1, 2) + summary(3, 2), probes: "2*5 x"},
		"the tail of a log":    {text: replies(8, 9) + summary(9, 9), probes: "2*5", says: "is not used"},
		"a run with no answer": {text: unixStart + summary(2, 0) + unixStart + reply(1, 5) + summary(1, 1), probes: "2*x 5"},
		"Windows, abridged":    {text: windowsStart + windowsReply(5) + windowsSummary(4, 4), says: "counts 4 probes and 4 replies"},
		"Windows, a remark":    {text: windowsStart + windowsReply(5) + "moved the router\n" + timedOut + windowsSummary(2, 1) + "Control-C\n^C\nC:\\> exit\n", probes: "5 4*x"},
		"Windows, Ctrl-Break":  {text: windowsStart + windowsReply(5) + windowsSummary(1, 1) + "Control-Break\n" + timedOut + windowsReply(6) + windowsSummary(3, 2), probes: "5 4*x 6"},
		"Windows, its tail":    {text: windowsReply(5) + windowsSummary(40, 39), probes: "5", says: "is not used"},
	})
}

func TestWindowsLosses(t *testing.T) {
	at := func(second int, line string) string { return fmt.Sprintf("1/2/2024 9:00:%02d AM - %s", second, line) }
	check(t, map[string]sample{
		"a shorter wait":          {text: windowsReply(5) + timedOut, options: Options{Timeout: 500 * ms}, probes: "5 x"},
		"errors do not wait":      {text: windowsStart + "PING: transmit failed. General failure.\nReply from 192.0.2.9: TTL expired in transit.\n" + windowsReply(5), probes: "2*x 5"},
		"an excerpt":              {text: "My log\n" + timedOut + windowsReply(5) + "# a remark\nMon 01/02/2024\n" + windowsReply(6), probes: "4*x 5 6"},
		"a remark, no summary":    {text: windowsReply(5) + "moved the router\n" + windowsReply(6), probes: "5 4*x 6", says: `"moved the router"`},
		"a title in Russian":      {text: "Мой журнал\n" + windowsReply(5), probes: "5"},
		"colours":                 {text: "\x1b[32m" + windowsReply(5) + "\x1b[0m\n", probes: "5"},
		"a script's own words":    {text: "192.0.2.1: time=5ms\n192.0.2.2: time=9ms\n192.0.2.1 timeout\n192.0.2.2 timeout\n", options: Options{Host: "192.0.2.1"}, probes: "5 4*x"},
		"a loss with figures":     {text: windowsReply(5) + "attempt 2 failed\n" + windowsReply(6), probes: "5 6", says: `"attempt 2 failed" are skipped`},
		"a setting is no reply":   {text: "Started with wait=900ms\n" + windowsReply(5), probes: "5"},
		"only the times":          {text: "time=5 ms\ntime=6 ms\n", probes: "5 6"},
		"stopped":                 {text: windowsReply(5) + "Control-C\n^C\n", probes: "5"},
		"a run that cannot start": {text: windowsStart + windowsReply(5) + windowsReply(5) + windowsSummary(2, 2) + "Ping request could not find host example.org.\n", probes: "2*5", says: "not read as loss"},
		"a title and a header":    {text: "Measured at home.\n" + windowsStart + windowsReply(5), probes: "5"},
		"stamps time the waits":   {text: at(0, windowsReply(5)) + at(1, windowsReply(5)) + at(2, windowsReply(5)) + at(7, timedOut) + at(12, timedOut) + at(13, windowsReply(5)), probes: "3*5 10*x 5", interval: time.Second},
		"a failure with a time":   {text: "Probing 192.0.2.1:80/tcp - Port is open - time=5.1ms\nProbing 192.0.2.1:80/tcp - No response - time=2000.3ms\n", says: "one may be a failure"},
	})
}

func TestPingHosts(t *testing.T) {
	other := strings.NewReplacer("192.0.2.1", "198.51.100.1", "example.org", "far.example").Replace
	mingled := unixStart + other(unixStart) + reply(1, 5) + other(reply(1, 90)+reply(2, 91)) + reply(2, 6) + summary(3, 2) + other(summary(2, 2))
	check(t, map[string]sample{
		"mingled":            {text: mingled, says: `"example.org", "far.example" with --trace-host`},
		"the first, by name": {text: mingled, options: Options{Host: "Example.org"}, probes: "5 6 x"},
		"the second":         {text: mingled, options: Options{Host: "198.51.100.1"}, probes: "90 91"},
		"neither":            {text: mingled, options: Options{Host: "c"}, says: `no host "c"`},
		"no headers":         {text: reply(1, 5) + other(reply(1, 90)), says: "--trace-host"},
		"joined":             {text: unixStart + reply(1, 5) + other(unixStart+reply(1, 90)), options: Options{Host: "all"}, probes: "5 90"},
		"a name that moves":  {text: unixStart + reply(1, 5) + strings.ReplaceAll(unixStart+reply(1, 6), "192.0.2.1", "192.0.2.2"), probes: "5 6"},
		"Windows":            {text: windowsStart + timedOut + windowsReply(5) + other(windowsStart+windowsReply(90)+timedOut), options: Options{Host: "far.example"}, probes: "90 4*x"},
	})
}

func TestPingStamps(t *testing.T) {
	samples := map[string]sample{
		"coarser than the probes": {text: "10:00:00 " + reply(1, 5) + "10:00:00 " + reply(2, 9) + "10:00:01 " + reply(3, 6) + "10:00:01 " + reply(4, 7) + "10:00:02 " + reply(5, 8),
			probes: "5 9 6 7 8", interval: 500 * ms},
		"an address is no stamp": {text: "64 bytes from 2001:db8:10:20:30::1: icmp_seq=1 ttl=5 time=7 ms\n", probes: "7", says: `host "2001:db8:10:20:30::1"`},
	}
	for _, layout := range []string{"Mon Jan _2 15:04:05 MST 2006: ", "Jan _2 15:04:05 box ping[7]: ", "[2006-01-02 15:04:05] ", "2006-01-02T15:04:05-07:00 ", "02.01.2006 15:04:05,000|", "01-02 15:04:05.000  100  101 D probe: "} {
		var text string
		for i, line := range []string{unixStart, reply(1, 5), reply(2, 5), "3 packets transmitted, 2 received, 33% packet loss\n"} {
			text += time.Date(2024, 1, 2, 10, 0, 2*i, 0, time.UTC).Format(layout) + line
		}
		samples[layout] = sample{text: text, probes: "2*5 x", interval: 2 * time.Second}
	}
	check(t, samples)
}
