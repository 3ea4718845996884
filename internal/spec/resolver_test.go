package spec

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/pkg/impair"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func arenaWith(changes ...string) Settings {
	given := Settings{{"sim", "arena"}}
	for _, change := range changes {
		name, value, _ := strings.Cut(change, "=")
		given = append(given, Setting{name, value})
	}
	return given
}

func TestEveryRowIsWhole(t *testing.T) {
	var names []string
	for _, row := range Table() {
		_, needed := Find(row.Needs)
		if slices.Contains(names, row.Name) || !slices.Contains(Topics(), row.Topic) || row.take == nil && row.set == nil ||
			row.Needs != "" && !needed || (row.Form == Switch) == strings.Contains(row.Usage, "`") {
			t.Errorf("%+v", row)
		}
		names = append(names, row.Name)
	}
	for _, entry := range entries(impair.Peer{}) {
		if !slices.Contains(names, flagName(entry.Name)) {
			t.Errorf("the cost model's %s has no row", entry.Name)
		}
	}
}

func TestTheMoreParticularSettingWinsInAnyOrder(t *testing.T) {
	r := Resolver{Folder: t.TempDir()}
	write(t, filepath.Join(r.Folder, "costs.json"), `{"frame_us": 2000, "save_us": 30}`)
	given := arenaWith("frame-cost=1ms,3ms", "costs=costs.json", "set=save_cost=9ms", "set=loss=4%", "profile=wifi")
	for range 2 {
		job, err := r.Match(given)
		if s := job.Spec; err != nil || s.Get("frame-cost") != "1ms,3ms" || s.Profile.Peer2.SaveCost != 30_000 || s.Get("loss") != "4%" {
			t.Errorf("%+v: %v", s.Profile, err)
		}
		slices.Reverse(given)
	}
}

func TestAFilesNameMayHoldCommas(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "home, evening.toml", `delay = "7ms"`)
	write(t, "a,b.json", `{"frame_us": 2000}`)
	write(t, "wifi,lan", `delay = "9ms"`)
	var r Resolver
	jobs, err := r.Matches(arenaWith("profile=lan,home, evening.toml", `profile="wifi,lan"`, "costs=a,b.json"))
	if err != nil || len(jobs) != 3 || jobs[1].Spec.Get("delay") != "7ms" || jobs[2].Spec.Get("delay") != "9ms" || jobs[0].Spec.Get("frame-cost") != "2ms" {
		t.Fatalf("%+v: %v", jobs, err)
	}
	again, err := r.Matches(arenaWith("profile="+jobs[2].Origin.Link[1], "costs=a,b.json"))
	if err != nil || !reflect.DeepEqual(again[0].Spec, jobs[2].Spec) {
		t.Errorf("the repeat command gives %+v: %v", again, err)
	}
	if _, err := r.Matches(arenaWith("profile=wifi,lan")); err == nil || !strings.Contains(err.Error(), "and also a list") {
		t.Errorf("a name that reads both ways gives %v", err)
	}
}

func TestACommaInANumberIsNeverReadInSilence(t *testing.T) {
	var r Resolver
	if _, err := r.Match(arenaWith("skew-ppm=1,000")); err == nil || !strings.Contains(err.Error(), "without it") {
		t.Errorf("1,000 gives %v", err)
	}
	for value, warnings := range map[string]int{"1,500": 1, "-20,20": 0, "100,200": 0} {
		if job, err := r.Match(arenaWith("skew-ppm=" + value)); err != nil || len(job.Warnings) != warnings {
			t.Errorf("%s gives %q, %v", value, job.Warnings, err)
		}
	}
}

func TestOnlyAFaultInTheSettingsIsAnError(t *testing.T) {
	for change, usage := range map[string]bool{
		"trace-one-way=true": true, "netem=slot 1ms": true, "loss=200%": true, "rom=x.sfc": true, "duration=-1s": true,
		"profile=absent": false, "bot=absent.toml": false, "costs=absent.json": false,
	} {
		_, err := new(Resolver).Match(arenaWith(change))
		if _, is := errors.AsType[*Error](err); err == nil || is != usage {
			t.Errorf("%s gives %#v", change, err)
		}
	}
}
