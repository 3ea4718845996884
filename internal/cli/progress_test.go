package cli

import (
	"strings"
	"testing"
	"time"
)

func TestTheProgressLineFitsAndTellsTheTimeLeft(t *testing.T) {
	b := progressBar{label: "wifi", unit: "frames", total: 400}
	for columns, want := range map[int]string{
		62: "wifi [==      ] 100 of 400 frames, 50 a second, about 6s left",
		40: "wifi 100 of 400 frames, 50 a second, about 6s left",
	} {
		if got := b.line(100, 2*time.Second, columns-1); got != want {
			t.Errorf("in %d columns: %q, not %q", columns, got, want)
		}
	}
	progress{&b}.expect(time.Minute)
	if got := b.line(100, 2*time.Second, 80); !strings.HasSuffix(got, "about 1m0s left") {
		t.Errorf("%q ignores the work's own estimate", got)
	}
}

func TestAFinishedProgressBarLeavesABlankLine(t *testing.T) {
	var screen strings.Builder
	p := progress{&progressBar{label: "a long name", unit: "runs", total: 2, terminal: &screen, columns: func() int { return 9 }, began: time.Now()}}
	p.set(1)
	p.finish()
	p.bar.drawn = time.Time{}
	p.set(2)
	if want := "\ra long n\r        \r"; screen.String() != want {
		t.Errorf("wrote %q, not %q", screen.String(), want)
	}
}
