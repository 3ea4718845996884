package recipe

import (
	"strings"
	"testing"
)

func TestARangeThatMissesItsEndSaysSo(t *testing.T) {
	for text, want := range map[string]string{
		`timeout = "0.5s..2s"`: "stops at 1.5s", `input_delay = "0..9 by 2"`: "stops at 8", `timeout = "0.5s..2s by 0.5s"`: "",
	} {
		r := Recipe{Text: []byte(text)}
		err := r.parse()
		if got := strings.Join(r.Warnings, ""); err != nil || !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s gives %q, %v", text, got, err)
		}
	}
}
