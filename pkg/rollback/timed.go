package rollback

import "time"

// Timing is the host's time for one shown frame and the operations that led up to it.
type Timing struct {
	Frame                               int
	Shown, Silent, Save, Load, Checksum time.Duration
}

// Timed returns game with a stopwatch on it. elapsed reads a monotonic clock, and
// report is called after each shown frame, from the goroutine that runs the game.
// Nothing measured reaches the match.
func Timed(game Game, elapsed func() time.Duration, report func(Timing) error) Game {
	return &timed{game: game, elapsed: elapsed, report: report}
}

type timed struct {
	game    Game
	elapsed func() time.Duration
	report  func(Timing) error
	timing  Timing
}

func (t *timed) Run(ops []Op, sums []uint64) (_ []uint64, err error) {
	for i, op := range ops {
		start := t.elapsed()
		if sums, err = t.game.Run(ops[i:i+1], sums); err != nil {
			return sums, err
		}
		switch took := t.elapsed() - start; {
		case op.Kind == OpSave:
			t.timing.Save += took
		case op.Kind == OpLoad:
			t.timing.Load += took
		case op.Kind == OpChecksum:
			t.timing.Checksum += took
		case !op.Shown:
			t.timing.Silent += took
		default:
			t.timing.Frame, t.timing.Shown = op.Frame, took
			if err := t.report(t.timing); err != nil {
				return sums, err
			}
			t.timing = Timing{}
		}
	}
	return sums, nil
}
