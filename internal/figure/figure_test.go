package figure

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

func TestEveryNumberOfTheSummaryIsAFigure(t *testing.T) {
	var inJSON map[string]json.RawMessage
	text, _ := json.Marshal(telemetry.PeerSummary{WholeMatch: &telemetry.WholeMatch{}, Visual: &telemetry.Visual{}, SessionFigures: &telemetry.SessionFigures{}, AheadFigures: &telemetry.AheadFigures{}})
	if err := json.Unmarshal(text, &inJSON); err != nil {
		t.Fatal(err)
	}
	want := slices.Sorted(maps.Keys(inJSON))
	if got := slices.Sorted(slices.Values(append(Names(), "peer", "rollback_depths", "worst_link", "links"))); !slices.Equal(got, want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}

func TestEveryFigureHasAMeaningAndAReasonToBeMissing(t *testing.T) {
	var nothing telemetry.Summarizer
	empty := nothing.Summary()
	for _, name := range empty.Peers[0].Unmeasured {
		if _, err := Named(name); err != nil {
			t.Error(err)
		}
	}
	for _, f := range All() {
		if _, ok := f.Of(&empty.Peers[0]); ok == (f.Visual || f.lack != "") || f.Meaning == "" {
			t.Errorf("%+v: measured in an empty match: %v", f, ok)
		}
	}
}

func TestASummaryByTheFirstRulesLacksTheNewerFigures(t *testing.T) {
	var peer telemetry.PeerSummary
	if err := json.Unmarshal([]byte(`{"peer":1,"frames_shown":60,"fps":60,"rtt_ms":0,"cpu_pct":0,"packets_received":60}`), &peer); err != nil {
		t.Fatal(err)
	}
	for _, f := range All() {
		if missing := f.Leading || f.Visual || f.lack == noCosts || f.Session || f.Ahead; (f.Cell(&peer) == "-") != missing {
			t.Errorf("%s is %s", f.Name, f.Cell(&peer))
		}
	}
}
