package spec

import (
	"reflect"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
)

func TestARepeatCommandGivesTheSameRecordedLink(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a,b.up", "1\n9\n")
	write(t, "c.down", "4\n")
	for _, given := range []Settings{
		arenaWith("capacity=a,b.up", "trace_offset=random"),
		arenaWith("capacity=a,b.up,c.down", "profile=wifi-rough", "trace_offset=3ms"),
		arenaWith("capacity=c.down", "netem=delay 9ms 2ms 50%", "set=linux_rules=false"),
	} {
		job := fixtures.Must(new(Resolver).Match(given))
		var again Settings
		for args := job.Spec.Args(job.Origin); len(args) > 0; args = args[2:] {
			again = append(again, Setting{strings.TrimPrefix(args[0], "--"), args[1]})
		}
		if repeated, err := new(Resolver).Match(again); err != nil || job.Spec.Profile.Capacity == nil || !reflect.DeepEqual(repeated.Spec, job.Spec) {
			t.Errorf("%q repeats as %q: %v", given, again, err)
		}
	}
}
