package scenario

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/sim"
)

const twoVariables = `{"info": {"a": {"address": 8257536, "type": "|u1"}, "b": {"address": "wram[1]", "type": "<i2"}}}`

func open(t *testing.T, data, rules string) (*Scenario, error) {
	t.Helper()
	folder := t.TempDir()
	for name, text := range map[string]string{dataName: data, scenarioName: rules} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return Open(&sim.Game{}, folder, "")
}

func TestNumbersAreDecodedByTheirType(t *testing.T) {
	bytes := []byte{0x81, 0x02, 0x03, 0x04}
	for text, want := range map[string]int64{
		"|u1": 0x81, "|i1": -127, "<u2": 0x0281, ">u2": 0x8102, ">i2": -0x7efe, "=u3": 0x030281,
		">d2": 8102, "<d4": 4030281, ">n4": 1234, "><u4": 0x02810403, "<>u4": 0x03048102,
	} {
		if n, err := parseNumber(text); err != nil || n.decode(bytes) != want {
			t.Errorf("%s is %#x, not %#x: %v", text, n.decode(bytes), want, err)
		}
	}
}

func TestRewardsFollowChangesAndEndingsValues(t *testing.T) {
	s, err := open(t, "\ufeff"+twoVariables+"\r\n", `{
		"reward": {"variables": {"a": {"reward": 2, "penalty": 0.5}}, "time": {"penalty": 1}},
		"done": {"condition": "all", "variables": {"a": {"op": "Zero"}},
			"nodes": {"low": {"variables": {"b": {"op": "less-than", "reference": 3}}}}}}`)
	if err != nil {
		t.Fatal(err)
	}
	rewards := []float64{s.Reward(1, []int64{4, 0}, []int64{7, 0}), s.Reward(1, []int64{4, 0}, []int64{0, 0}), s.Reward(2, []int64{4, 0}, []int64{7, 0})}
	if !slices.Equal(rewards, []float64{5, -3, 0}) {
		t.Errorf("the rewards are %v", rewards)
	}
	for now, want := range map[[2]int64]bool{{0, 2}: true, {0, 3}: false, {1, 2}: false} {
		if s.Done(now[:], now[:]) != want {
			t.Errorf("at %v, done is not %v", now, want)
		}
	}
}

func TestWhatWouldChangeARewardInSilenceIsRefused(t *testing.T) {
	for rules, want := range map[string]string{
		`{"reward": {"variables": {"a": {"penalty": null}}}}`: "has a null",
		`{"rewrad": {}}`:                                     "unknown key",
		`{"reward": {"variables": {"c": {}}}}`:               `no variable "c"`,
		`{"reward": {"script": "lua:f"}}`:                    "Lua",
		`{"done": {"variables": {"a": {"op": "same"}}}}`:     "is not an op",
		`{"done": {"variables": {"a": {"reference": 3}}}}`:   "no op",
		`{"done": {"variables": {"a": {"reference": "3"}}}}`: "line 1: done.variables.reference",
		`{"actions": [[["turbo"]]]}`:                         "no button",
		"{\n\"crop\": [1,\n}":                                "line 3",
	} {
		if _, err := open(t, twoVariables, rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", rules, err)
		}
	}
	if _, err := open(t, `{"info": {"a": {"address": "8257536", "type": "|u1"}}}`, "{}"); err == nil || !strings.Contains(err.Error(), "in quotes") {
		t.Errorf("an address in quotes gives %v", err)
	}
}
