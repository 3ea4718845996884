package verify

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/sim/libretro/coretest"
)

func TestMain(m *testing.M) { coretest.Main(m) }

func coreJob(t *testing.T, source sim.Source) Job {
	job := Job{Game: fixtures.Must(games.Open(source)), MatchFrames: 400, trustShortMatch: true, Folder: func() (string, error) { return t.TempDir(), nil }}
	for frame := range uint16(30) {
		job.Inputs = append(job.Inputs, sim.Inputs{frame << 8, 0x10})
	}
	return job
}

// verdicts is each check that did not pass, with its ranges and what it reached.
func verdicts(report Report) string {
	var words []string
	for _, check := range report.Checks {
		switch f := check.Finding; {
		case check.Verdict == Skipped:
			words = append(words, "-"+check.Name)
		case f == nil && check.Verdict == Failed:
			words = append(words, check.Name)
		case f == nil:
		case f.Harmless && f.Scattered:
			words = append(words, check.Name+":scattered")
		case f.Harmless:
			words = append(words, check.Name+":"+f.Ranges.String())
		case f.Doubt != "":
			words = append(words, check.Name+":doubt")
		case f.SoundAffected:
			words = append(words, check.Name+":sound")
		case f.RAMAffected && f.PictureAffected:
			words = append(words, check.Name+":game")
		default:
			words = append(words, check.Name+":half")
		}
	}
	return strings.Join(words, " ")
}

func TestEachFaultOfACoreGetsItsOwnCause(t *testing.T) {
	t.Parallel()
	// They mostly wait for the clock, so all run at once.
	var cases sync.WaitGroup
	defer cases.Wait()
	for _, c := range []struct {
		fault, verdicts, flags string
		safe                   bool
	}{
		{"none", "", "", true},
		{"dupe", "", "", true},
		{"grow", "", "", true},
		{"stamp", "processes:0xc-0xf", "--checksum-exclude 0xc-0xf", true},
		{"litter", "processes:scattered", "--checksum-ram", true},
		{"seed", "processes:game", "", false},
		{"clock", "processes:game -silent -rollback -restore -saving", "", false},
		{"count-drawn", "silent:0x10", "--checksum-exclude 0x10", true},
		{"skip", "silent:game", "--core-draw-all", true},
		{"forget", "rollback:game restore:game", "", false},
		{"forget-fresh", "restore:game", "", false},
		{"save", "saving:game", "", false},
	} {
		job := coreJob(t, coretest.Source(t, "test_fault="+c.fault))
		cases.Go(func() {
			report, err := Run(t.Context(), job)
			if err != nil {
				t.Errorf("%s: %v", c.fault, err)
			} else if got := verdicts(report); got != c.verdicts || strings.Join(report.Advice.Flags, " ") != c.flags || report.Advice.Safe != c.safe {
				t.Errorf("%s: got %q and %+v, want %q and %q", c.fault, got, report.Advice, c.verdicts, c.flags)
			}
		})
	}
}

