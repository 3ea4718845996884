package udp

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/predict/external"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// guessWith gives a side a program that always guesses wrong, and does something when it first sees player 2.
func (s *side) guessWith(then string) *external.Program {
	if _, err := exec.LookPath("sh"); err != nil {
		s.t.Skip("needs sh")
	}
	script := `read -r l; printf 'hello 1 predictor\nname Wrong\nready\n'; while read -r verb stream n; do
		[ "$verb $stream" = 'seen 2' ] && ` + then + `
		[ $verb = guess ] || continue
		l=guess; while [ $((n -= 1)) -ge 0 ]; do l="$l fff0"; done; echo $l
	done`
	program := fixtures.Must(external.Open(shellescape.QuoteCommand([]string{"sh", "-c", script}), "", 0, 1))
	s.Predictors[s.Player-1], s.Spec.Players[s.Player-1].Predictor = program, program.Label
	return program
}

func TestAProgramPredictsForItsOwnSide(t *testing.T) {
	t.Parallel()
	host, guest := newNetwork().pair(t, "frames=30", "bot=idle", "delay=50ms")
	program := host.guessWith("true")
	playOut(host, guest)
	mustAgree(host, guest)
	if got := guest.result.Config.Get("predictor"); got != program.Label+",repeat-last" || host.figures().Rollbacks == 0 || guest.figures().Rollbacks > 0 {
		t.Errorf("%s, with %d and %d rollbacks", got, host.figures().Rollbacks, guest.figures().Rollbacks)
	}
}

func TestAFailingPredictorEndsBothSides(t *testing.T) {
	t.Parallel()
	host, guest := newNetwork().pair(t, "delay=50ms")
	host.guessWith("echo no idea >&2 && exit 1")
	playOut(host, guest)
	log := fixtures.Must(rundir.Open(host.Folder))
	defer log.Close()
	if logged := fixtures.Must(log.Summarize()); !strings.Contains(fmt.Sprint(host.err), "no idea") || !strings.Contains(logged.Reason, "no idea") {
		t.Errorf("%v, and the log says %q", host.err, logged.Reason)
	}
	guest.mustEnd(telemetry.Timeout) // as when any peer leaves
}

func TestAPredictorsLabelStartsNothing(t *testing.T) {
	host := newNetwork().side(t, hostAddress, "predictor=program:true@00")
	if playOut(host); !strings.Contains(fmt.Sprint(host.err), "whose command is not known here") {
		t.Error(host.err)
	}
}
