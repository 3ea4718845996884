package figure

import (
	"strings"
	"testing"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

func TestTheWorsePeerIsJudged(t *testing.T) {
	summary := telemetry.Summary{Peers: []telemetry.PeerSummary{{Peer: 1, FramesShown: 9, Stalls: 2, FPS: 58.5}, {Peer: 2, Stalls: 6, FPS: 60, RTTMS: 80}}}
	for text, want := range map[string]string{
		"stalls<=5":        "stalls<=5 not met: stalls is 6 for peer 2",
		" Stalls ≤ 6 ":     "stalls<=6 met: stalls is 6 for peer 2",
		"stalls<6":         "stalls<6 not met: stalls is 6 for peer 2",
		"stalls>=3":        "stalls>=3 met: stalls is 6 for peer 2",
		"fps>=59":          "fps>=59 not met: fps is 58.5 for peer 1",
		"fps>58.25":        "fps>58.25 met: fps is 58.5 for peer 1",
		"rtt-ms<100ms":     "rtt_ms<100 met: rtt_ms is 80 for peer 2",
		"rollbacks=0":      "rollbacks==0 met: rollbacks is 0 for peer 1",
		"rollbacks!=0":     "rollbacks!=0 not met: rollbacks is 0 for peer 1",
		"wrong_frames<=10": "wrong_frames<=10 not met: wrong_frames was not measured, because " + noPictures,
		"cpu_pct<=50":      "cpu_pct<=50 not met: cpu_pct was not measured, because " + noCosts,
		"rtt_p99_ms<=50":   "rtt_p99_ms<=50 not met: rtt_p99_ms was not measured, because " + tooOld,
	} {
		r, err := ParseRequirement(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		verdicts := Check([]Requirement{r}, summary)
		if got := verdicts[0].String(); got != want || (Breaches(verdicts) != nil) != strings.Contains(want, "not met") {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestBadRequirementsSayWhy(t *testing.T) {
	for text, want := range map[string]string{
		"stalls": "in quotes", "stalls<=NaN": "a number", "stals<=5": "unknown figure", "rtt_ms<1s": `"s"`, "fps>=59,5": "decimal point",
	} {
		if _, err := ParseRequirement(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
