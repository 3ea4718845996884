package impair

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func wantError(t *testing.T, input string, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("%q: got error %v, want one with %q", input, err, text)
	}
}

func TestProfileFile(t *testing.T) {
	got, err := ReadProfile("testdata/profile-v1.toml")
	want := Symmetric(Conditions{Delay: 30 * ms, Jitter: 3 * ms / 2, Distribution: Pareto, KeepOrder: true, Loss: 2 * Percent, Burst: 2500})
	want.Name, want.Description = "train", "A phone on a train"
	outage := Phase{Start: 20_000 * ms, Duration: 2000 * ms, Loss: new(Always)}
	want.From1.Phases = []Phase{outage}
	want.From2.Phases = []Phase{outage, {Start: 40_000 * ms, Delay: new(80 * ms)}}
	want.From2.Loss, want.From2.Rate = 0, 256_000
	want.Peer1 = Peer{FrameCost: 34 * ms / 10}
	want.Peer2 = Peer{FrameCost: 34 * ms / 10, SkewPPM: -50}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v\nwant %+v", got, err, want)
	}

	want.Trace = &Trace{Interval: 11_700_123, DelaysUS: []int32{5, LostProbe}}
	var fromJSON Profile
	text, _ := json.Marshal(want)
	if err := json.Unmarshal(text, &fromJSON); err != nil || !reflect.DeepEqual(fromJSON, want) {
		t.Errorf("through JSON: %v\n%s", err, text)
	}
	for _, want := range []Profile{want, {From1: want.From2, From2: want.From2, Peer1: want.Peer2, Peer2: want.Peer2}} {
		text, _ = want.TOML()
		if fromTOML, err := ParseProfile(text); err != nil || !reflect.DeepEqual(fromTOML, want) {
			t.Errorf("through TOML: %v\n%s", err, text)
		}
	}
}

func TestBadProfilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"\ndealy = '4ms'":                          `line 2: unknown key "dealy"`,
		"[from1]\nframe_cost = '1ms'":              `unknown key "from1.frame_cost"`,
		"delay = 40":                               `delay: "40" is not a time`,
		"delay = '40'":                             `delay: "40" is not a time`,
		"loss = 0.02":                              `loss: "0.02" is not a percentage`,
		"loss = 2":                                 `loss: "2" is not a percentage`,
		"distribution = 1":                         "unknown distribution",
		"loss = '101%'":                            "loss is 101%",
		"[from2]\ndelay = '-1ms'":                  "from2: delay is -1ms",
		"loss = '90%'\nburst = 2":                  "raise burst",
		"burst = 0.5":                              "burst is 0.5",
		"rate = '1mbps'":                           "not a rate",
		"[[phase]]\nevery = '1s'":                  "phase 1: a phase with every",
		"[[phase]]\nloss = '200%'":                 "phase 1: loss is 200%",
		"[[phase]]\ndelay = 40":                    `"40" is not a time`,
		"[peer1]\nfreeze_for = '1s'":               "peer1: freeze_for needs",
		"version = 2\nwormhole = true":             "format version 2",
		"[trace]\ninterval='1s'\ndelays_us = [-1]": "no probe",
	} {
		_, err := ParseProfile([]byte(text))
		wantError(t, text, err, want)
	}
}

