package fuzz

import (
	"context"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func TestAShortHuntFindsNothing(t *testing.T) {
	result, err := Run(t.Context(), Hunt{Seed: 1, Runs: 100, Workers: 2})
	if err != nil || result.Runs != 100 || len(result.Failures) > 0 {
		t.Fatalf("%+v, %v", result, err)
	}
}

func TestACancelledHuntReportsNoFailure(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := Run(ctx, Hunt{Runs: 100, Workers: 2, Progress: func(runs int) {
		if runs == 3 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || len(result.Failures) > 0 {
		t.Fatalf("%+v, %v", result, err)
	}
}

func TestJudging(t *testing.T) {
	ended := func(outcome telemetry.Outcome, sum telemetry.Checksum, compared int) telemetry.Summary {
		return telemetry.Summary{Outcome: outcome, FinalChecksum: sum, Peers: []telemetry.PeerSummary{{ChecksumsCompared: 3}, {ChecksumsCompared: compared}}}
	}
	for _, c := range []struct {
		summary        telemetry.Summary
		want, backstep Kind
	}{
		{ended(telemetry.Completed, 7, 3), "", ""},
		{ended(telemetry.Completed, 8, 3), WrongChecksum, WrongChecksum},
		{ended(telemetry.Completed, 7, 2), Unchecked, ""},
		{ended(telemetry.Desync, 0, 1), FalseDesync, FalseDesync},
		{ended(telemetry.Timeout, 0, 1), Stuck, ""},
	} {
		for protocol, want := range map[string]Kind{spec.DefaultProtocol: c.want, spec.BackstepProtocol: c.backstep} {
			if got := judge(spec.Spec{Protocol: protocol, Frames: 121, ChecksumInterval: 60}, c.summary, 7); got.Kind != want {
				t.Errorf("%s, %+v: %q, want %q", protocol, c.summary, got.Kind, want)
			}
		}
	}
}

func TestShrinkingKeepsOnlyTheCause(t *testing.T) {
	drawn := append(draw(1, 0), spec.Setting{Name: "phase", Value: "start=900ms,duration=4000ms,cause"})
	got := shrink(drawn, func(r recipe) bool {
		frames, _ := strconv.Atoi(r[0].Value)
		return frames >= 7 && strings.HasSuffix(r[len(r)-1].Value, "cause")
	})
	if want := (recipe{{Name: "frames", Value: "7"}, {Name: "phase", Value: "start=1ms,duration=1ms,cause"}}); !reflect.DeepEqual(got, want) {
		t.Errorf("shrunk to %v", got)
	}
}
