package files

import (
	"fmt"
	"strings"
	"testing"
)

func TestTOMLPastItsLimitsIsRefused(t *testing.T) {
	const many = 200_000
	parts := strings.Repeat("a.", many)
	var tables strings.Builder
	for i := range maxNames + 1 {
		fmt.Fprintf(&tables, "[t%d]\n", i)
	}
	for text, want := range map[string]string{
		tables.String():                             "different keys",
		parts + "a = 1":                             "line 1: a key has more than",
		"\n[" + parts + "a]":                        "line 2: a key has more than",
		"x = {" + parts + "a = 1}":                  "a key has more than",
		strings.Repeat(`"a" . 'b' . `, many):        "a key has more than",
		`x = '''\'''` + "\n" + parts:                "line 2: a key has more than",
		"x = " + strings.Repeat("[", many):          "nest deeper",
		"x = " + strings.Repeat("{a=", many):        "nest deeper",
		strings.Repeat("[[a]]\n", many):             "keys",
		strings.Repeat("a=1\n", many):               "keys",
		"x = [" + strings.Repeat("{},", many) + "]": "keys",

		"# " + parts + "\nx = 1":                     "",
		`x = "\"` + parts + `"`:                      "",
		"x = '''\n" + parts + "'''''\ny = '[[[.'":    "",
		"x = [" + strings.Repeat("1.5,", many) + "]": "",
	} {
		var into map[string]any
		if err := DecodeTOML([]byte(text), &into); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.30q gives %.200v, want %q", text, err, want)
		}
	}
}

func TestALargeFileOfUnknownKeysIsRefusedWithoutListingThem(t *testing.T) {
	type conditions struct {
		Loss string `toml:"loss_rate,omitempty"`
	}
	var into struct {
		Phase []struct {
			conditions
			From1  *conditions
			Labels map[string]int
		}
	}
	known := strings.Repeat("[[phase]]\nloss_rate = '1%'\nfrom1.loss_rate = '2%'\nlabels.any = 1\n", 1000)
	if err := DecodeTOML([]byte(known), &into); err != nil || len(into.Phase) != 1000 {
		t.Fatal(err)
	}
	err := DecodeTOML([]byte(known+strings.Repeat("[[phase]]\nfrom1.x = 1\n", 1000)), &into)
	if fmt.Sprint(err) != `unknown key "phase.from1.x"` {
		t.Error(err)
	}
}

func TestTOMLWithOnlyCarriageReturnsNamesThem(t *testing.T) {
	var into map[string]any
	if err := DecodeTOML([]byte("a = 1\r\n# two\rb = 2\r"), &into); !strings.Contains(fmt.Sprint(err), "line 2 ends in a carriage return") {
		t.Error(err)
	}
}