func TestADesyncIsNeverCalledHarmless(t *testing.T) {
	t.Parallel()
	// Each case starts dozens of processes, so only these run every time.
	quick := []string{"CLOCK_NOT_LOADED", "HURT_BY_SKIPPING", "LATE_COMBO", "FRAMES_DRAWN", "TUNE_NOT_SAVED", "FROZEN_AFTER_LOAD"}
	var cases sync.WaitGroup
	defer cases.Wait()
	for _, c := range []struct {
		fault, exclude, verdicts, flags string
		verdict                         Safety
	}{
		{"NONE", "", "", "", Safe},
		{"COMBO", "", "rollback:doubt restore:doubt", "", Unknown},
		{"COMBO", "0x8-0xb", "rollback:doubt restore:doubt", "", Unknown},
		{"HEALTH_NOT_LOADED", "", "rollback:doubt restore:doubt", "", Unknown},
		{"CLOCK_NOT_ROLLED_BACK", "", "rollback:doubt restore:doubt", "", Unknown},
		{"CLOCK_NOT_LOADED", "", "rollback:doubt restore:doubt", "", Unknown},
		{"DICE_FROM_TIME", "", "processes:doubt", "", Unknown},
		{"HURT_BY_SKIPPING", "", "silent:doubt", "--core-draw-all", Safe},
		{"LATE_FUSE", "", "silent:doubt", "--core-draw-all", Safe},
		{"LATE_COMBO", "", "match", "", Unsafe},
		{"SAVES_KEPT", "", "saving:0x14-0x17", "--checksum-exclude 0x14-0x17", Safe},
		{"SAVES_KEPT", "0x14", "saving:0x14-0x17", "--checksum-exclude 0x14-0x17", Safe},
		{"SAVES_KEPT", "0x14-0x17", "", "--checksum-exclude 0x14-0x17", Safe},
		{"LOADS_KEPT", "", "rollback:0x14-0x17", "--checksum-exclude 0x14-0x17", Safe},
		{"SAVES_BIG_ENDIAN", "", "saving:0x14-0x17", "--checksum-exclude 0x14-0x17", Safe},
		{"FRAMES_DRAWN", "", "silent:0x14-0x17", "--checksum-exclude 0x14-0x17", Safe},
		{"TIME_OF_SAVE", "", "processes:0x14-0x17", "--checksum-exclude 0x14-0x17", Safe},
		{"TUNE_NOT_SAVED", "", "rollback:sound restore:sound", "", Unsafe},
		{"LEFT_MUTED", "", "rollback:sound restore:sound", "", Unsafe},
		{"MUTED_BY_SKIPPING", "", "silent:sound", "--core-draw-all", Safe},
		{"FILTER_NOT_SAVED", "", "", "", Safe},
		{"FROZEN_AFTER_LOAD", "", "rollback:half restore:half", "", Unsafe},
		{"BLACK_AFTER_LOAD", "", "rollback:half restore:half", "", Unsafe},
	} {
		if !fixtures.Long() && !slices.Contains(quick, c.fault) {
			continue
		}
		source := coretest.Duel(t, c.fault)
		if err := source.Core.Exclude.UnmarshalText([]byte(c.exclude)); err != nil {
			t.Fatal(err)
		}
		job := coreJob(t, source)
		cases.Go(func() {
			report, err := Run(t.Context(), job)
			if err != nil {
				t.Errorf("%s: %v", c.fault, err)
			} else if got, a := verdicts(report), report.Advice; got != c.verdicts || strings.Join(a.Flags, " ") != c.flags || a.Verdict != c.verdict || a.Safe != (c.verdict == Safe) {
				t.Errorf("%+v: got %q and %+v", c, got, a)
			}
		})
	}
}

func TestASlowCounterIsExcludedWhole(t *testing.T) {
	t.Parallel()
	job := coreJob(t, coretest.Duel(t, "SECONDS_DRAWN"))
	job.Inputs, job.Checks = slices.Repeat(job.Inputs, 7), []string{checkSilent}
	if got := verdicts(fixtures.Must(Run(t.Context(), job))); got != "silent:0x14-0x17" {
		t.Errorf("got %q", got)
	}
}

func TestTheSameSoundShiftedInTimeIsNotNoticed(t *testing.T) {
	const samples, frames = 800, 16
	rapid.Check(t, func(t *rapid.T) {
		period, shift := rapid.IntRange(4, 400).Draw(t, "period"), rapid.IntRange(0, 400).Draw(t, "shift")
		volume := rapid.IntRange(500, 30000).Draw(t, "volume")
		tone := func(from, volume int) soundLevel {
			var sound []int16
			for i := range samples {
				level := int16(volume * ((from+i)%period*2/period*2 - 1))
				sound = append(sound, level, level)
			}
			return levelOf(sound)
		}
		var shifted, halved listener
		for frame := range frames {
			plain := tone(frame*samples, volume)
			shifted.hear(plain, tone(frame*samples+shift, volume))
			halved.hear(plain, tone(frame*samples, volume/2))
		}
		if shifted.noticed() || !halved.noticed() {
			t.Fatalf("shifted %+v, halved %+v", shifted, halved)
		}
	})
}

func TestAgainstAnotherBuildOfACore(t *testing.T) {
	source := coretest.Source(t)
	job := coreJob(t, source)
	job.Checks = []string{checkSilent}
	theirs := fixtures.Must(Run(t.Context(), job)).Fingerprint

	source.Core.Path = coretest.Build(t, "-DBUILD=1")
	job = Job{Game: fixtures.Must(games.Reopen(theirs.Game, source, theirs.Start)), Inputs: sim.FirstWords(theirs.Frames())}
	report := fixtures.Must(Against(t.Context(), job, theirs))
	if got := verdicts(report); got != "state" || report.Advice.Flags[0] != "--checksum-ram" || report.Advice.Verdict != Unknown {
		t.Errorf("only the layout differs, yet: %q, %+v", got, report.Advice)
	}
	job.Fault = &sim.Fault{Frame: 9, Field: "state[4]"}
	if report = fixtures.Must(Against(t.Context(), job, theirs)); verdicts(report) != "state ram picture" || report.Advice.Safe {
		t.Errorf("the game differs, yet: %q, %+v", verdicts(report), report.Advice)
	}
}
