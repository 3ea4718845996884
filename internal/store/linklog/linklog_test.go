package linklog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/snesbench/snesbench/pkg/impair"
)

func packet(client int, sequence int64, fate string, delay, late time.Duration) *Record {
	return &Record{Type: TypePacket, Time: time.Duration(sequence) * time.Millisecond, Client: client, From: 1, Sequence: sequence, Fate: fate, Delay: delay, Late: late}
}

func TestBurstsAreEachClientsOwn(t *testing.T) {
	f := NewFold(Header{})
	for sequence, fates := range []string{".x", "xx", "q.", "x.", "..", "x.", "..", "o."} {
		for i, fate := range fates {
			if name := map[rune]string{'x': "lost", 'q': "queue_full", 'o': Overload}[fate]; name != "" {
				f.Add(packet(i+1, int64(sequence), name, NotSent, 0))
			} else {
				f.Add(packet(i+1, int64(sequence), "delivered", time.Duration(sequence+1)*time.Millisecond, 0))
			}
		}
	}
	f.Add(packet(1, 0, Copy, time.Hour, 0))
	s := f.Summary()
	if d := s.From1; d.Packets != 16 || d.Sent != 9 || *d.LossPct != 40 || d.Bursts != 3 || *d.MeanBurst != 2 || d.LongestBurst != 3 ||
		*d.DelayMinMS != 1 || *d.DelayP50MS != 5 || *d.DelayMaxMS != 8 {
		t.Error(s.Rows())
	}
	if s.Clients[1].From1.LongestBurst != 2 || s.From2.LossPct != nil || s.From2.DelayP50MS != nil || s.OwnDrops != 1 || s.Trusted {
		t.Errorf("%+v", s)
	}
}

func TestTheAuditDoubtsALateLink(t *testing.T) {
	for _, c := range []struct {
		late  time.Duration
		count int64
		want  string
	}{
		{time.Millisecond, 500, ""}, {20 * time.Millisecond, 10, ""}, {2 * time.Millisecond, 11, "2.0 ms late"}, {time.Second, 1, "stood still for 1000 ms"},
	} {
		f := NewFold(Header{})
		for n := range int64(1000) {
			late := c.late
			if n >= c.count {
				late = OnTime
			}
			f.Add(packet(1, n, "delivered", late, late))
		}
		s := f.Summary()
		if s.Trusted != (c.want == "") || !strings.Contains(strings.Join(s.Warnings, ""), c.want) || *s.OnTimePct != float64(1000-c.count)/10 {
			t.Errorf("%+v: %s: %q", c, s.Sentence(), s.Warnings)
		}
	}
}

func TestFastTrafficOnAnOrderedLinkIsAWarning(t *testing.T) {
	for step, warns := range map[int64]bool{1: true, 16: false} {
		f := NewFold(Header{Transport: UDP, Profile: impair.Symmetric(impair.Conditions{Jitter: 1, KeepOrder: true})})
		for n := range int64(200) {
			f.Add(packet(1, n*step, "delivered", 0, 0))
		}
		f.Add(packet(1, 60_000, "delivered", 0, 0)) // a quiet minute must not hide it
		if warnings := f.Summary().Warnings; len(warnings) > 0 != warns {
			t.Errorf("a packet in %d ms: %q", step, warnings)
		}
	}
}

func TestCorruptionThatReachesAProgramIsAWarning(t *testing.T) {
	for transport, warns := range map[string]bool{UDP: true, TCP: false} {
		f := NewFold(Header{Transport: transport})
		f.Add(packet(1, 0, "corrupted", 0, 0))
		if warnings := f.Summary().Warnings; strings.Contains(strings.Join(warnings, ""), "checksum") != warns {
			t.Errorf("%s: %q", transport, warnings)
		}
	}
}

func TestABadLogIsNamedAndACutOneCounts(t *testing.T) {
	const header, good = `{"type":"snesbench link","format":1}` + "\n", `{"type":"packet","client":1,"from":2,"fate":"lost"}` + "\n"
	for text, want := range map[string]string{
		"":                                       "not the log of a link",
		`{"type":"header","format":1}`:           "not the log of a link",
		`{"type":"snesbench link","format":2}`:   "use a newer one",
		header + `{"type":"packet","client":1}`:  "line 2",
		header + good + "nonsense\n" + good:      "line 3",
		header + good + `{"type":"new"}` + "\n{": "",
	} {
		path := filepath.Join(t.TempDir(), "log")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		_, s, err := Read(path, nil)
		if want == "" && (err != nil || s.From2.Lost != 1 || s.From2.Sent != 0 || s.Outcome != "interrupted") || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: %v, %+v", text, err, s)
		}
	}
}
