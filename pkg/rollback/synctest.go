package rollback

import "fmt"

// SyncError is a state that came out differently when it was reached again.
type SyncError struct {
	// Frame is the frame before which the states differ, and From the saved frame
	// that the second run started at.
	Frame, From  int
	First, Again uint64
}

func (e *SyncError) Error() string {
	return fmt.Sprintf("the state before frame %d was %016x, and %016x after a rollback to frame %d: "+
		"look for state that a save leaves out, or that depends on whether a frame is shown",
		e.Frame, e.First, e.Again, e.From)
}

// SyncTest checks that a game is safe for rollback, with no second peer. After
// each frame it goes back as far as the prediction limit allows, runs silently on
// wrong inputs, goes back again, and runs silently on the right ones. Each state
// must equal the one first shown; if not, the error is a *SyncError.
func SyncTest(settings Settings, game Game, sources [2]Source) error {
	if err := settings.Validate(); err != nil {
		return err
	}
	depth := max(settings.PredictionLimit, 1)
	t := syncTest{game: game, inputs: make([][2]uint16, depth+1), first: make([]uint64, depth+1)}
	t.ops = append(t.ops, Op{Kind: OpSave})
	for frame := range settings.Frames {
		t.inputs[t.slot(frame)] = [2]uint16{sources[0].Input(frame), sources[1].Input(frame)}
		t.advanceAndHash(frame, true)
		from := max(frame+1-depth, 0)
		t.load(from)
		for f := from; f <= frame; f++ {
			right, flip := t.inputs[t.slot(f)], ^settings.NeverPredict
			t.ops = append(t.ops, Op{Kind: OpAdvance, Frame: f, Inputs: [2]uint16{right[0] ^ flip, right[1] ^ flip}})
		}
		t.load(from)
		for f := from; f <= frame; f++ {
			t.advanceAndHash(f, false)
		}
		if err := t.check(from, frame+1); err != nil {
			return err
		}
	}
	return nil
}

type syncTest struct {
	game   Game
	inputs [][2]uint16 // by slot
	first  []uint64    // by slot: the checksum from the run that was shown
	ops    []Op
	sums   []uint64
}

func (t *syncTest) slot(frame int) int { return frame % len(t.first) }

func (t *syncTest) load(frame int) {
	t.ops = append(t.ops, Op{Kind: OpLoad, Slot: t.slot(frame), Frame: frame})
}

func (t *syncTest) advanceAndHash(frame int, shown bool) {
	t.ops = append(t.ops,
		Op{Kind: OpAdvance, Shown: shown, Frame: frame, Inputs: t.inputs[t.slot(frame)]},
		Op{Kind: OpSave, Slot: t.slot(frame + 1), Frame: frame + 1},
		Op{Kind: OpChecksum, Slot: t.slot(frame + 1), Frame: frame + 1})
}

// check runs the batch, which hashes the state before frame present and then,
// again, each of those after from.
func (t *syncTest) check(from, present int) (err error) {
	if t.sums, err = t.game.Run(t.ops, t.sums[:0]); err != nil {
		return err
	}
	t.ops = t.ops[:0]
	if want := 1 + present - from; len(t.sums) != want {
		return wrongChecksumCount(len(t.sums), want)
	}
	t.first[t.slot(present)] = t.sums[0]
	for i, again := range t.sums[1:] {
		frame := from + 1 + i
		if first := t.first[t.slot(frame)]; first != again {
			return &SyncError{Frame: frame, From: from, First: first, Again: again}
		}
	}
	return nil
}

func wrongChecksumCount(got, want int) error {
	return fmt.Errorf("the game returned %d checksums for a batch that asked for %d", got, want)
}
