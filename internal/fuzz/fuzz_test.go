package fuzz

import (
	"context"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/session"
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

func TestEveryDrawIsAPossibleMatch(t *testing.T) {
	runs, drawn := 1000, map[string]bool{}
	if fixtures.Long() {
		runs = 100_000
	}
	for index := range runs {
		job, err := draw(spec.DefaultSeed, index).job()
		if err != nil {
			t.Fatal(index, err)
		}
		s := job.Spec
		drawn[s.Get("players")+" players"] = true
		for _, leave := range s.Leaves {
			for _, other := range s.Leaves {
				drawn["two at once"] = drawn["two at once"] || other.Peer != leave.Peer && other.At == leave.At
			}
			for _, p := range s.LinkPhases {
				start, end := p.Phase.Start.Std(), (p.Phase.Start + p.Phase.Duration).Std()
				drawn["last inputs lost"] = drawn["last inputs lost"] || p.From == leave.Peer && start < leave.At && end > leave.At
				drawn["state lost"] = drawn["state lost"] || p.A == leave.Peer && p.B == 1 && start > leave.Back && start < leave.Back+50*time.Millisecond
			}
		}
	}
	for _, want := range []string{"2 players", "3 players", "5 players", "8 players", "two at once", "last inputs lost", "state lost"} {
		if !drawn[want] {
			t.Errorf("no match has %s", want)
		}
	}
}

func TestJudgingAGroup(t *testing.T) {
	job := fixtures.Must(recipe{{Name: "players", Value: "3"}, {Name: "leave", Value: "peer=3,at=1s,back=2s"}}.job())
	for want, spoil := range map[Kind]func(*session.Result){
		"":            func(*session.Result) {},
		FalseDesync:   func(r *session.Result) { r.Outcome = telemetry.Desync },
		Stuck:         func(r *session.Result) { r.Outcome, r.FinalChecksum = telemetry.Timeout, 0 },
		WrongChecksum: func(r *session.Result) { r.Endings[1].FinalChecksum++ },
		Stranded:      func(r *session.Result) { r.Absences[0].Back = nil },
		Relapse:       func(r *session.Result) { r.Peers[1].Resyncs = 2 },
	} {
		result := fixtures.Must(session.Run(t.Context(), job))
		offline := fixtures.Must(hostsChecksum(&job, result.Absences))
		if spoil(&result); judgeGroup(job.Spec, result, offline).Kind != want {
			t.Errorf("%+v, want %q", judgeGroup(job.Spec, result, offline), want)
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
