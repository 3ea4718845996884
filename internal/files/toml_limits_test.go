package files

import (
	"fmt"
	"strings"
	"testing"
)

func TestTOMLPastItsLimitsIsRefused(t *testing.T) {
	const many = 200_000
	parts := strings.Repeat("a.", many)
	for text, want := range map[string]string{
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
