package web

import (
	"bytes"
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store"
)

func reaches(frame int) func(update) bool {
	return func(u update) bool {
		return slices.ContainsFunc(u.Ticks, func(t tick) bool { return t.Frame == frame })
	}
}

func TestSoloPlaysTheOpeningAndThenObeys(t *testing.T) {
	t.Chdir(t.TempDir())
	const older = "a-frame3.state"
	if err := os.WriteFile(older, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	game := arena()
	solo := fixtures.Must(OpenSolo(t.Context(), 0, SoloJob{Game: game, Pads: 1, Opening: 2, State: "a.state"}))
	defer solo.Close(Ending{})
	done := make(chan error)
	go func() {
		_, err := playback.Play(t.Context(), playback.Job{
			Game: game, Frames: 100, Script: playback.Hold(sim.Inputs{pad.Up, pad.Down}), Hand: solo.Hand,
			Outputs: playback.Outputs{Inputs: "a.txt", State: "a.state"},
		})
		done <- err
	}()
	b := visit(t, solo.Page)
	b.send(request{Pads: []uint16{pad.B, pad.B}}, request{Do: doReset}, request{Pads: []uint16{0}, Do: doStep})
	b.until(reaches(2))
	b.send(request{Do: doSave}, request{Do: doSave}, request{Do: doStop})
	if err := <-done; err != nil {
		t.Fatal(err)
	}
	if got := string(fixtures.Must(os.ReadFile("a.txt"))); got != "0800 0400\n0800 0400\n8001 0400\n" {
		t.Errorf("the inputs are %q", got)
	}
	if !slices.Equal(solo.States, []string{"a-frame3-2.state"}) || string(fixtures.Must(os.ReadFile(older))) != "mine" ||
		!bytes.Equal(fixtures.Must(os.ReadFile(solo.States[0])), fixtures.Must(os.ReadFile("a.state"))) {
		t.Error("the states saved are", solo.States)
	}
	_ = b.conn.CloseNow()
}

func TestAStopBeforeTheFirstFrameIsAnInterruption(t *testing.T) {
	game := arena()
	solo := fixtures.Must(OpenSolo(t.Context(), 0, SoloJob{Game: game, Pads: 2}))
	defer solo.Close(Ending{})
	solo.order(doStop)
	if _, err := playback.Play(t.Context(), playback.Job{Game: game, Frames: 9, Script: playback.Hold(sim.Inputs{}), Hand: solo.Hand}); !errors.Is(err, context.Canceled) {
		t.Error("got", err)
	}
}

// A match by hand must be the one that its inputs give without a person, and the page must tell of it truly.
func TestAMatchByHandIsAnOrdinaryMatch(t *testing.T) {
	t.Parallel()
	settings := spec.Settings{}.With("sim", "arena").With("frames", "60").With("netem", "delay 70ms 20ms").With("bot", "masher").With("prediction-limit", "3")
	resolver := spec.Resolver{ReadInputs: store.Inputs}
	job := session.Job{Job: fixtures.Must(resolver.Match(settings)), Folder: t.TempDir(), Events: true, Survey: new(session.Survey)}
	job.Spec.SetByHand()
	page := fixtures.Must(OpenMatch(t.Context(), 0, "run", job.Job, false))
	job.Screen, job.Person = page, page
	b := visit(t, page.Page)
	b.send(request{Pads: []uint16{pad.Right}, Do: doStart})
	if err := page.AwaitStart(); err != nil {
		t.Fatal(err)
	}
	result := fixtures.Must(session.Run(page.Context(), job))
	go page.Close(Ending{})
	var frames, stalls, rollbacks, rerun int
	var last []reading
	b.until(func(u update) bool {
		for _, tick := range u.Ticks {
			if tick.Stall {
				stalls++
			} else if tick.Frame == frames {
				frames++
			}
			rollbacks, rerun = rollbacks+min(tick.Rollback, 1), rerun+tick.Rollback
		}
		if u.View != nil {
			last = u.View.Figures
		}
		return u.View != nil && u.View.Phase == ended
	})
	own := result.Peers[0]
	if rollbacks == 0 || stalls == 0 || frames != 60 || stalls != own.Stalls || rollbacks != own.Rollbacks || int64(rerun) != own.ResimulatedFrames {
		t.Errorf("the page marked %d frames, %d stalls and %d rollbacks of %d frames, and the summary has %+v", frames, stalls, rollbacks, rerun, own)
	}
	if len(last) != 10 || last[0].Value != strconv.Itoa(own.Rollbacks) || !slices.Equal(last, readingsOf(&own)) {
		t.Error("the page's last figures are", last)
	}
	if pressed := fixtures.Must(store.Inputs(job.Folder)).At(2)[0]; pressed != pad.Right {
		t.Errorf("the log has %04x for the person", pressed)
	}
	again := fixtures.Must(session.Run(t.Context(), session.Job{
		Job: fixtures.Must(resolver.Match(settings.Without("bot").With("inputs", job.Folder))), Survey: new(session.Survey),
	}))
	if !reflect.DeepEqual(again.Summary, result.Summary) || !reflect.DeepEqual(again.Effects, result.Effects) {
		t.Errorf("by hand: %+v\nagain: %+v", result, again)
	}
}
