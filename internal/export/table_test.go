package export

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func TestAnAxisTakesTheNarrowestKindThatKeepsItsValuesApart(t *testing.T) {
	for values, want := range map[string]kind{
		"1 -2": integer, "1 2.5": decimal, "true false": boolean, "1 auto": text, "1 01": text, "1 NaN": text, "40ms": text,
	} {
		if got := kindOf(strings.Fields(values)); got != want {
			t.Errorf("%s: got %v, want %v", values, got, want)
		}
	}
}

func TestNoTwoColumnsOfADocumentShareAName(t *testing.T) {
	names := rapid.SampledFrom([]string{
		"peer", "type", "depth", "seed", "run_id", "frames", "final_frames", "input_delay", "stalls", "a.b", "a_b", "A-b", "_id", "axis_peer", "profile",
		"players", "spectator", "link", "link_peer", "input3", "joins",
	})
	rapid.Check(t, func(t *rapid.T) {
		var axes []sweepdir.Axis
		for _, name := range rapid.SliceOfDistinct(names, rapid.ID).Draw(t, "axes") {
			axes = append(axes, sweepdir.Axis{Name: name, Values: []string{"x"}})
		}
		l := newLayout(newSummaries(axes, rapid.SampledFrom([]telemetry.Shape{{}, {Players: 8, InputWords: 2}}).Draw(t, "shape"), true))
		for place, table := range l.tables {
			columns, seen := table.columns, map[string]bool{typeField: true, "_id": true}
			if place >= firstEventTable {
				columns = append(columnsOf(l.settings), columns[1:]...)
			}
			for _, c := range columns {
				if seen[c.name] {
					t.Fatalf("%s has %s twice", table.name, c.name)
				}
				seen[c.name] = true
			}
		}
	})
}
