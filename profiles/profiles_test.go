package profiles

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snesbench/snesbench/pkg/impair"
)

func TestEveryFileIsAListedProfile(t *testing.T) {
	paths, _ := fs.Glob(files, "*.toml")
	for _, path := range paths {
		name := strings.TrimSuffix(path, ".toml")
		p, err := Load(name)
		if err != nil || p.Name != name || p.Description == "" || p.Source == "" || !slices.Contains(BuiltIn(), name) {
			t.Errorf("%s: %+v, %v", name, p, err)
		}
		if warnings := p.Warnings(10 * time.Second); warnings != nil {
			t.Errorf("%s: %q", name, warnings)
		}
	}
	if len(paths) != len(BuiltIn()) {
		t.Errorf("%d files for %d names", len(paths), len(BuiltIn()))
	}
}

func TestProfilesMeetTheFiguresOfTheirSources(t *testing.T) {
	const us = time.Microsecond
	for name, want := range map[string]impair.Figures{
		"natural":          {},
		"delay20":          {Median: 40_000 * us, P99: 40_000 * us},
		"jitter30":         {Median: 60_000 * us, P99: 85_800 * us},
		"loss2":            {Loss: 396 * impair.Percent / 100},
		"combined":         {Median: 80_000 * us, P99: 115_000 * us, Loss: 396 * impair.Percent / 100},
		"transcontinental": {Median: 266_000 * us, P99: 274_600 * us},
		"lan":              {Median: 500 * us, P99: 672 * us},
		"wifi":             {Median: 56_000 * us, P99: 95_000 * us},
		"cellular":         {Median: 18_000 * us, P99: 33_000 * us},
		"satellite":        {Median: 23_800 * us, P99: 53_700 * us, Loss: 18 * impair.Percent / 100},
		"outage":           {Median: 33_700 * us, P99: 63_500 * us, Loss: 65 * impair.Percent / 10},
	} {
		p, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		got := p.Measure(4242).RoundTrip
		if (got.Median-want.Median).Abs() > want.Median/50 || (got.P99-want.P99).Abs() > want.P99/50 ||
			max(got.Loss-want.Loss, want.Loss-got.Loss) > min(want.Loss/3, impair.Percent/4) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestUnknownNameListsTheProfiles(t *testing.T) {
	if _, err := Load("wify"); err == nil || !strings.Contains(err.Error(), "wifi, cellular") {
		t.Errorf("got %v", err)
	}
}
