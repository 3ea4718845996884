package netcode

import (
	"errors"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/pkg/rollback"
)

func TestATimelineKnowsWhatTheGameHolds(t *testing.T) {
	save := func(slot int) rollback.Op { return rollback.Op{Kind: rollback.OpSave, Slot: slot} }
	load := func(slot int) rollback.Op { return rollback.Op{Kind: rollback.OpLoad, Slot: slot} }
	step := func(remote uint16) rollback.Op {
		return rollback.Op{Kind: rollback.OpAdvance, Inputs: [2]uint16{0, remote}}
	}
	guessed := []rollback.Op{save(0), step(0), save(1), step(0)}
	for _, c := range []struct {
		name      string
		confirmed int
		then      []rollback.Op
		want      string
	}{
		{"mended", 0, []rollback.Op{load(0), step(7), save(1), step(0), load(1), step(7)}, ""},
		{"never mended", 0, nil, "confirmed a wrong input: frame 0 ran with 0000 for player 2, who pressed 0007"},
		{"mended too late", 0, []rollback.Op{load(1), step(7)}, "confirmed a wrong input: frame 0"},
		{"a stale state", 0, []rollback.Op{load(0), step(7), step(0), load(1), step(7)}, "saved before a rollback"},
		{"a change of mind", 1, []rollback.Op{load(0), step(7)}, "after confirming it"},
	} {
		pads := &[2]pad{{source: func(int, []uint16) {}}, {source: func(_ int, input []uint16) { input[0] = 7 }}}
		pads[0].give(nil, 2)
		pads[1].give(nil, 2)
		line := timeline{pads: pads, slots: make([]*state, 2)}
		var err error
		for i, op := range append(guessed, c.then...) {
			if i == len(guessed) {
				line.confirmed = c.confirmed
			}
			if err == nil {
				err = line.follow(&op)
			}
		}
		if err == nil {
			err = line.verify(2)
		}
		if _, isFalse := errors.AsType[falsehood](err); isFalse != (c.want != "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}
