package recipe

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func parse(text string) (*Recipe, error) {
	r := &Recipe{Text: []byte(text)}
	return r, r.parse()
}

func firstGrid(t *testing.T, text string) Grid {
	t.Helper()
	r, err := parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return r.Grids[0]
}

func TestAxes(t *testing.T) {
	for value, want := range map[string]string{
		`[1, 2.5, true, "auto"]`:         "1 2.5 true auto",
		`"0..3"`:                         "0 1 2 3",
		`"0 .. 7 step 3"`:                "0 3 6",
		`"0%..0.3% by 0.1%"`:             "0% 0.1% 0.2% 0.3%",
		`"0..40MS by 20"`:                "0ms 20ms 40ms",
		`"0..1s by 500ms"`:               "0ms 500ms 1000ms",
		`"30s..1.5m by 30s"`:             "30s 60s 90s",
		`"-100..100 by 100"`:             "-100 0 100",
		`{ from = 2, to = 6, step = 2 }`: "2 4 6",
		`["1..2", 8]`:                    "1 2 8",
		`["../a", "1..2.toml"]`:          "../a 1..2.toml",
	} {
		var got []string
		for _, choice := range firstGrid(t, "x = "+value).Axes[0].Choices {
			got = append(got, choice["x"])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", value, got, want)
		}
	}
}

func TestSeeds(t *testing.T) {
	for text, want := range map[string]string{
		`seeds = 3`: "[1 2 3]", `seeds = "3"`: "[1 2 3]", `seed = 3`: "[3]", `seeds = [9, "4..5"]`: "[9 4 5]",
		`seeds = "10..30 by 10"`: "[10 20 30]", `seed = "18446744073709551615"`: "[18446744073709551615]",
		`x = 1`: "[1 2 3 4 5 6 7 8 9 10]",
	} {
		seeds := firstGrid(t, text).Seeds
		got := make([]uint64, seeds.Count)
		for i := range got {
			got[i] = seeds.At(i)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

func TestSpellingAndOrderDoNotMatter(t *testing.T) {
	clean := firstGrid(t, "profile = ['lan', 'wifi']\ninput_delay = [1, 2]\nfrom1.delay = '5ms'\n")
	typed := firstGrid(t, "\ufeff[Grid]\r\nInput-Delay = '1..2'\r\n\r\nPROFILE = 'lan, wifi'\r\n[Grid.from1]\r\nDelay = ' 5ms'\r\n")
	if !reflect.DeepEqual(clean, typed) {
		t.Errorf("%+v\n%+v", clean, typed)
	}
}

func TestAGridOverridesWhatItInherits(t *testing.T) {
	g := firstGrid(t, `
profile = "all"
duration = "9s"
seeds = 4
[[grid]]
frames = 5
seed = 7
netem = "delay 1ms"
link = [{ name = "own", trace = "ping.txt" }, { name = "same" }]`)
	first, _ := g.Cell(0)
	second, baseline := g.Cell(1)
	want := "map[frames:5 link:own trace:ping.txt] map[frames:5 link:same netem:delay 1ms] 0 7"
	if got := fmt.Sprint(first, second, baseline, g.Seeds.At(0)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestEveryCombinationComesOnceWithItsBaseline(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes := rapid.SliceOfN(rapid.IntRange(2, 4), 3, 3).Draw(t, "sizes")
		along := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "compare")
		r, err := parse(fmt.Sprintf("a = '1..%d'\nb = '1..%d'\nc = '1..%d'\ncompare = %q", sizes[0], sizes[1], sizes[2], along))
		if err != nil {
			t.Fatal(err)
		}
		g, seen := r.Grids[0], map[string]bool{}
		for n := range g.Cells() {
			settings, baseline := g.Cell(n)
			seen[fmt.Sprint(settings)] = true
			settings[along] = "1"
			if base, _ := g.Cell(baseline); !reflect.DeepEqual(base, settings) {
				t.Fatalf("cell %d is compared with %v, not %v", n, base, settings)
			}
		}
		if len(seen) != sizes[0]*sizes[1]*sizes[2] || len(seen) != g.Cells() {
			t.Fatalf("%d different cells of %d", len(seen), g.Cells())
		}
	})
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		``:                                "the recipe is empty",
		`format = 2`:                      "has format 2",
		`x = [`:                           "line 1",
		`x = []`:                          "x: the list is empty",
		`x = [1, "0..2"]`:                 "1 is listed twice",
		`x = [[1, 2]]`:                    `"A,B"`,
		`x = "3..1"`:                      "must rise",
		`x = "1..3 by 0"`:                 "must rise",
		`x = "1ms..3s"`:                   "mixes ms and s",
		`x = "1..3s by 5ms"`:              "each number its unit",
		`x = "1%..3s by 1s"`:              "mixes % and s",
		`x = "0..999999"`:                 "limit of 100000 values",
		`x = "0..99999999999999999999"`:   "limit of 10000000 runs",
		`x = { to = 3 }`:                  "write a range",
		`seeds = 0`:                       "for one seed",
		`seeds = "-1..4"`:                 "whole numbers",
		`seeds = ["a"]`:                   "whole numbers",
		`keep = "all"`:                    `keep: use "summaries"`,
		`figures = ["speed"]`:             "unknown figure",
		`require = "fps"`:                 "require:",
		`compare = "x"`:                   "x is not an axis",
		`grid = 3`:                        "[[grid]]",
		"[axes]\nx = [1, 2]":              "put axes at the top",
		"[grid]\ntitle = 'a'":             "move it above",
		"a_b = 1\nA-B = 2":                "a_b is given twice",
		"profile = 'lan'\ntrace = 'a'":    "profile or trace, not both",
		"x = [1, 2]\ny = [{x=3}, {x=4}]":  "both decide x",
		"[[grid]]\n[[grid]]\nseeds = 'x'": "grid 2: seeds",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
