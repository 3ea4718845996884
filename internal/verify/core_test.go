package verify

import (
	"strings"
	"sync"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/sim/libretro/coretest"
)

func TestMain(m *testing.M) { coretest.Main(m) }

func coreJob(t *testing.T, source sim.Source) Job {
	job := Job{Game: fixtures.Must(games.Open(source)), Folder: func() (string, error) { return t.TempDir(), nil }}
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
		{"forget-fresh", "restore:game", "", true},
		{"save", "saving:game", "", true},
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

func TestAgainstAnotherBuildOfACore(t *testing.T) {
	source := coretest.Source(t)
	job := coreJob(t, source)
	job.Checks = []string{checkSilent}
	theirs := fixtures.Must(Run(t.Context(), job)).Fingerprint

	source.Core.Path = coretest.Build(t, "-DBUILD=1")
	job = Job{Game: fixtures.Must(games.Reopen(theirs.Game, source, theirs.Start)), Inputs: theirs.Script()}
	report := fixtures.Must(Against(t.Context(), job, theirs))
	if got := verdicts(report); got != "state" || report.Advice.Flags[0] != "--checksum-ram" {
		t.Errorf("only the layout differs, yet: %q, %+v", got, report.Advice)
	}
	job.Fault = &sim.Fault{Frame: 9, Field: "state[4]"}
	if report = fixtures.Must(Against(t.Context(), job, theirs)); verdicts(report) != "state ram picture" || report.Advice.Safe {
		t.Errorf("the game differs, yet: %q, %+v", verdicts(report), report.Advice)
	}
}
