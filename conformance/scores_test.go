package conformance

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"text/tabwriter"

	"github.com/snesbench/snesbench/internal/fixtures"
)

// emulators are the names in the table's "agreed" column.
var emulators = [...]string{"bsnes", "mesens", "snes9x"}

type score struct {
	rows, passed, skipped int
	others                [len(emulators)]int
}

// scoreboard counts TestROMs' results by suite: a tier and the repository that its ROMs come from.
type scoreboard struct {
	sync.Mutex
	suites map[string]score
}

var scores = scoreboard{suites: map[string]score{}}

func (b *scoreboard) record(t *testing.T, r row) {
	b.Lock()
	defer b.Unlock()
	for _, suite := range []string{r.tier + "\t" + r.repo, "total\t"} {
		s := b.suites[suite]
		s.rows++
		if t.Skipped() {
			s.skipped++
		} else if !t.Failed() {
			s.passed++
		}
		for i, name := range emulators {
			if strings.Contains(r.agreed, name) {
				s.others[i]++
			}
		}
		b.suites[suite] = s
	}
}

func TestMain(m *testing.M) {
	m.Run()
	if !fixtures.Long() || len(scores.suites) == 0 {
		return
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "tier\tsuite\trows\tsnesbench\tskipped\tbsnes\tMesen-S\tSnes9x")
	for _, suite := range slices.Sorted(maps.Keys(scores.suites)) {
		s := scores.suites[suite]
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\n", suite, s.rows, s.passed, s.skipped, s.others[0], s.others[1], s.others[2])
	}
	table.Flush()
}
