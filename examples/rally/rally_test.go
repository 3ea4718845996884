package main

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"testing"

	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
	"github.com/snesbench/snesbench/profiles"
)

// offline returns two bots, and the checksum of their game played with no network.
func offline(t *testing.T, config match.Config) ([2]rollback.Source, uint64) {
	players, err := bots(config.Seed)
	if err != nil {
		t.Fatal(err)
	}
	court := newRally(config.Slots()).court
	for frame := range config.Frames {
		court.step([2]uint16{players[0].Input(frame), players[1].Input(frame)}, noFault)
	}
	sum, err := court.checksum()
	if err != nil {
		t.Fatal(err)
	}
	return players, sum
}

func TestSync(t *testing.T) {
	config := match.DefaultConfig(1200)
	players, _ := offline(t, config)
	if err := rollback.SyncTest(config.Settings, newRally(config.Slots()), players); err != nil {
		t.Error(err)
	}
	for _, planted := range []fault{unsaved, mapOrder} { // the clock needs a second to show
		game := newRally(config.Slots())
		game.fault = planted
		players, _ = offline(t, config)
		err := rollback.SyncTest(config.Settings, game, players)
		if _, found := errors.AsType[*rollback.SyncError](err); !found {
			t.Errorf("the fault %s gave %v", planted, err)
		}
	}
}

func TestEveryProfile(t *testing.T) {
	config := match.DefaultConfig(1200)
	players, want := offline(t, config)
	for _, name := range profiles.Names() {
		var err error
		if config.Profile, err = profiles.Load(name); err != nil {
			t.Fatal(err)
		}
		var log bytes.Buffer
		summary, err := simulate(t.Context(), config, players, &log)
		if err != nil || summary.Outcome != telemetry.Completed || uint64(summary.FinalChecksum) != want {
			t.Fatalf("%s: %+v, %v", name, summary, err)
		}
		if reread := summarize(t, &log); !reflect.DeepEqual(reread, summary) {
			t.Errorf("%s: the log says %+v, and the match %+v", name, reread, summary)
		}
	}
}

func summarize(t *testing.T, log io.Reader) telemetry.Summary {
	reader, err := telemetry.NewReader(log)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	var summarizer telemetry.Summarizer
	if err := reader.Each(&summarizer); err != nil {
		t.Fatal(err)
	}
	return summarizer.Summary()
}

func TestLoopback(t *testing.T) {
	config := match.DefaultConfig(90)
	players, want := offline(t, config)
	statuses, err := playOnLoopback(t.Context(), config.Settings, players)
	for _, status := range statuses {
		if err != nil || status.Outcome != telemetry.Completed || status.Checksum != want {
			t.Errorf("%+v, %v", status, err)
		}
	}
}
