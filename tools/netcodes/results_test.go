package main

import (
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func TestCellsAreMarkedByTheirDifferencesFromOurs(t *testing.T) {
	var r results
	add := func(netcode string, outcome telemetry.Outcome, values ...float64) (err error) {
		for seed, value := range values {
			run := &store.Run{Axes: map[string]string{"link": "wifi", "netcode": netcode}}
			run.Seed, run.Outcome, run.Peers = uint64(seed), outcome, []peer{{StallsPerMinute: 2 * value}, {}}
			err = r.add(run)
		}
		return err
	}
	_ = add(ours, telemetry.Completed, 10, 20, 30)
	for netcode, c := range map[string]struct {
		values []float64
		want   string
	}{
		improved: {[]float64{12, 20, 28}, "20.0 ±19.9"},
		ggrs:     {[]float64{9, 19, 29}, "**19.0 ±24.8**"},
		fortress: {[]float64{15, 25.5, 34.5}, "*25.0 ±24.2*"},
	} {
		if err := add(netcode, telemetry.Completed, c.values...); err != nil || r.text(cell{"wifi", netcode}, stalls) != c.want {
			t.Errorf("%s: %s, %v", netcode, r.text(cell{"wifi", netcode}, stalls), err)
		}
	}
	if err := r.check(); err != nil {
		t.Error(err)
	}
	if _ = add(ours, telemetry.Completed, 1, 2, 3, 4); r.check() == nil {
		t.Error("cells of different seeds pass")
	}
	if err := add(ggrs, telemetry.Timeout, 1); err == nil || !strings.Contains(err.Error(), "timeout") {
		t.Errorf("a time-out gives %v", err)
	}
}

func TestADelayHasATableOfItsOwnWithTheWorsePlayer(t *testing.T) {
	var r results
	for _, netcode := range netcodes {
		for seed := range uint64(2) {
			run := &store.Run{Axes: map[string]string{"delay": "20ms", "netcode": netcode}}
			run.Seed, run.Outcome, run.Peers = seed, telemetry.Completed, []peer{{}, {ResimulationRatio: 0.5}}
			if err := r.add(run); err != nil {
				t.Fatal(err)
			}
		}
	}
	var page strings.Builder
	r.write(&page)
	if text := page.String(); strings.Count(text, "###") != 1 || strings.Count(text, "| 25.00") != 4 || strings.Count(text, "| 50.00") != 4 {
		t.Error(text)
	}
}
