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
	text, _ := json.Marshal(telemetry.PeerSummary{Visual: &telemetry.Visual{}})
	if err := json.Unmarshal(text, &inJSON); err != nil {
		t.Fatal(err)
	}
	want := slices.Sorted(maps.Keys(inJSON))
	if got := slices.Sorted(slices.Values(append(Names(), "peer", "rollback_depths"))); !slices.Equal(got, want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
	for _, f := range All() {
		if _, ok := f.Of(&telemetry.PeerSummary{}); ok == f.Visual {
			t.Errorf("%s: measured without pictures: %v", f.Name, ok)
		}
	}
}
