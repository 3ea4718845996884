package netcode_test

import (
	"math"
	"regexp"
	"testing"

	"al.essio.dev/pkg/shellescape"

	"github.com/snesbench/snesbench/internal/fixtures"
)

// faulty is the engine with lines of its answers replaced.
func faulty(patternsAndReplacements ...string) string {
	return "netcode-cmd=test-netcode " + shellescape.QuoteCommand(patternsAndReplacements)
}

func TestAFaultyNetcodeIsReportedAsWhatItIs(t *testing.T) {
	const failure = "error"
	for _, c := range []struct{ pattern, replacement, outcome, reason string }{
		{`^confirmed .*`, "confirmed 999", "desync", `confirmed (a wrong input: frame \d+ ran with \w{4} for player \d, who pressed \w{4}|frame \d+ before)`},
		{`^step .*`, "step 0000 0000", "desync", `ran frame \d+ with 0000 for its own player, who pressed`},
		{`^done`, "", "timeout", `never ended: it was still playing 1s after`},
		{`^next .*`, "next never", "timeout", `waited 1s for frame 0`},
		{`^next .*`, "next 0", "timeout", `never lets time pass`},
		{`^send .*`, "", "timeout", `waited 1s for frame 1`},
		{`^confirmed 20$`, "confirmed 20\ndone", "timeout", `ended with 20 of the 120 frames`},
		{`^confirmed 20$`, "quit out of \x1b luck", "timeout", `gave up at frame \d+: "out of . luck"`},
		{`^confirmed .*`, "", failure, `shows frame 8 with 9 frames unconfirmed, and the prediction limit is 8`},
		{`^slots .*`, "slots 1", failure, `names slot 1, and asked for 1 slots`},
		{`^slots .*`, "slots 99999", failure, `the limit is 2048`},
		{`^slots .*`, "$0\nsave 0", failure, `not to a waking`},
		{`^save .*`, "", failure, `reads slot \d+ before saving it`},
		{`^step .*`, "$0\n$0", failure, `goes on after showing frame 0`},
		{`^load .*`, "$0\n$0", failure, `stops a rollback at frame`},
		{`^send .*`, "send -", failure, `packet of 0 bytes`},
		{`^next `, "send 00\nnext ", failure, `never ends its handshake`},
		{`^step .*`, "step 1", failure, `should be "step INPUT INPUT`},
		{`^next .*`, "next soon", failure, `should be "next TICK`},
		{`^confirmed 20$`, "error no memory", failure, `gave up: no memory`},
	} {
		result, err := play(t, "frames=120", "delay=60ms", "timeout=1s", "bot=masher", faulty(c.pattern, c.replacement))
		outcome, reason := string(result.Outcome), result.Reason
		if err != nil {
			outcome, reason = failure, err.Error()
		}
		if outcome != c.outcome || !regexp.MustCompile(c.reason).MatchString(reason) {
			t.Errorf("with %q for %q: %s: %s", c.replacement, c.pattern, outcome, reason)
		}
	}
}

func TestStallsThatANetcodeSleepsThroughAreCounted(t *testing.T) {
	// Every tick but the first is put off until 2 s.
	result := fixtures.Must(play(t, "frames=2", faulty(`^next [1-9]\d{7} `, "next 2000000000 ")))
	if peer := result.Peers[0]; result.Outcome != "completed" || math.Abs(float64(peer.Stalls)-119) > 1 {
		t.Errorf("%s with %d stalls in a freeze of %v ms", result.Outcome, peer.Stalls, peer.LongestFreezeMS)
	}
}

func TestLateFramesFollowTheOperationsThatWereAskedFor(t *testing.T) {
	settings := []string{"frames=60", "frame-cost=1ms", "save-cost=10ms"}
	once := fixtures.Must(play(t, append(settings, faulty())...)).Peers[0]
	twice := fixtures.Must(play(t, append(settings, faulty(`^save .*`, "$0\n$0"))...)).Peers[0]
	if once.LateFramesPerMinute != 0 || twice.LateFramesPerMinute < 2000 || twice.Saves != 2*once.Saves {
		t.Errorf("%d saves give %v late frames a minute, and %d give %v", once.Saves, once.LateFramesPerMinute, twice.Saves, twice.LateFramesPerMinute)
	}
}