func TestProfileNameIsFreeText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "home.toml")
	read := func(text string) (Profile, error) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return ReadProfile(path)
	}
	if p, err := read("burst = 8"); err != nil || p.Name != "home" || p.From1.Burst != 8*Packet {
		t.Errorf("got %+v, %v", p, err)
	}
	if p, err := read(`name = "Home 4G/LTE"`); err != nil || p.Name != "Home 4G/LTE" {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestSet(t *testing.T) {
	var p Profile
	for _, pair := range [][2]string{{"delay", "40 ms"}, {"from2.loss", "0.5%"}, {"keep-order", "true"}, {"peer1.skew_ppm", "-30"}, {"save_cost", "2ms"}, {"backstep_lead", "3"}} {
		if err := p.Set(pair[0], pair[1]); err != nil {
			t.Fatal(err)
		}
	}
	want := Symmetric(Conditions{Delay: 40 * ms, KeepOrder: true})
	want.From2.Loss, want.BackstepLead = Percent/2, 3
	want.Peer1, want.Peer2 = Peer{SkewPPM: -30, SaveCost: 2 * ms}, Peer{SaveCost: 2 * ms}
	if !reflect.DeepEqual(p, want) {
		t.Errorf("got %+v", p)
	}
	wantError(t, "peer1.delay", p.Set("peer1.delay", "1ms"), "unknown link parameter")
	wantError(t, "queue", p.Set("queue", "many"), `queue: "many"`)
}

func TestManualListsEveryParameter(t *testing.T) {
	manual, err := os.ReadFile("../../docs/guides/links.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range Parameters() {
		if !strings.Contains(string(manual), "`"+key+"`") {
			t.Errorf("the guide lacks %s", key)
		}
	}
}

func TestNetem(t *testing.T) {
	for options, want := range map[string]Conditions{
		"delay 40ms 20ms loss 2%":                      {Delay: 40 * ms, Jitter: 20 * ms, Loss: 2 * Percent},
		"tc qdisc add dev eth0 root netem Delay 40000": {Delay: 40 * ms},
		"delay 0.1s 10msec 25% distribution normal":    {Delay: 100 * ms, Jitter: 10 * ms, JitterCorrelation: 25 * Percent, Distribution: Normal},
		"loss random 0.3 25 duplicate 1% corrupt .5%":  {Loss: 3 * Percent / 10, LossCorrelation: 25 * Percent, Duplicate: Percent, Corrupt: Percent / 2},
		"loss gemodel 1%":                              {BadEnter: Percent, BadLeave: 99 * Percent},
		"loss gemodel 1% 10% 70% 0.1%":                 {BadEnter: Percent, BadLeave: 10 * Percent, BadSurvival: 30 * Percent, Loss: Percent / 10},
		"loss state 1% 20%":                            {BadEnter: Percent, BadLeave: 20 * Percent},
		"delay 10ms reorder 25% 50% gap 5":             {Delay: 10 * ms, Reorder: 25 * Percent, ReorderCorrelation: 50 * Percent, ReorderGap: 5},
		"rate 1Mbit limit 20":                          {Rate: 1e6, Overhead: 14, Queue: 20},
		"rate 10kbps -14":                              {Rate: 80_000},
	} {
		if p, err := ParseNetem(options); err != nil || p.From1.Conditions != want || p.From2.Conditions != want {
			t.Errorf("%q: got %+v, %v", options, p.From1, err)
		}
	}
	for options, want := range map[string]string{
		"":                               "no options",
		"slot 1ms 2ms":                   `"slot" is not modelled`,
		"loss 1% ecn":                    `"ecn" is not modelled`,
		"loss state 1 2 3":               "more than two states",
		"rate 5kbit 20 100 5":            "cell size",
		"delay 40 ms":                    `unexpected word "ms"`,
		"delay":                          "delay needs a time",
		"delay 4min":                     `not "4min"`,
		"loss 120%":                      "loss is 120%",
		"reorder 25%":                    "reorder needs a delay",
		"delay 1ms distribution pareto":  "needs a delay and a jitter",
		"delay 9ms 1ms distribution zip": `unknown distribution "zip"`,
	} {
		_, err := ParseNetem(options)
		wantError(t, options, err, want)
	}
}

func TestWarnings(t *testing.T) {
	trace := func(interval Duration, delays ...int32) Profile {
		return Profile{Trace: &Trace{Interval: interval, DelaysUS: delays}}
	}
	for want, p := range map[string]Profile{
		"longest gap lasts 300ms":                                trace(100*ms, LostProbe, 5, LostProbe, LostProbe),
		"first as long as the time-out of 250ms begins 400ms in": trace(100*ms, 5, LostProbe, 5, 5, LostProbe, LostProbe, LostProbe, 5, LostProbe, LostProbe, LostProbe, LostProbe, 5),
		"begins 200ms in":                                        trace(100*ms, LostProbe, 5, LostProbe, LostProbe),
		"never freezes":                                          {Peer1: Peer{FreezeEvery: 1000 * ms}},
		"too sparse":                                             trace(1000*ms, 5),
		"outage at 1s lasts 2s":                                  {From2: Path{Phases: []Phase{{Start: 1000 * ms, Duration: 2000 * ms, Loss: new(Always)}}}},
		"more than the delay":                                    Symmetric(Conditions{Jitter: ms}),
		"correlated loss":                                        Symmetric(Conditions{Loss: Percent, LossCorrelation: Percent}),
		"queue will fill":                                        Symmetric(Conditions{Rate: 9600}),
		"peer 2's freeze":                                        {Peer2: Peer{FreezeFor: 300 * ms}},
	} {
		if got := p.Warnings(250 * time.Millisecond); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want one warning of %q", got, want)
		}
	}
	if got := trace(100*ms, 5, LostProbe, LostProbe).Warnings(250 * time.Millisecond); got != nil {
		t.Errorf("a short gap gave %q", got)
	}
}

// usable fails if a profile that a parser accepted breaks a link.
func usable(t *testing.T, p Profile) {
	for i, fate := range fates(newLink(t, p, 2, Options{}), 50) {
		if fate.Arrival < 0 {
			t.Fatalf("packet %d arrives before it was sent", i)
		}
	}
	p.Warnings(time.Second)
}

func FuzzParseProfile(f *testing.F) {
	sample, err := os.ReadFile("testdata/profile-v1.toml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := ParseProfile(data); err == nil {
			usable(t, p)
		}
	})
}

func FuzzParseNetem(f *testing.F) {
	f.Add("delay 40ms 20ms 25% distribution pareto loss gemodel 1 2 3 4 reorder 5% gap 2 rate 1mbit 4 limit 9")
	f.Fuzz(func(t *testing.T, options string) {
		if p, err := ParseNetem(options); err == nil {
			usable(t, p)
		}
	})
}

func TestAnEmptyFileIsNotAPerfectLink(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.toml")
	if err := os.WriteFile(path, []byte("\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := ReadProfile(path)
	wantError(t, path, err, "is empty")
}
