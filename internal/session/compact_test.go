package session

import (
	"reflect"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/profiles"
)

func TestTheCompactWireChangesOnlyTheBytes(t *testing.T) {
	for _, profile := range profiles.BuiltIn() {
		for _, more := range []string{"input-delay=1", "input-delay=auto,2/6@100 checksum-interval=7 corrupt=5% duplicate=5%", "prediction-limit=0 loss=20%"} {
			play := func(compact string) Result {
				var given spec.Settings
				for setting := range strings.FieldsSeq("sim=arena frames=1500 profile=" + profile + " compact-wire=" + compact + " " + more) {
					name, value, _ := strings.Cut(setting, "=")
					given = append(given, spec.Setting{Name: name, Value: value})
				}
				return fixtures.Must(Run(t.Context(), Job{Job: fixtures.Must(new(spec.Resolver).Match(given))}))
			}
			usual, compact := play("false"), play("true")
			for i := range compact.Peers {
				was, is := &usual.Peers[i], &compact.Peers[i]
				if is.BytesSent*10 > was.BytesSent*6 {
					t.Errorf("%s %s: %d bytes become %d", profile, more, was.BytesSent, is.BytesSent)
				}
				is.BytesSent, is.BandwidthKbps = was.BytesSent, was.BandwidthKbps
			}
			if !reflect.DeepEqual(usual.Summary, compact.Summary) {
				t.Errorf("%s %s: the figures differ:\n%+v\n%+v", profile, more, usual.Summary, compact.Summary)
			}
		}
	}
}
